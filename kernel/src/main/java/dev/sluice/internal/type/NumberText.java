package dev.sluice.internal.type;

import dev.sluice.internal.TextBuffer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/** The display text of numbers. An instance holds scratch space, and is for one thread. */
public final class NumberText {
  /**
   * A double tells apart all decimals of this many digits, so one that reads back is the shortest.
   */
  private static final double FIFTEEN_DIGITS = 1e15;

  /** Most floats that people store have few decimals, and these print as integers do. */
  private static final int QUICK_DECIMALS = 6;

  /** Outside this range a float has an exponent, as in JSON written by JavaScript. */
  private static final double LEAST_PLAIN = 1e-6;

  private static final double BEYOND_PLAIN = 1e21;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  private final StringBuilder scratch = new StringBuilder();

  static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  static void appendInteger(long value, boolean unsigned, TextBuffer out) {
    if (unsigned && value < 0) {
      out.append(Long.toUnsignedString(value));
    } else {
      out.append(value);
    }
  }

  static void appendDecimal(long unscaled, int scale, TextBuffer out) {
    if (scale <= 0 || scale >= POWERS_OF_TEN.length || unscaled == Long.MIN_VALUE) {
      out.append(BigDecimal.valueOf(unscaled, scale).toPlainString());
      return;
    }
    if (unscaled < 0) {
      out.append('-');
    }
    long magnitude = Math.abs(unscaled);
    out.append(magnitude / POWERS_OF_TEN[scale])
        .append('.')
        .appendDigits(magnitude % POWERS_OF_TEN[scale], scale);
  }

  /** Appends the fewest digits that read back as the same float of {@code width} bytes. */
  public void appendFloat(double value, int width, TextBuffer out) {
    if (width == Double.BYTES && appendFewDecimals(value, out)) {
      return;
    }
    scratch.setLength(0);
    switch (width) {
      case Double.BYTES -> scratch.append(value);
      case Float.BYTES -> scratch.append((float) value);
      default -> scratch.append(shortestHalf(value));
    }
    double magnitude = Math.abs(value);
    if (magnitude >= LEAST_PLAIN && magnitude < BEYOND_PLAIN && scratch.indexOf("E") >= 0) {
      BigDecimal digits = new BigDecimal(scratch.toString()).stripTrailingZeros();
      out.append(
          digits.setScale(Math.max(1, digits.scale()), RoundingMode.UNNECESSARY).toPlainString());
      return;
    }
    for (int i = 0; i < scratch.length(); i++) {
      out.append(scratch.charAt(i));
    }
  }

  private static boolean appendFewDecimals(double value, TextBuffer out) {
    double scaled = Math.rint(value * (double) POWERS_OF_TEN[QUICK_DECIMALS]);
    if (scaled == 0
        || Math.abs(scaled) >= FIFTEEN_DIGITS
        || scaled / (double) POWERS_OF_TEN[QUICK_DECIMALS] != value) {
      return false;
    }
    long unscaled = (long) scaled;
    int scale = QUICK_DECIMALS;
    for (; scale > 1 && unscaled % 10 == 0; scale--) {
      unscaled /= 10;
    }
    appendDecimal(unscaled, scale, out);
    return true;
  }

  private static double shortestHalf(double value) {
    for (int digits = 1; Double.isFinite(value) && value != 0; digits++) {
      double rounded = new BigDecimal(value).round(new MathContext(digits)).doubleValue();
      if (Float.float16ToFloat(Float.floatToFloat16((float) rounded)) == value) {
        return rounded;
      }
    }
    return value;
  }
}
