package dev.sluice.sql;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Converts Spark's days and microseconds since 1970 to and from Java's types and text. */
final class Times {
  static final long SECOND = 1_000_000;
  static final long MINUTE = 60 * SECOND;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;

  private Times() {}

  static long micros(Instant instant) {
    long seconds = instant.getEpochSecond();
    // Counting back from the next second lets the earliest timestamp through without overflow.
    int ahead = seconds < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(seconds + ahead, SECOND), instant.getNano() / 1000 - ahead * SECOND);
  }

  static long micros(LocalDateTime local) {
    return micros(local.toInstant(ZoneOffset.UTC));
  }

  static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, SECOND), Math.floorMod(micros, SECOND) * 1000);
  }

  static LocalDateTime dateTime(long local) {
    return LocalDateTime.ofInstant(instant(local), ZoneOffset.UTC);
  }

  static LocalDate date(long day) {
    return LocalDate.ofEpochDay(day);
  }

  static long day(LocalDate date) {
    return Type.DATE.checked(date.toEpochDay());
  }

  static long day(long local) {
    return Math.floorDiv(local, DAY);
  }

  static String formatTimestamp(long local) {
    return date(day(local)) + " " + formatTime(Math.floorMod(local, DAY));
  }

  static String formatTime(long time) {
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
  static String fraction(long micros) {
    String digits = Long.toString(SECOND + micros);
    int end = digits.length();
    while (digits.charAt(end - 1) == '0') {
      end--;
    }
    return end == 1 ? "" : "." + digits.substring(1, end);
  }
}
