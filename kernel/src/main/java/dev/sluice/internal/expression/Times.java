package dev.sluice.internal.expression;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Converts days and microseconds since 1970 to and from Java's types and text. */
public final class Times {
  public static final long SECOND = 1_000_000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;

  private Times() {}

  public static long micros(Instant instant) {
    long seconds = instant.getEpochSecond();
    // Counting back from the next second lets the earliest timestamp through without overflow.
    int ahead = seconds < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(seconds + ahead, SECOND), instant.getNano() / 1000 - ahead * SECOND);
  }

  public static long micros(LocalDateTime local) {
    return micros(local.toInstant(ZoneOffset.UTC));
  }

  public static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, SECOND), Math.floorMod(micros, SECOND) * 1000);
  }

  public static LocalDateTime dateTime(long local) {
    return LocalDateTime.ofInstant(instant(local), ZoneOffset.UTC);
  }

  public static LocalDate date(long day) {
    return LocalDate.ofEpochDay(day);
  }

  public static long day(LocalDate date) {
    return Type.DATE.checked(date.toEpochDay());
  }

  public static long day(long local) {
    long sign = local >> 63;
    return (local ^ sign) / DAY ^ sign;
  }

  public static String formatTimestamp(long local) {
    return date(day(local)) + " " + formatTime(Math.floorMod(local, DAY));
  }

  public static String formatTime(long time) {
    return twoDigits(time / HOUR)
        + ":"
        + twoDigits(time / MINUTE % 60)
        + ":"
        + twoDigits(time / SECOND % 60)
        + fraction(time % SECOND);
  }

  private static String twoDigits(long number) {
    return (number < 10 ? "0" : "") + number;
  }

  /** A point and the digits of part of a second, with no trailing zero; or nothing. */
  public static String fraction(long micros) {
    String digits = Long.toString(SECOND + micros);
    int end = digits.length();
    while (digits.charAt(end - 1) == '0') {
      end--;
    }
    return end == 1 ? "" : "." + digits.substring(1, end);
  }
}
