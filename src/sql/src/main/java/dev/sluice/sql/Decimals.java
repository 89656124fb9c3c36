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

  private static final int LONG_DIGITS = 18;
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
    Kernel exact =
        Kernel.perRow(
            (in, out, i) -> compute(operator, in[0].decimal(i), in[1].decimal(i), out, i));
    int finer = Math.max(a.scale(), b.scale());
    if (operator == Arithmetic.MULTIPLY && result.scale() == a.scale() + b.scale()) {
      return (in, out) -> {
        if (in[0].anyWide
            || in[1].anyWide
            || !multiply(in[0].longs, in[1].longs, out.longs, out.count)) {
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
      if (in[0].anyWide
          || in[1].anyWide
          || !add(in[0].longs, left, in[1].longs, right, out.longs, out.count)) {
        exact.apply(in, out);
      }
    };
  }

  /** Says whether every product fits a long, and then they also fit the result's precision. */
  private static boolean multiply(long[] a, long[] b, long[] out, int count) {
    if (magnitudeBits(a, count) + magnitudeBits(b, count) > Long.SIZE - 2) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * b[i];
    }
    return true;
  }

  private static boolean add(
      long[] a, long aFactor, long[] b, long bFactor, long[] out, int count) {
    int aBits = magnitudeBits(a, count) + bits(aFactor);
    int bBits = magnitudeBits(b, count) + bits(Math.abs(bFactor));
    if (Math.max(aBits, bBits) > Long.SIZE - 3) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * aFactor + b[i] * bFactor;
    }
    return true;
  }

  /** The least n for which no value is further from zero than 2^n. */
  static int magnitudeBits(long[] values, int count) {
    long all = 0;
    for (int i = 0; i < count; i++) {
      all |= values[i] ^ (values[i] >> 63);
    }
    return bits(all);
  }

  private static int bits(long value) {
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
    Kernel exact = Kernel.perRow((in, out, i) -> out.setDecimal(i, in[0].decimal(i)));
    int added = to.scale() - scale;
    if (added < 0 || added > LONG_DIGITS) {
      return exact;
    }
    long factor = POWERS[added];
    int safeBits = bits(POWERS[Math.min(to.precision(), LONG_DIGITS)] / factor - 1) - 1;
    return (in, out) -> {
      long[] source = in[0].longs;
      if (magnitudeBits(source, out.count) > safeBits) {
        exact.apply(in, out);
        return;
      }
      for (int i = 0; i < out.count; i++) {
        out.longs[i] = source[i] * factor;
      }
    };
  }

  static double toDouble(Slots decimals, int i) {
    long unscaled = decimals.longs[i];
    int scale = decimals.type.scale();
    // Both operands are exact as doubles, so their quotient is correctly rounded.
    return unscaled > -(1L << 53) && unscaled < 1L << 53 && scale <= LONG_DIGITS
        ? (double) unscaled / (double) POWERS[scale]
        : decimals.decimal(i).doubleValue();
  }

  static long toWhole(BigDecimal value, RoundingMode rounding, Type to) {
    BigInteger whole = value.setScale(0, rounding).toBigInteger();
    if (whole.bitLength() >= to.bits()) {
      throw new RowFailure(value.toPlainString() + " is out of range for " + to);
    }
    return whole.longValue();
  }
}
