package dev.sluice.internal.function;

/**
 * The proleptic Gregorian calendar, on days since 1970. It holds for any int, throws for none, and
 * has no branch. The arithmetic is that of Neri and Schneider's Euclidean affine functions.
 */
public final class Calendar {
  /** A stretch of days that a date can be truncated to. */
  public enum Period {
    WEEK,
    MONTH,
    QUARTER,
    YEAR;

    /** The first day of the period that holds a day. Weeks start on Monday. */
    public long start(long day) {
      if (this == WEEK || this == MONTH) {
        return this == WEEK ? day - weekday(day) : day - dayOfMonth(day) + 1;
      }
      long month = months(day);
      return firstDay(
          month - (this == QUARTER ? Math.floorMod(month, 3) : Math.floorMod(month, 12)));
    }
  }

  private static final long DAYS_IN_ERA = 146_097;

  /** Counting from so many eras of 400 years before year 0 makes every day positive. */
  private static final long ERAS = 1_000_000;

  /** Years are counted from March, so that a leap day comes last. */
  private static final long EPOCH = 719_468 + ERAS * DAYS_IN_ERA;

  private static final long YEAR_STEP = 2_939_745;
  private static final int MONTH_STEP = 2141;

  private Calendar() {}

  /** The year of the century in the high half, and how much of it has passed in the low half. */
  private static long inCentury(long day) {
    return YEAR_STEP * ((4 * (day + EPOCH) + 3) % DAYS_IN_ERA | 3);
  }

  /** The month, from 3 to 14, above 16 bits that tell how much of it has passed. */
  private static long inYear(long day) {
    return MONTH_STEP * ((inCentury(day) & 0xFFFFFFFFL) / (4 * YEAR_STEP)) + 197_913;
  }

  /** The months since January of year 0. */
  public static long months(long day) {
    long years =
        100 * ((4 * (day + EPOCH) + 3) / DAYS_IN_ERA) + (inCentury(day) >>> 32) - 400 * ERAS;
    return 12 * years + (inYear(day) >>> 16) - 1;
  }

  /** The first day of such a month. */
  public static long firstDay(long months) {
    long fromMarch = months - 2 + 4800 * ERAS;
    long years = fromMarch / 12;
    long centuries = years / 100;
    return 1461 * years / 4
        - centuries
        + centuries / 4
        + ((979 * (fromMarch - 12 * years) + 18) >> 5)
        - EPOCH;
  }

  public static long year(long day) {
    return (months(day) + 4800 * ERAS) / 12 - 400 * ERAS;
  }

  /** From 1 to 12. */
  public static long month(long day) {
    long month = inYear(day) >>> 16;
    return month - (12 & (12 - month) >> 63);
  }

  public static long dayOfMonth(long day) {
    return (inYear(day) & 0xFFFF) / MONTH_STEP + 1;
  }

  public static long dayOfYear(long day) {
    return day - firstDay(12 * year(day)) + 1;
  }

  /** From 0 for Monday to 6. */
  public static long weekday(long day) {
    return (day + 3 + 7 * ERAS * DAYS_IN_ERA) % 7;
  }

  /** The day whose year is that of the whole ISO week. */
  public static long thursday(long day) {
    return day - weekday(day) + 3;
  }

  public static long isoWeek(long day) {
    return (dayOfYear(thursday(day)) + 6) / 7;
  }

  public static long lastDayOfMonth(long day) {
    return firstDay(months(day) + 1) - 1;
  }

  /** The same day of a later month, or that month's last. */
  public static long plusMonths(long day, long months) {
    long month = months(day) + months;
    return Math.min(firstDay(month) + dayOfMonth(day), firstDay(month + 1)) - 1;
  }
}
