package dev.sluice.sql;

import dev.sluice.internal.Spelling;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneRules;
import java.util.regex.Pattern;

/** Converts between instants and clock times, both in microseconds since 1970. */
final class Zone {
  static final Zone UTC = new Zone(ZoneOffset.UTC);

  private static final Pattern SHORT_HOUR = Pattern.compile("([+-])(\\d:)");
  private static final Pattern SHORT_MINUTE = Pattern.compile("([+-]\\d\\d:)(\\d)$");

  final ZoneId id;
  private final ZoneRules rules;
  private final boolean fixed;
  private final long fixedOffset;

  Zone(ZoneId id) {
    this.id = id;
    rules = id.getRules();
    fixed = rules.isFixedOffset();
    fixedOffset = rules.getOffset(Instant.EPOCH).getTotalSeconds() * Times.SECOND;
  }

  /** Reads a zone's name, or an offset, whose hours and minutes may have one digit. */
  static Zone parse(String name) {
    String padded = SHORT_HOUR.matcher(name).replaceFirst("$10$2");
    try {
      return new Zone(
          ZoneId.of(SHORT_MINUTE.matcher(padded).replaceFirst("$10$2"), ZoneId.SHORT_IDS));
    } catch (DateTimeException e) {
      throw new RowFailure(Spelling.quote(name) + " is not a time zone");
    }
  }

  long toLocal(long instant) {
    return Math.addExact(
        instant,
        fixed
            ? fixedOffset
            : rules.getOffset(Times.instant(instant)).getTotalSeconds() * Times.SECOND);
  }

  /** A time in a gap moves forward, and one that occurs twice is the earlier. */
  long toInstant(long local) {
    return Math.subtractExact(
        local,
        fixed
            ? fixedOffset
            : rules.getOffset(Times.dateTime(local)).getTotalSeconds() * Times.SECOND);
  }

  long startOf(long day) {
    return fixed
        ? toInstant(Math.multiplyExact(day, Times.DAY))
        : Times.micros(Times.date(day).atStartOfDay(id).toInstant());
  }

  ZonedDateTime at(long instant) {
    return Times.instant(instant).atZone(id);
  }
}
