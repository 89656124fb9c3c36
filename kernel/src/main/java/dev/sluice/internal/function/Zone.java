package dev.sluice.internal.function;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts between instants and clock times, both in microseconds since 1970. */
public final class Zone {
  public static final Zone UTC = new Zone(ZoneOffset.UTC);

  private static final Pattern SHORT_HOUR = Pattern.compile("([+-])(\\d:)");
  private static final Pattern SHORT_MINUTE = Pattern.compile("([+-]\\d\\d:)(\\d)$");

  public final ZoneId id;
  private final ZoneRules rules;
  private final boolean fixed;
  private final long fixedOffset;

  /** The offsets of one stretch of time, in which the clocks change at most once. */
  private record Stretch(long index, long change, long before, long after) {}

  /** Some 25 days. */
  private static final int STRETCH_BITS = 41;

  /** The stretches met lately, over 140 years. Threads may race, as each is immutable. */
  private final @Nullable Stretch[] stretches;

  public Zone(ZoneId id) {
    this.id = id;
    rules = id.getRules();
    fixed = rules.isFixedOffset();
    stretches = new Stretch[fixed ? 0 : 2048];
    fixedOffset = rules.getOffset(Instant.EPOCH).getTotalSeconds() * Times.SECOND;
  }

  /** Reads a zone's name, or an offset, whose hours and minutes may have one digit. */
  public static Zone parse(String name) {
    String padded = SHORT_HOUR.matcher(name).replaceFirst("$10$2");
    try {
      return new Zone(
          ZoneId.of(SHORT_MINUTE.matcher(padded).replaceFirst("$10$2"), ZoneId.SHORT_IDS));
    } catch (DateTimeException e) {
      throw new RowFailure(Spelling.quote(name) + " is not a time zone");
    }
  }

  public boolean isFixed() {
    return fixed;
  }

  public long toLocal(long instant) {
    return Math.addExact(instant, offsetAt(instant));
  }

  /** The day of an instant, even if its clock time overflows. */
  public long dayOf(long instant) {
    long day = Times.day(instant);
    return day + Times.day(instant - day * Times.DAY + offsetAt(instant));
  }

  /** From instants to clock times. */
  public Kernel toLocal() {
    if (fixed && fixedOffset == 0) {
      return Lanewise.SAME.ascending();
    }
    Kernel kernel =
        Lanewise.integers((instant, _) -> Lanewise.sum(instant, offsetAt(instant)))
            .orElse((in, out, i) -> out.longs[i] = toLocal(in[0].longs[i]));
    return fixed ? kernel.ascending() : kernel;
  }

  /** From clock times to instants. */
  public Kernel toInstant() {
    Kernel.PerRow exact = (in, out, i) -> out.longs[i] = toInstant(in[0].longs[i]);
    return !fixed
        ? exact
        : fixedOffset == 0
            ? Lanewise.SAME.ascending()
            : Lanewise.integers((local, _) -> Lanewise.difference(local, fixedOffset))
                .orElse(exact);
  }

  /**
   * An instant some months later, in a fixed zone, or {@link Lanewise#UNSURE} if that overflows.
   */
  public long plusMonths(long instant, long months) {
    long local = Lanewise.sum(instant, fixedOffset);
    long later = local == Lanewise.UNSURE ? local : Calendar.timePlusMonths(local, months);
    return later == Lanewise.UNSURE ? later : Lanewise.difference(later, fixedOffset);
  }

  /**
   * The offset of a clock time. Most lie far from a change, and have that of any instant near them.
   */
  private long offsetOfClockTime(long local) {
    long index = (local - Times.DAY) >> STRETCH_BITS;
    long offset = offsetAt(local - Times.DAY);
    Stretch stretch = stretches[(int) index & (stretches.length - 1)];
    boolean steady =
        stretch != null
            && stretch.index() == index
            && (local + Times.DAY) >> STRETCH_BITS == index
            && (stretch.change() <= local - Times.DAY || stretch.change() > local + Times.DAY);
    return steady
        ? offset
        : rules.getOffset(Times.dateTime(local)).getTotalSeconds() * Times.SECOND;
  }

  private long offsetAt(long instant) {
    if (fixed) {
      return fixedOffset;
    }
    long index = instant >> STRETCH_BITS;
    Stretch stretch = stretches[(int) index & (stretches.length - 1)];
    if (stretch == null || stretch.index() != index) {
      return learn(index, instant);
    }
    return instant < stretch.change() ? stretch.before() : stretch.after();
  }

  /** Remembers a stretch if it can, and returns the offset at an instant in it. */
  private long learn(long index, long instant) {
    Instant first = Times.instant(index << STRETCH_BITS);
    Instant last = Times.instant(((index + 1) << STRETCH_BITS) - 1);
    ZoneOffsetTransition change = rules.nextTransition(first);
    boolean changes = change != null && !change.getInstant().isAfter(last);
    ZoneOffsetTransition second =
        changes ? rules.nextTransition(requireNonNull(change).getInstant()) : null;
    if (second == null || second.getInstant().isAfter(last)) {
      stretches[(int) index & (stretches.length - 1)] =
          new Stretch(
              index,
              changes ? Times.micros(requireNonNull(change).getInstant()) : Long.MIN_VALUE,
              offset(first),
              offset(last));
    }
    return offset(Times.instant(instant));
  }

  private long offset(Instant instant) {
    return rules.getOffset(instant).getTotalSeconds() * Times.SECOND;
  }

  /** A time in a gap moves forward, and one that occurs twice is the earlier. */
  public long toInstant(long local) {
    return Math.subtractExact(local, fixed ? fixedOffset : offsetOfClockTime(local));
  }

  public long startOf(long day) {
    return fixed
        ? toInstant(Math.multiplyExact(day, Times.DAY))
        : Times.micros(Times.date(day).atStartOfDay(id).toInstant());
  }

  public ZonedDateTime at(long instant) {
    return Times.instant(instant).atZone(id);
  }
}
