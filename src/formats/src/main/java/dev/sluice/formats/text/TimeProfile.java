package dev.sluice.formats.text;

import dev.sluice.formats.ReadOptions.DateOrder;
import dev.sluice.internal.text.TimeReader;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** The type that holds some dates or times exactly, and what they tell of the order of dates. */
final class TimeProfile {
  /** How far from 1970 a 64-bit count of nanoseconds surely reaches, in days. */
  private static final long NANOSECOND_DAYS = 106_749;

  private static final int DATE = 1;
  private static final int TIME_ALONE = 2;
  private static final int LOCAL_TIME = 4;
  private static final int OFFSET_TIME = 8;
  private static final int NANOS = 16;
  private static final int BEYOND_NANOS = 32;
  private static final int NOT_DAY_FIRST = 64;
  private static final int NOT_MONTH_FIRST = 128;
  private static final int ORDER_MATTERS = 256;
  private static final int SHORT_YEAR = 512;

  private int found;

  /** Counts the value that was last read. */
  void add(TimeReader time) {
    found |= time.nano() % 1000 == 0 ? 0 : NANOS;
    if (!time.hasDate()) {
      found |= TIME_ALONE;
      return;
    }
    long dayFirst = time.dayFirst();
    long monthFirst = time.monthFirst();
    found |=
        DATE
            | (time.hasOffset() ? OFFSET_TIME : 0)
            | (time.hasTime() && !time.hasOffset() ? LOCAL_TIME : 0)
            | (Math.abs(Math.max(dayFirst, monthFirst)) > NANOSECOND_DAYS ? BEYOND_NANOS : 0)
            | (dayFirst == TimeReader.NO_DAY ? NOT_DAY_FIRST : 0)
            | (monthFirst == TimeReader.NO_DAY ? NOT_MONTH_FIRST : 0)
            | (dayFirst == monthFirst ? 0 : ORDER_MATTERS)
            | (time.hasShortYear() ? SHORT_YEAR : 0);
  }

  /** Counts all that another profile has. */
  void add(TimeProfile other) {
    found |= other.found;
  }

  private boolean has(int all) {
    return (found & all) == all;
  }

  /** A date, a time, a timestamp, or text where the values are of kinds that do not mix. */
  ArrowType type() {
    if (has(DATE | TIME_ALONE) || has(LOCAL_TIME | OFFSET_TIME) || has(NANOS | BEYOND_NANOS)) {
      return ArrowType.Utf8.INSTANCE;
    }
    TimeUnit unit = has(NANOS) ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
    if (has(TIME_ALONE)) {
      return new ArrowType.Time(unit, 64);
    }
    return has(LOCAL_TIME) || has(OFFSET_TIME)
        ? new ArrowType.Timestamp(unit, has(OFFSET_TIME) ? "UTC" : null)
        : new ArrowType.Date(DateUnit.DAY);
  }

  /** The order that the dates prove, if they prove just one. */
  @Nullable DateOrder order() {
    if (has(NOT_DAY_FIRST) == has(NOT_MONTH_FIRST)) {
      return null;
    }
    return has(NOT_DAY_FIRST) ? DateOrder.MDY : DateOrder.DMY;
  }

  boolean orderMatters() {
    return has(ORDER_MATTERS);
  }

  boolean hasShortYears() {
    return has(SHORT_YEAR);
  }
}
