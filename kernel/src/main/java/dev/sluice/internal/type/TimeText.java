package dev.sluice.internal.type;

import dev.sluice.internal.TextBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The display text of dates, times and timestamps, for every value that their integers can hold.
 */
final class TimeText {
  static final long SECONDS_PER_DAY = 86_400;

  /**
   * The calendar repeats every 400 years, which brings any day within reach of {@link LocalDate}.
   */
  private static final long DAYS_PER_CYCLE = 146_097;

  private static final int YEARS_PER_CYCLE = 400;
  private static final int NANO_DIGITS = 9;

  /**
   * Some 30 million years, beyond which zone rules throw; times further out take the offset there.
   */
  private static final long MAX_ZONED_SECONDS = 1_000_000_000_000_000L;

  private TimeText() {}

  static void appendDate(long epochDay, TextBuffer out) {
    LocalDate date = LocalDate.ofEpochDay(epochDay % DAYS_PER_CYCLE);
    long year = date.getYear() + epochDay / DAYS_PER_CYCLE * YEARS_PER_CYCLE;
    if (year < 0 || year > 9999) {
      out.append(year < 0 ? '-' : '+');
    }
    out.appendDigits(Math.abs(year), 4)
        .append('-')
        .appendDigits(date.getMonthValue(), 2)
        .append('-')
        .appendDigits(date.getDayOfMonth(), 2);
  }

  static void appendTime(long ticks, int scale, TextBuffer out) {
    long perSecond = NumberText.powerOfTen(scale);
    if (ticks < 0) {
      out.append('-');
    }
    appendClock(Math.abs(ticks / perSecond), Math.abs(ticks % perSecond), scale, out);
  }

  static void appendTimestamp(long ticks, int scale, @Nullable ZoneId zone, TextBuffer out) {
    long perSecond = NumberText.powerOfTen(scale);
    long seconds = Math.floorDiv(ticks, perSecond);
    ZoneOffset offset =
        zone == null
            ? ZoneOffset.UTC
            : zone.getRules()
                .getOffset(
                    Instant.ofEpochSecond(
                        Math.clamp(seconds, -MAX_ZONED_SECONDS, MAX_ZONED_SECONDS)));
    long local = Math.floorMod(seconds, SECONDS_PER_DAY) + offset.getTotalSeconds();
    appendDate(
        Math.floorDiv(seconds, SECONDS_PER_DAY) + Math.floorDiv(local, SECONDS_PER_DAY), out);
    appendClock(
        Math.floorMod(local, SECONDS_PER_DAY),
        Math.floorMod(ticks, perSecond),
        scale,
        out.append(' '));
    if (zone != null) {
      String id = offset.getId();
      for (int i = 0; i < id.length(); i++) {
        out.append(id.charAt(i));
      }
    }
  }

  static Duration duration(long ticks, int scale) {
    long perSecond = NumberText.powerOfTen(scale);
    return Duration.ofSeconds(
        ticks / perSecond, ticks % perSecond * NumberText.powerOfTen(NANO_DIGITS - scale));
  }

  /** The fraction has 3, 6 or 9 digits, as few as hold it. */
  private static void appendClock(long seconds, long fraction, int scale, TextBuffer out) {
    out.appendDigits(seconds / 3600, 2)
        .append(':')
        .appendDigits(seconds / 60 % 60, 2)
        .append(':')
        .appendDigits(seconds % 60, 2);
    if (fraction != 0) {
      long rest = fraction;
      int digits = scale;
      for (; rest % 1000 == 0; digits -= 3) {
        rest /= 1000;
      }
      out.append('.').appendDigits(rest, digits);
    }
  }
}
