package dev.sluice.sql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/** Spark's rules for decimal types, and arithmetic that stays in longs while the values fit. */
final class Decimals {
  /** Spark negates a decimal, or casts it to a timestamp, in Scala's default of 34 digits. */
  static final MathContext SCALA_DIGITS = MathContext.DECIMAL128;

  static final int LONG_DIGITS = 18;
  private static final int DOUBLE_DIGITS = 15;
  private static final int LEAST_SCALE_KEPT = 6;
  private static final long[] POWERS =
      LongStream.iterate(1, p -> 10 * p).limit(LONG_DIGITS + 1).toArray();

  private Decimals() {}

  /** The type that holds both, giving up digits after the point if it must. */
  static Type wider(Type a, Type b) {
    int whole = Math.max(a.wholeDigits(), b.wholeDigits());
    int scale = Math.min(Math.max(a.scale(), b.scale()), Type.MAX_PRECISION - whole);
    return Type.decimal(whole + scale, scale);
  }

  static Type bounded(int precision, int scale) {
    return Type.decimal(Math.min(precision, Type.MAX_PRECISION), scale);
  }

  static Type resultType(Arithmetic operator, Type a, Type b) {
    int finer = Math.max(a.scale(), b.scale());
    return switch (operator) {
      case ADD, SUBTRACT -> adjusted(Math.max(a.wholeDigits(), b.wholeDigits()) + 1, finer);
      case MULTIPLY -> adjusted(a.wholeDigits() + b.wholeDigits() + 1, a.scale() + b.scale());
      case DIVIDE ->
          adjusted(
              a.wholeDigits() + b.scale(),
              Math.max(LEAST_SCALE_KEPT, a.scale() + b.precision() + 1));
      case REMAINDER, PMOD -> adjusted(Math.min(a.wholeDigits(), b.wholeDigits()), finer);
      case DIV -> Type.BIGINT;
    };
  }

  private static Type adjusted(int whole, int scale) {
    int kept = Math.max(Type.MAX_PRECISION - whole, Math.min(scale, LEAST_SCALE_KEPT));
    return bounded(whole + scale, Math.min(scale, kept));
  }

  static Kernel kernel(Arithmetic operator, Type a, Type b, Type result) {
    Kernel.PerRow exact =
        (in, out, i) -> compute(operator, in[0].decimal(i), in[1].decimal(i), out, i);
    int finer = Math.max(a.scale(), b.scale());
    if (operator == Arithmetic.DIVIDE) {
      return dividing(result.scale() - a.scale() + b.scale(), exact);
    }
    if (operator == Arithmetic.MULTIPLY && result.scale() == a.scale() + b.scale()) {
      return (in, out) -> {
        if (!multiply(in[0], in[1], out)) {
          exact.apply(in, out);
        }
      };
    }
    boolean sum = operator == Arithmetic.ADD || operator == Arithmetic.SUBTRACT;
    if (!sum || result.scale() != finer || Math.abs(a.scale() - b.scale()) > LONG_DIGITS) {
      return exact;
    }
    long left = POWERS[finer - a.scale()];
    long right = POWERS[finer - b.scale()] * (operator == Arithmetic.ADD ? 1 : -1);
    return (in, out) -> {
      if (!add(in[0], left, in[1], right, out)) {
        exact.apply(in, out);
      }
    };
  }

  /** Divides in longs where the dividend, with this many more digits, is still short enough. */
  private static Kernel.PerRow dividing(int digits, Kernel.PerRow exact) {
    if (digits < 0 || digits > LONG_DIGITS) {
      return exact;
    }
    return (in, out, i) -> {
      long divisor = in[1].longs[i];
      if (divisor != 0
          && hasAtMost(divisor, LONG_DIGITS)
          && hasAtMost(in[0].longs[i], LONG_DIGITS - digits)) {
        out.longs[i] = quotient(in[0].longs[i] * POWERS[digits], divisor);
      } else {
        exact.apply(in, out, i);
      }
    };
  }

  private static boolean hasAtMost(long value, int digits) {
    long limit = POWERS[Math.min(digits, LONG_DIGITS)];
    return value < limit && value > -limit;
  }

  /** Rounds half up. Both have at most 18 digits. */
  private static long quotient(long a, long b) {
    long size = (2 * Math.abs(a) + Math.abs(b)) / (2 * Math.abs(b));
    return (a ^ b) < 0 ? -size : size;
  }

  /**
   * Sets a decimal from the unscaled value at another scale, or returns false if a long won't do.
   */
  static boolean setUnscaled(Slots out, int i, long unscaled, int scale) {
    int added = out.type.scale() - scale;
    if (Math.abs(added) > LONG_DIGITS || !hasAtMost(unscaled, LONG_DIGITS - Math.max(0, added))) {
      return false;
    }
    out.longs[i] = added < 0 ? quotient(unscaled, POWERS[-added]) : unscaled * POWERS[added];
    return hasAtMost(out.longs[i], out.type.precision());
  }

