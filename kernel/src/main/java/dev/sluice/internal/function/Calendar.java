package dev.sluice.internal.function;

import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Times;
import java.time.LocalDate;

/**
 * The proleptic Gregorian calendar, on days since 1970. It holds for any int, and throws for none.
 *
 * <p>The calendar repeats every 400 years, so a table for one such era answers for all.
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
      return switch (this) {
        case WEEK -> day - weekday(day);
        case MONTH -> day - dayOfMonth(day) + 1;
        case QUARTER -> firstDay(months(day) - (month(day) - 1) % 3);
        case YEAR -> day - dayOfYear(day) + 1;
      };
    }
  }

  private static final int DAYS_IN_ERA = 146_097;
  private static final int YEARS_IN_ERA = 400;
  private static final int MONTHS_IN_ERA = 12 * YEARS_IN_ERA;

  /** The era of the tables starts here, so that nearly all dates are found with no division. */
  private static final int FIRST_YEAR = 1800;

  private static final long FIRST_DAY = LocalDate.of(FIRST_YEAR, 1, 1).toEpochDay();

  /**
   * For each day of an era, a bit field of its year, month, day of the month and day of the year.
   */
  private static final int[] DATES = new int[DAYS_IN_ERA];

  /** For each month of an era, its first day. */
  private static final int[] MONTH_STARTS = new int[MONTHS_IN_ERA];

  static {
    for (int month = 0, day = 0; month < MONTHS_IN_ERA; month++) {
      MONTH_STARTS[month] = day;
      LocalDate first = LocalDate.of(FIRST_YEAR + month / 12, month % 12 + 1, 1);
      int date =
          first.getYear() << 18 | first.getMonthValue() << 14 | 1 << 9 | first.getDayOfYear();
      for (int end = day + first.lengthOfMonth(); day < end; date += (1 << 9) + 1) {
        DATES[day++] = date;
      }
    }
  }

  private Calendar() {}

  /** The era of a day or month that is counted from the start of the tables' own. */
  private static long era(long count, int inEra) {
    return Long.compareUnsigned(count, inEra) < 0 ? 0 : Math.floorDiv(count, inEra);
  }

  private static int date(long day) {
    int inEra = (int) (day - FIRST_DAY - era(day - FIRST_DAY, DAYS_IN_ERA) * DAYS_IN_ERA);
    return DATES[inEra];
  }

  public static long year(long day) {
    return era(day - FIRST_DAY, DAYS_IN_ERA) * YEARS_IN_ERA + (date(day) >> 18);
  }

  /** From 1 to 12. */
  public static long month(long day) {
    return date(day) >> 14 & 0xF;
  }

  public static long dayOfMonth(long day) {
    return date(day) >> 9 & 0x1F;
  }

  public static long dayOfYear(long day) {
    return date(day) & 0x1FF;
  }

  /** The months since January of year 0. */
  public static long months(long day) {
    return 12 * year(day) + month(day) - 1;
  }

  /** The first day of such a month. */
  public static long firstDay(long months) {
    long eras = era(months - 12 * FIRST_YEAR, MONTHS_IN_ERA);
    int inEra = (int) (months - 12 * FIRST_YEAR - eras * MONTHS_IN_ERA);
    return FIRST_DAY + eras * DAYS_IN_ERA + MONTH_STARTS[inEra];
  }

  /** From 0 for Monday to 6. */
  public static long weekday(long day) {
    return (day + 3 + (7L << Integer.SIZE)) % 7;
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

  /** The day of a date, or {@link Lanewise#UNSURE} if there is no such date. */
  public static long day(long year, long month, long dayOfMonth) {
    long months = 12 * year + month - 1;
    long inEra = months - 12 * FIRST_YEAR;
    boolean tabled = inEra >= 0 && inEra < MONTHS_IN_ERA - 1;
    long day = (tabled ? FIRST_DAY + MONTH_STARTS[(int) inEra] : firstDay(months)) + dayOfMonth - 1;
    long next = tabled ? FIRST_DAY + MONTH_STARTS[(int) inEra + 1] : firstDay(months + 1);
    return month >= 1 && month <= 12 && dayOfMonth >= 1 && day < next ? day : Lanewise.UNSURE;
  }

  /** The same for a clock time in microseconds, or {@link Lanewise#UNSURE} if that overflows. */
  public static long timePlusMonths(long local, long months) {
    long day = Times.day(local);
    long midnight =
        months == (int) months
            ? Lanewise.product(plusMonths(day, months), Times.DAY)
            : Lanewise.UNSURE;
    return midnight == Lanewise.UNSURE ? midnight : Lanewise.sum(midnight, local - day * Times.DAY);
  }
}
