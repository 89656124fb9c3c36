package dev.sluice.sql.types;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.Digits;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;

/** Reads and writes plain decimal numbers in bytes. */
final class Numerals {
  private static final long ZEROS = Bits.repeated((byte) '0');
  private static final long POINTS = Bits.repeated((byte) '.');

  /** Added to a byte, it sets the high bit of all but 0 to 9. */
  private static final long PAST_NINE = Bits.repeated((byte) (127 - 9));

  private Numerals() {}

  /** A number of just a sign, a few digits and a point. Any other text has a scale of -1. */
  record Plain(long unscaled, int scale) {
    static Plain read(Slots text, int i) {
      byte[] bytes = text.bytes;
      int end = text.ends[i];
      int minus = minus(text, i);
      int start = text.starts[i] + minus;
      int point = point(bytes, start, end);
      int scale = Math.max(0, end - point - 1);
      int count = point - start + scale;
      long value = -1;
      if (count > 0 && count <= Digits.IN_LONG) {
        long whole = digits(bytes, start, point - start);
        long fraction = digits(bytes, point + 1, scale);
        value = (whole | fraction) < 0 ? -1 : whole * Digits.power(scale) + fraction;
      }
      // A long has no -0.
      return new Plain((value ^ -minus) + minus, value < minus ? -1 : scale);
    }
  }

  /** 1 if a text starts with a minus sign, or else 0. */
  static int minus(Slots text, int i) {
    return text.bytes[text.starts[i]] == '-' && text.length(i) > 0 ? 1 : 0;
  }

  /** Where a point stands among the first sixteen bytes, or else {@code end}. */
  private static int point(byte[] bytes, int start, int end) {
    long points = Bits.zeroBytes(Utf8.word(bytes, start) ^ POINTS);
    int at = start + Long.numberOfTrailingZeros(points) / Byte.SIZE;
    if (points == 0) {
      points = Bits.zeroBytes(Utf8.word(bytes, at) ^ POINTS);
      at = points == 0 ? end : at + Long.numberOfTrailingZeros(points) / Byte.SIZE;
    }
    return Math.min(at, end);
  }

  /** The value of up to eighteen bytes, or a negative number if one is no digit. */
  static long digits(byte[] bytes, int start, int count) {
    if (count <= Long.BYTES) {
      return ofWord(Utf8.word(bytes, start), count);
    }
    long high = digits(bytes, start, count - Long.BYTES);
    long low = ofWord(Utf8.word(bytes, start + count - Long.BYTES), Long.BYTES);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  private static long ofWord(long word, int count) {
    int halfShift = (Long.BYTES - count) * (Byte.SIZE / 2);
    long ones = (word ^ ZEROS) << halfShift << halfShift;
    long tens = ((ones * (10 << 8 | 1)) >>> 8) & 0x00FF00FF00FF00FFL;
    long myriads = ((tens * (100 << 16 | 1)) >>> 16) & 0x0000FFFF0000FFFFL;
    long value = (myriads * (10_000L << 32 | 1)) >>> 32;
    return ((ones | (ones + PAST_NINE)) & Utf8.HIGH_BITS) == 0 ? value : -1;
  }

  /** Sets a text to a number with so many digits after its point. */
  static void write(long unscaled, int scale, Slots out, int i) {
    int room = Math.max(Digits.IN_LONG + 1, scale + 1) + 2;
    int end = out.reserve(room) + room;
    int at = end;
    long rest = Math.abs(unscaled);
    for (int place = 0; rest > 0 || place <= scale; place++, rest /= 10) {
      if (place == scale && scale > 0) {
        out.bytes[--at] = '.';
      }
      out.bytes[--at] = (byte) ('0' + rest % 10);
    }
    out.bytes[at - 1] = '-';
    out.setRange(i, unscaled < 0 ? at - 1 : at, end);
  }
}