  /** Says whether every product fits a long, and then they also fit the result's precision. */
  private static boolean multiply(Slots a, Slots b, Slots products) {
    int count = products.count;
    if (a.mostBits + b.mostBits > Long.SIZE - 2
        && magnitudeBits(a, count) + magnitudeBits(b, count) > Long.SIZE - 2) {
      return false;
    }
    products.mostBits = Math.min(a.mostBits + b.mostBits, Long.SIZE - 2);
    long[] out = products.longs;
    long[] x = a.longs;
    long[] y = b.longs;
    for (int i = 0; i < count; i++) {
      out[i] = x[i] * y[i];
    }
    return true;
  }

  private static boolean add(Slots a, long aFactor, Slots b, long bFactor, Slots sums) {
    int count = sums.count;
    int aBits = scaledBits(a, aFactor, count);
    int bBits = scaledBits(b, bFactor, count);
    if (Math.max(aBits, bBits) > Long.SIZE - 3) {
      return false;
    }
    sums.mostBits = Math.max(aBits, bBits) + 1;
    long[] out = sums.longs;
    long[] x = a.longs;
    long[] y = b.longs;
    if (a.uniform && Math.abs(bFactor) == 1) {
      // The usual 1 - rate, with no multiplication: NEON has none for longs.
      long start = x[0] * aFactor;
      long flip = bFactor >> 63;
      for (int i = 0; i < count; i++) {
        out[i] = start + ((y[i] ^ flip) - flip);
      }
    } else {
      for (int i = 0; i < count; i++) {
        out[i] = x[i] * aFactor + y[i] * bFactor;
      }
    }
    return true;
  }

  /** A bound on the bits of some numbers times a factor. It reads them only if it must. */
  private static int scaledBits(Slots numbers, long factor, int count) {
    int added = bits(Math.abs(factor));
    return added
        + (numbers.mostBits + added <= Long.SIZE - 3
            ? numbers.mostBits
            : magnitudeBits(numbers, count));
  }

  /** The least n for which no value is further from zero than 2^n. A wide decimal gives 63. */
  static int magnitudeBits(Slots numbers, int count) {
    long[] values = numbers.longs;
    long all = 0;
    for (int i = 0, end = numbers.uniform ? Math.min(1, count) : count; i < end; i++) {
      all |= values[i] ^ (values[i] >> 63);
    }
    return bits(all);
  }

  static int bits(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }

  private static void compute(Arithmetic operator, BigDecimal a, BigDecimal b, Slots out, int i) {
    if (operator.divides() && b.signum() == 0) {
      throw Arithmetic.divisionByZero();
    }
    switch (operator) {
      case ADD -> out.setDecimal(i, a.add(b));
      case SUBTRACT -> out.setDecimal(i, a.subtract(b));
      case MULTIPLY -> out.setDecimal(i, a.multiply(b));
      case DIVIDE -> out.setDecimal(i, a.divide(b, out.type.scale(), RoundingMode.HALF_UP));
      case DIV -> out.longs[i] = a.divide(b, 0, RoundingMode.DOWN).longValue();
      case REMAINDER -> out.setDecimal(i, a.remainder(b));
      case PMOD -> {
        BigDecimal rest = a.remainder(b);
        out.setDecimal(i, rest.signum() < 0 ? rest.add(b).remainder(b) : rest);
      }
    }
  }

  /** Casts whole numbers, or decimals of the given scale. */
  static Kernel rescaling(int scale, Type to) {
    Kernel exact =
        Kernel.perRow(
            (in, out, i) -> {
              if (!setUnscaled(out, i, in[0].longs[i], scale)) {
                out.setDecimal(i, in[0].decimal(i));
              }
            });
    int added = to.scale() - scale;
    if (added < 0 || added > LONG_DIGITS) {
      return exact;
    }
    long factor = POWERS[added];
    int safeBits = bits(POWERS[Math.min(to.precision(), LONG_DIGITS)] / factor - 1) - 1;
    return (in, out) -> {
      long[] source = in[0].longs;
      if (magnitudeBits(in[0], out.count) > safeBits) {
        exact.apply(in, out);
        return;
      }
      for (int i = 0; i < out.count; i++) {
        out.longs[i] = source[i] * factor;
      }
    };
  }

  static double toDouble(Slots decimals, int i) {
    double quick = toDouble(decimals.longs[i], decimals.type.scale());
    return Double.isNaN(quick) ? decimals.decimal(i).doubleValue() : quick;
  }

  /** NaN unless both operands are exact as doubles, so that their quotient is rightly rounded. */
  static double toDouble(long unscaled, int scale) {
    return hasAtMost(unscaled, DOUBLE_DIGITS) && scale <= LONG_DIGITS
        ? (double) unscaled / (double) POWERS[scale]
        : Double.NaN;
  }

  static long toWhole(BigDecimal value, RoundingMode rounding, Type to) {
    BigInteger whole = value.setScale(0, rounding).toBigInteger();
    if (whole.bitLength() >= to.bits()) {
      throw new RowFailure(value.toPlainString() + " is out of range for " + to);
    }
    return whole.longValue();
  }
}
