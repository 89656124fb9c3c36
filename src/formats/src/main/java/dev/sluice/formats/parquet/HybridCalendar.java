package dev.sluice.formats.parquet;

import dev.sluice.DataException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.TimeZone;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * The calendar of {@code java.util}, in which old Spark counted: Julian before 15 October 1582, and
 * with no local mean time before 1900. Rebasing keeps the date and time that the writer saw.
 */
final class HybridCalendar {
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /** 1 March of the Julian year 0. Counted from March, a year ends in its leap day. */
  private static final long JULIAN_ORIGIN_DAY = LocalDate.of(0, 2, 28).toEpochDay();

  private static final long FIRST_AGREED_SECOND =
      Instant.parse("1900-01-01T00:00:00Z").getEpochSecond();

  private static final int DAYS_IN_FOUR_YEARS = 1461;
  private static final int SECONDS_PER_DAY = 86_400;

  private final TimeZone legacyZone;
  private final ZoneId zone;

  /** The calendar as it is in the writer's time zone. */
  HybridCalendar(ZoneId zone) {
    this.zone = zone;
    this.legacyZone = TimeZone.getTimeZone(zone);
  }

  /** Changes the dates or timestamps of a vector, in place, to Arrow's calendar. */
  void rebase(FieldVector vector) {
    ArrowBuf data = vector.getDataBuffer();
    long count = vector.getValueCount();
    if (!(vector.getField().getType() instanceof ArrowType.Timestamp type)) {
      for (long at = 0; at < count * Integer.BYTES; at += Integer.BYTES) {
        data.setInt(at, (int) rebaseDay(data.getInt(at)));
      }
      return;
    }
    long perSecond = perSecond(type);
    for (long at = 0; at < count * Long.BYTES; at += Long.BYTES) {
      long stored = data.getLong(at);
      if (stored < FIRST_AGREED_SECOND * perSecond) {
        long shift = shiftAt(Math.floorDiv(stored, perSecond)) * perSecond;
        if (shift < 0 && stored + shift > stored) {
          throw new DataException("a timestamp is too early for the Gregorian calendar");
        }
        data.setLong(at, stored + shift);
      }
    }
  }

  /**
   * Whether timestamps from a stored one on keep their order. Earlier ones may not: a Julian leap
   * day that the Gregorian year lacks falls on the day after it.
   */
  static boolean keepsOrderFrom(long stored, ArrowType.Timestamp type) {
    return stored >= FIRST_AGREED_SECOND * perSecond(type);
  }

  private static long perSecond(ArrowType.Timestamp type) {
    return type.getUnit() == TimeUnit.MILLISECOND ? 1_000 : 1_000_000;
  }

  private static long rebaseDay(long day) {
    if (day >= FIRST_GREGORIAN_DAY) {
      return day;
    }
    long year = Math.floorDiv(4 * (day - JULIAN_ORIGIN_DAY) + 3, DAYS_IN_FOUR_YEARS);
    long droppedLeapDays = Math.floorDiv(year, 100) - Math.floorDiv(year, 400);
    return day + 2 - droppedLeapDays; // In the year 0 the calendars were two days apart.
  }

  /** How many seconds rebasing adds to an instant. */
  private long shiftAt(long second) {
    RebaseTable table = RebaseTable.of(zone.getId());
    if (table != null && table.covers(second)) {
      return table.shiftAt(second);
    }
    long local = second + legacyZone.getOffset(second * 1000) / 1000;
    long day = Math.floorDiv(local, SECONDS_PER_DAY);
    long rebased = local + (rebaseDay(day) - day) * SECONDS_PER_DAY;
    LocalDateTime seen = LocalDateTime.ofEpochSecond(rebased, 0, ZoneOffset.UTC);
    return seen.atZone(zone).withLaterOffsetAtOverlap().toEpochSecond() - second;
  }
}
