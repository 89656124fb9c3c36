package dev.sluice.sql.types;

import dev.sluice.internal.expression.Digits;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.function.Calendar;

/**
 * One spelling of a timestamp, in which every byte is a given one or a digit of a given field. Its
 * loops each take some slots of word {@code w}, and return those that pass. They are short, so that
 * what they need of the layout stays in registers.
 */
final class TimeLayout {
  static final int LONGEST = Utf8.SLACK;

  /**
   * All or part of a layout.
   *
   * @param text its bytes, with a zero for each digit
   * @param roles for each byte, the letter of its field, or else a space
   * @param month the month that it names, or 0
   * @param hours 12 if it says PM
   * @param sign that of its offset from UTC, or 0 if it has none
   */
  record Shape(String text, String roles, int month, int hours, int sign) {
    static Shape literal(String text) {
      return new Shape(text, " ".repeat(text.length()), 0, 0, 0);
    }

    static Shape digits(char role, int count) {
      return new Shape("0".repeat(count), String.valueOf(role).repeat(count), 0, 0, 0);
    }

    Shape meaning(int namedMonth, int addedHours, int offsetSign) {
      return new Shape(text, roles, namedMonth, addedHours, offsetSign);
    }

    Shape then(Shape next) {
      return new Shape(
          text.concat(next.text),
          roles.concat(next.roles),
          month + next.month,
          hours + next.hours,
          sign + next.sign);
    }
  }

  static final char CENTURY = 'C';
  static final char OFFSET_HOUR = 'X';
  static final char OFFSET_MINUTE = 'x';

  /** Eight bytes: what they are, which of their bits count, and what takes a wrong one past 127. */
  private record Word(int offset, long bits, long mask, long room) {
    static Word of(Shape shape, int offset, boolean anyCase) {
      long bits = 0;
      long mask = 0;
      long room = 0;
      for (int k = Math.min(offset + Long.BYTES, shape.text.length()) - 1; k >= offset; k--) {
        char c = shape.text.charAt(k);
        bits = bits << Byte.SIZE | c;
        mask = mask << Byte.SIZE | (anyCase && Character.isLetter(c) ? 0xDF : 0xFF);
        room = room << Byte.SIZE | (shape.roles.charAt(k) == ' ' ? 127 : 127 - 9);
      }
      return new Word(offset, bits, mask, room);
    }
  }

  /** Up to two digits, and the factor that adds them up in the second byte of a product. */
  private record Pair(int offset, int factor) {
    static Pair of(Shape shape, char role) {
      int first = shape.roles.indexOf(role);
      return first < 0
          ? new Pair(0, 0)
          : new Pair(first, first == shape.roles.lastIndexOf(role) ? 1 << 8 : 10 << 8 | 1);
    }
  }

  private final Shape shape;
  private final int length;
  private final Word[] words;
  private final Pair centuries;
  private final Pair years;
  private final Pair months;
  private final Pair days;
  private final Pair hours;
  private final Pair minutes;
  private final Pair seconds;
  private final Pair offsetHours;
  private final Pair offsetMinutes;
  private final int fractionAt;
  private final int fractionDigits;
  private final boolean halfDays;

  TimeLayout(Shape shape, boolean anyCase) {
    this.shape = shape;
    String roles = shape.roles;
    length = roles.length();
    words = new Word[LONGEST / Long.BYTES];
    for (int k = 0; k < words.length; k++) {
      words[k] = Word.of(shape, k * Long.BYTES, anyCase);
    }
    halfDays = roles.contains("h");
    centuries = Pair.of(shape, CENTURY);
    years = Pair.of(shape, 'y');
    months = Pair.of(shape, 'M');
    days = Pair.of(shape, 'd');
    hours = Pair.of(shape, halfDays ? 'h' : 'H');
    minutes = Pair.of(shape, 'm');
    seconds = Pair.of(shape, 's');
    offsetHours = Pair.of(shape, OFFSET_HOUR);
    offsetMinutes = Pair.of(shape, OFFSET_MINUTE);
    fractionAt = roles.indexOf('S');
    fractionDigits = fractionAt < 0 ? 0 : Math.min(6, roles.lastIndexOf('S') + 1 - fractionAt);
  }

  boolean hasTime() {
    return hours.factor + minutes.factor + seconds.factor + fractionDigits > 0;
  }

  boolean hasOffset() {
    return shape.sign != 0;
  }

  /** Passes the texts that have its length, its literal bytes, and digits in the other places. */
  long fitting(Slots texts, int w, long slots) {
    long fit = fitting(texts, w, slots, words[0], words[1]);
    return length > 2 * Long.BYTES ? fitting(texts, w, fit, words[2], words[3]) : fit;
  }

