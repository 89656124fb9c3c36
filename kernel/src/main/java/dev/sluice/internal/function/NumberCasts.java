package dev.sluice.internal.function;

import dev.sluice.internal.TextBuffer;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.simd.Instruction;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Casts between numbers and booleans. A fraction is cut off to an integer, and rounded half up to a
 * decimal.
 */
public final class NumberCasts {
  private static final long MOST_IN_DOUBLE = 1L << 53;

  private static final Kernel IS_NOT_ZERO =
      Kernel.of(
          Traits.FREE,
          (in, out) -> {
            long[] truths = out.lanes.newTruths();
            Comparison.findZeros(in[0], out.count, truths);
            for (int w = 0; w < out.words(); w++) {
              truths[w] = ~truths[w];
            }
          });

  /** Spells whole numbers. */
  public static final Kernel DIGITS =
      Kernel.of(
              Traits.UNKNOWN,
              (in, out) -> {
                TextBuffer digits = new TextBuffer();
                Kernel.perRow(
                        (numbers, texts, i) ->
                            texts.setRange(
                                i, digits.length(), digits.append(numbers[0].longs[i]).length()))
                    .apply(in, out);
                out.reserve(digits.length());
                System.arraycopy(digits.array(), 0, out.bytes, 0, digits.length());
              })
          .total(10);

  private NumberCasts() {}

  /** A value that is out of range fails. */
  public static Kernel kernel(Type from, Type to) {
    if (to.is(Kind.BOOLEAN)) {
      return IS_NOT_ZERO;
    } else if (from.isFloating()) {
      return fromFloat(to);
    } else if (to.is(Kind.DECIMAL)) {
      Kernel kernel =
          Rounding.rescaling(to.scale() - from.scale(), RoundingMode.HALF_UP, 0)
              .orElse((in, out, i) -> out.setDecimal(i, in[0].decimal(i)));
      int needed = from.asDecimal().wholeDigits() + (to.scale() < from.scale() ? 1 : 0);
      return !from.is(Kind.BOOLEAN) && to.wholeDigits() >= needed
          ? kernel.total(1).ascending()
          : kernel;
    }
    return from.is(Kind.DECIMAL) ? fromDecimal(from, to) : fromWhole(from, to);
  }

  private static Kernel fromWhole(Type from, Type to) {
    if (to.isFloating()) {
      Lanewise lanes =
          to.is(Kind.FLOAT) ? Lanewise.toFloat(x -> (float) x) : Lanewise.toFloat(x -> (double) x);
      return lanes.by(Instruction.CONVERT).ascending();
    }
    Lanewise same = Lanewise.integers((x, _) -> x);
    if (from.kind().compareTo(to.kind()) > 0) {
      return same.orElse((in, out, i) -> out.longs[i] = to.checked(in[0].longs[i]));
    }
    return (from.lane() == to.lane() ? Lanewise.SAME : same.by(Instruction.CONVERT)).ascending();
  }

  private static Kernel fromFloat(Type to) {
    if (to.isFloating()) {
      return Lanewise.floats((x, _) -> x).by(Instruction.CONVERT).ascending();
    }
    double factor = Rounding.factor(to.scale());
    Lanewise lanes =
        to.is(Kind.DECIMAL)
            ? Lanewise.toInteger(x -> truncated(Rounding.scaled(x, factor, false)))
            : Lanewise.toInteger(NumberCasts::truncated);
    return lanes.orElse((in, out, i) -> setFromDouble(out, i, in[0].doubles[i]));
  }

  private static Kernel fromDecimal(Type from, Type to) {
    if (to.is(Kind.FLOAT)) {
      return Kernel.perRow((in, out, i) -> out.doubles[i] = in[0].decimal(i).floatValue())
          .total(10)
          .ascending();
    } else if (to.is(Kind.DOUBLE)) {
      double factor = Rounding.factor(from.scale());
      return Lanewise.toFloat(x -> quotient(x, factor))
          .orElse((in, out, i) -> out.doubles[i] = in[0].decimal(i).doubleValue())
          .total(1)
          .ascending();
    }
    return Rounding.rescaling(-from.scale(), RoundingMode.DOWN, 0)
        .orElse((in, out, i) -> out.longs[i] = toWhole(in[0].decimal(i), RoundingMode.DOWN, to));
  }

  /** Sets a number of any type. A decimal has no NaN or infinity, and is NULL for them. */
  public static void setFromDouble(Slots out, int i, double value) {
    if (out.type.isFloating()) {
      out.setFloating(i, value);
    } else if (!out.type.is(Kind.DECIMAL)) {
      if (!(Math.abs(value) <= 0x1p63)) {
        throw new RowFailure(value + " is out of range for " + out.type);
      }
      out.longs[i] = out.type.checked((long) value);
    } else if (Double.isFinite(value)) {
      out.setDecimal(i, BigDecimal.valueOf(value));
    } else {
      out.setNull(i);
    }
  }

  static long truncated(double value) {
    return Math.abs(value) < 0x1p63 ? (long) value : Lanewise.UNSURE;
  }

  /** The double that is nearest to a decimal, or NaN if one division does not give it. */
  public static double toDouble(long unscaled, int scale) {
    return quotient(unscaled, Rounding.factor(scale));
  }

  private static double quotient(long unscaled, double factor) {
    return unscaled >= -MOST_IN_DOUBLE && unscaled <= MOST_IN_DOUBLE
        ? (double) unscaled / factor
        : Double.NaN;
  }

  public static long toWhole(BigDecimal value, RoundingMode rounding, Type to) {
    BigInteger whole = value.setScale(0, rounding).toBigInteger();
    if (whole.bitLength() >= to.bits()) {
      throw new RowFailure(value.toPlainString() + " is out of range for " + to);
    }
    return whole.longValue();
  }
}
