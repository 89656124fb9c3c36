package dev.sluice.internal.text;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;

/**
 * Reads dates, times and both together from UTF-8, in the common spellings. It describes the last
 * value that it read. {@code DateTimeFormatter} would need a string and a try for each spelling.
 */
public final class TimeReader {
  /** Stands for a day that does not exist. */
  public static final long NO_DAY = Long.MIN_VALUE;

  /**
   * Databases mark "no end" with as many nines after this as they have digits. No timestamp that
   * reaches the year holds them, so all such marks are read as this one.
   */
  public static final LocalDateTime END_OF_TIME =
      LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000);

  private static final long LAST_DAY = END_OF_TIME.toLocalDate().toEpochDay();
  private static final long LAST_NANO_OF_DAY = END_OF_TIME.toLocalTime().toNanoOfDay();
  private static final int SECONDS_PER_DAY = 86_400;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** As in POSIX, two-digit years run from 1969 to 2068. */
  private static final int FIRST_SHORT_YEAR = 69;

  private static final Words MONTHS =
      new Words(
          ("jan feb mar apr may jun jul aug sep oct nov dec january february march april may june"
                  + " july august september october november december jan feb mar apr may jun jul"
                  + " aug sept")
              .split(" "));
  private static final Words HALVES = new Words("am", "pm");
  private static final Words UTC = new Words("z", "utc", "gmt");

  private byte[] bytes = new byte[0];
  private int at;
  private int to;

  /** How many digits the last call of {@link #number} read. */
  private int width;

  private long dayFirst;
  private long monthFirst;
  private boolean hasDate;
  private boolean hasTime;
  private boolean hasOffset;
  private boolean hasShortYear;
  private int secondOfDay;
  private int nano;
  private int offsetSeconds;

  /** Reads a date, a time of day, or a date with a time and perhaps an offset. */
  public boolean read(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.at = from;
    this.to = to;
    hasTime = false;
    hasOffset = false;
    hasShortYear = false;
    secondOfDay = 0;
    nano = 0;
    offsetSeconds = 0;
    hasDate = date() && (dayFirst != NO_DAY || monthFirst != NO_DAY);
    if (!hasDate) {
      at = from;
      return time() && at == to;
    }
    if (at == to) {
      return true;
    }
    skip(',');
    boolean valid = (skip('T') || skip(' ')) && time() && (at == to || offset());
    if (dayFirst == LAST_DAY && nanoOfDay() > LAST_NANO_OF_DAY) {
      nano = (int) (LAST_NANO_OF_DAY % NANOS_PER_SECOND);
    }
    return valid;
  }

  private boolean date() {
    int first = number();
    if (width == 0) {
      return dateFromMonthName();
    }
    int firstWidth = width;
    byte mark = at < to ? bytes[at++] : 0;
    if ((mark != '-' && mark != '/' && mark != '.' && mark != ' ')
        || firstWidth == 3
        || firstWidth > 4) {
      return false;
    }
    int second = number();
    int secondWidth = width;
    boolean named = secondWidth == 0;
    second = named ? monthName() : second;
    if (secondWidth > 2 || (mark == ' ' && !named) || !skip(mark)) {
      return false;
    }
    if (firstWidth == 4) {
      int day = number();
      // 2024.1.2 is more likely a version.
      return width <= 2 && (mark != '.' || secondWidth + width == 4) && set(first, second, day);
    }
    int year = year();
    // So are 1.2.10 and 1-2-10.
    boolean isCode =
        hasShortYear && !named && mark != '/' && (mark == '-' || firstWidth + secondWidth < 4);
    if (year < 0 || isCode) {
      return false;
    }
    set(year, second, first);
    if (!named && (mark != '.' || dayFirst == NO_DAY)) {
      monthFirst = day(year, first, second);
    }
    return true;
  }

  private boolean dateFromMonthName() {
    int month = monthName();
    skip('.');
    if (month == 0 || !skip(' ')) {
      return false;
    }
    int day = number();
    skip(',');
    int year = width <= 2 && skip(' ') ? year() : -1;
    return year >= 0 && set(year, month, day);
  }

  private int year() {
    int year = number();
    hasShortYear = width == 2;
    if (hasShortYear) {
      return year + (year < FIRST_SHORT_YEAR ? 2000 : 1900);
    }
    return width == 4 ? year : -1;
  }

  /** The month's number, or 0. */
  private int monthName() {
    int index = word(MONTHS);
    return index < 0 ? 0 : index % 12 + 1;
  }

  private boolean set(int year, int month, int day) {
    dayFirst = day(year, month, day);
    monthFirst = dayFirst;
    return true;
  }

  private static long day(int year, int month, int day) {
    return month >= 1 && month <= 12 && day >= 1 && day <= Month.of(month).length(Year.isLeap(year))
        ? LocalDate.of(year, month, day).toEpochDay()
        : NO_DAY;
  }

  private boolean time() {
    int hour = number();
    if (width == 0 || width > 2 || !skip(':')) {
      return false;
    }
    int minute = number();
    int second = 0;
    if (width == 2 && skip(':')) {
      second = number();
      if (width != 2 || (skip('.') && !fraction())) {
        return false;
      }
    } else if (width != 2) {
      return false;
    }
    int end = at;
    skip(' ');
    int half = word(HALVES);
    if (half < 0) {
      at = end;
    } else if (hour >= 1 && hour <= 12) {
      hour = hour % 12 + 12 * half;
    } else {
      return false;
    }
    hasTime = true;
    secondOfDay = (hour * 60 + minute) * 60 + second;
    return hour < 24 && minute < 60 && second < 60;
  }

  private boolean fraction() {
    nano = number();
    for (int digit = width; digit < 9; digit++) {
      nano *= 10;
    }
    return width >= 1 && width <= 9;
  }

  private boolean offset() {
    hasOffset = true;
    skip(' ');
    if (word(UTC) >= 0) {
      return at == to;
    }
    boolean west = skip('-');
    if (!west && !skip('+')) {
      return false;
    }
    int hours = number();
    int minutes = 0;
    boolean packed = width == 4;
    if (packed) {
      minutes = hours % 100;
      hours /= 100;
    } else if (width == 2 && skip(':')) {
      minutes = number();
    }
    offsetSeconds = (hours * 60 + minutes) * (west ? -60 : 60);
    return at == to
        && (packed || width == 2)
        && minutes < 60
        && Math.abs(offsetSeconds) <= ZoneOffset.MAX.getTotalSeconds();
  }

  private int number() {
    int start = at;
    int value = 0;
    for (; at < to && DigitGroups.isDigit(bytes[at]); at++) {
      value = value * 10 + bytes[at] - '0';
    }
    width = at - start;
    return value;
  }

  /** Reads letters if they are one of the words, and gives its index; else -1. */
  private int word(Words words) {
    int end = at;
    while (end < to && (bytes[end] | 0x20) >= 'a' && (bytes[end] | 0x20) <= 'z') {
      end++;
    }
    int index = end == at ? -1 : words.indexOf(bytes, at, end);
    at = index < 0 ? at : end;
    return index;
  }

  private boolean skip(int character) {
    boolean found = at < to && bytes[at] == character;
    at += found ? 1 : 0;
    return found;
  }

  /** Whether it has a date. */
  public boolean hasDate() {
    return hasDate;
  }

  /** Whether it has a time of day. */
  public boolean hasTime() {
    return hasTime;
  }

  /** Whether it has an offset from UTC. */
  public boolean hasOffset() {
    return hasOffset;
  }

  /** Whether its year has two digits. */
  public boolean hasShortYear() {
    return hasShortYear;
  }

  /** The date if the day comes before the month where it could be either, or {@link #NO_DAY}. */
  public long dayFirst() {
    return dayFirst;
  }

  /** The date if the month comes first, or {@link #NO_DAY}. */
  public long monthFirst() {
    return monthFirst;
  }

  /** The seconds since 1970 on that day, in UTC if it has an offset. */
  public long epochSecond(long epochDay) {
    return epochDay * SECONDS_PER_DAY + secondOfDay - offsetSeconds;
  }

  /** The nanoseconds within its second. */
  public int nano() {
    return nano;
  }

  /** The nanoseconds since midnight. */
  public long nanoOfDay() {
    return secondOfDay * NANOS_PER_SECOND + nano;
  }
}