  private long fitting(Slots texts, int w, long slots, Word one, Word other) {
    byte[] bytes = texts.bytes;
    int[] starts = texts.starts;
    int[] ends = texts.ends;
    int size = length;
    int offset = one.offset;
    long oneBits = one.bits;
    long oneMask = one.mask;
    long oneRoom = one.room;
    long otherBits = other.bits;
    long otherMask = other.mask;
    long otherRoom = other.room;
    long passed = slots;
    for (long rest = slots; rest != 0; rest &= rest - 1) {
      int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
      int start = starts[i];
      long a = (Utf8.word(bytes, start + offset) ^ oneBits) & oneMask;
      long b = (Utf8.word(bytes, start + offset + Long.BYTES) ^ otherBits) & otherMask;
      long faults = (a | b | (a + oneRoom) | (b + otherRoom)) & Utf8.HIGH_BITS;
      if (faults != 0 || ends[i] - start != size) {
        passed &= ~(1L << i);
      }
    }
    return passed;
  }

  private static int pair(byte[] bytes, int at, int factor) {
    return (((int) Utf8.word(bytes, at) & 0x0F0F) * factor) >> 8 & 0xFF;
  }

  /** Sets the days since 1970, in some unit, and passes the dates that exist. */
  long readDates(Slots texts, int w, long slots, long unit, long[] out) {
    byte[] bytes = texts.bytes;
    int[] starts = texts.starts;
    int centuryAt = centuries.offset;
    int centuryFactor = centuries.factor;
    int yearAt = years.offset;
    int yearFactor = years.factor;
    int monthAt = months.offset;
    int monthFactor = months.factor;
    int dayAt = days.offset;
    int dayFactor = days.factor;
    // A field that the layout lacks reads as 0.
    int baseYear = centuryFactor > 0 ? 0 : yearFactor > 0 ? 2000 : 1970;
    int baseMonth = monthFactor > 0 ? 0 : Math.max(1, shape.month);
    int baseDay = dayFactor > 0 ? 0 : 1;
    long passed = slots;
    for (long rest = slots; rest != 0; rest &= rest - 1) {
      int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
      int start = starts[i];
      int year =
          baseYear
              + 100 * pair(bytes, start + centuryAt, centuryFactor)
              + pair(bytes, start + yearAt, yearFactor);
      int month = baseMonth + pair(bytes, start + monthAt, monthFactor);
      int day = baseDay + pair(bytes, start + dayAt, dayFactor);
      long date = Calendar.day(year, month, day);
      out[i] = date * unit;
      if (date == Lanewise.UNSURE) {
        passed &= ~(1L << i);
      }
    }
    return passed;
  }

  /** Adds the whole seconds of the day, in some unit, and passes the times that exist. */
  long addTimes(Slots texts, int w, long slots, long unit, long[] out) {
    byte[] bytes = texts.bytes;
    int[] starts = texts.starts;
    int hourAt = hours.offset;
    int hourFactor = hours.factor;
    int minuteAt = minutes.offset;
    int minuteFactor = minutes.factor;
    int secondAt = seconds.offset;
    int secondFactor = seconds.factor;
    int firstHour = halfDays ? 1 : 0;
    int lastHour = halfDays ? 12 : 23;
    long passed = slots;
    for (long rest = slots; rest != 0; rest &= rest - 1) {
      int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
      int start = starts[i];
      int hour = pair(bytes, start + hourAt, hourFactor);
      int minute = pair(bytes, start + minuteAt, minuteFactor);
      int second = pair(bytes, start + secondAt, secondFactor);
      int ofDay = firstHour == 0 ? hour : hour % 12 + shape.hours;
      out[i] += (ofDay * 3600 + minute * 60 + second) * unit;
      if (((hour - firstHour) | (lastHour - hour) | (59 - minute) | (59 - second)) < 0) {
        passed &= ~(1L << i);
      }
    }
    return passed;
  }

  /** Adds the microseconds. */
  void addFractions(Slots texts, int w, long slots, long[] out) {
    for (long rest = fractionDigits == 0 ? 0 : slots; rest != 0; rest &= rest - 1) {
      int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
      out[i] +=
          Numerals.digits(texts.bytes, texts.starts[i] + fractionAt, fractionDigits)
              * Digits.power(6 - fractionDigits);
    }
  }

  /** Takes away the minutes ahead of UTC, in some unit, and passes the offsets that exist. */
  long subtractOffsets(Slots texts, int w, long slots, long unit, long[] out) {
    long passed = slots;
    for (long rest = slots; rest != 0; rest &= rest - 1) {
      int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
      int hour = pair(texts.bytes, texts.starts[i] + offsetHours.offset, offsetHours.factor);
      int minute = pair(texts.bytes, texts.starts[i] + offsetMinutes.offset, offsetMinutes.factor);
      out[i] -= unit * shape.sign * (60 * hour + minute);
      if (hour > 17 || minute > 59) {
        passed &= ~(1L << i);
      }
    }
    return passed;
  }
}
