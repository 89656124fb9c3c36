package dev.sluice.internal.function;

import dev.sluice.internal.expression.Digits;
import dev.sluice.internal.expression.Divisor;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Rounds numbers to some digits. A float is taken as its shortest decimal spelling. */
public final class Rounding {
  /** A double keeps apart all decimals of one digit more than this. */
  private static final double MOST_SCALED = 1e14;

  /**
   * With more digits, rounding to a double and then to a float might differ from doing it at once.
   */
  private static final int MOST_FLOAT_DIGITS = 8;

  private Rounding() {}

  /** To so many digits after the point, or before it if negative. Floats go only to the nearest. */
  public static Kernel kernel(Type from, int scale, RoundingMode mode, Type to) {
    if (from.isFloating()) {
      return floating(from, scale, mode).total(2).ascending();
    }
    int kept = Math.min(scale, from.scale());
    Kernel kernel =
        rescaling(kept - from.scale(), mode, to.scale() - kept)
            .orElse(
                (in, out, i) -> {
                  BigDecimal rounded = in[0].decimal(i).setScale(kept, mode);
                  if (to.isIntegral()) {
                    out.longs[i] = NumberCasts.toWhole(rounded, mode, to);
                  } else {
                    out.setDecimal(i, rounded);
                  }
                });
    boolean roomy =
        to.is(Type.Kind.DECIMAL) && to.wholeDigits() > Math.max(from.wholeDigits(), -scale);
    return roomy ? kernel.total(1).ascending() : kernel;
  }

  /** To a BIGINT, by FLOOR or CEILING. NaN gives 0. */
  public static Kernel toLong(RoundingMode mode) {
    Lanewise lanes =
        mode == RoundingMode.FLOOR
            ? Lanewise.toInteger(x -> NumberCasts.truncated(Math.floor(x)))
            : Lanewise.toInteger(x -> NumberCasts.truncated(Math.ceil(x)));
    return lanes.orElse(
        (in, out, i) -> {
          // A double that is this large is whole already.
          double whole = in[0].doubles[i];
          if (whole >= 0x1p63 || whole < -0x1p63) {
            throw new RowFailure(whole + " is out of range for BIGINT");
          }
          out.longs[i] = (long) whole;
        });
  }

  /** Gives an unscaled integer more digits, or rounds some away, and then appends some zeros. */
  static Lanewise rescaling(int added, RoundingMode mode, int zeros) {
    if (Math.abs(added) + zeros > Digits.IN_LONG) {
      return Lanewise.integers((_, _) -> Lanewise.UNSURE);
    }
    long factor = Digits.power(Math.max(0, added) + zeros);
    if (added >= 0) {
      return factor == 1
          ? Lanewise.integers((x, _) -> x)
          : Lanewise.integers((x, _) -> Lanewise.product(x, factor));
    }
    long unit = Digits.power(-added);
    Divisor divisor = new Divisor(unit);
    // Each mode rounds up from some remainder on, which may be one more if negative or even.
    long upFrom =
        switch (mode) {
          case FLOOR, DOWN -> unit;
          case CEILING -> 1;
          case HALF_UP, HALF_EVEN -> unit / 2;
          default -> throw new IllegalArgumentException(mode + " is not supported");
        };
    long ifNegative = mode == RoundingMode.DOWN ? 1 - unit : mode == RoundingMode.HALF_UP ? 1 : 0;
    long ifEven = mode == RoundingMode.HALF_EVEN ? 1 : 0;
    return Lanewise.integers(
        (x, _) -> {
          long below = divisor.floorDiv(x);
          long threshold = upFrom + (ifNegative & (x >> 63)) + (ifEven & ~below);
          return Lanewise.product(below + ((threshold - 1 - (x - below * unit)) >>> 63), factor);
        });
  }

  private static Kernel floating(Type type, int scale, RoundingMode mode) {
    boolean single = type.is(Type.Kind.FLOAT);
    double factor = factor(scale <= (single ? MOST_FLOAT_DIGITS : Digits.IN_LONG) ? scale : -1);
    boolean toEven = mode == RoundingMode.HALF_EVEN;
    return Lanewise.floats((x, _) -> scaled(x, factor, toEven) / factor + 0.0)
        .orElse(
            (in, out, i) -> {
              out.doubles[i] = in[0].doubles[i];
              if (Double.isFinite(in[0].doubles[i])) {
                BigDecimal rounded = BigDecimal.valueOf(in[0].doubles[i]).setScale(scale, mode);
                out.doubles[i] = single ? rounded.floatValue() : rounded.doubleValue();
              }
            });
  }

  /** Ten to a power, or NaN unless a long holds that. */
  static double factor(int scale) {
    return scale >= 0 && scale <= Digits.IN_LONG ? (double) Digits.power(scale) : Double.NaN;
  }

  /**
   * A value times a power of ten, to the nearest whole number, or NaN if it has too many digits.
   */
  static double scaled(double value, double factor, boolean toEven) {
    double product = value * factor;
    double nearest = Math.rint(product);
    if (!(Math.abs(product) < MOST_SCALED)) {
      return Double.NaN;
    } else if (Math.abs(product - nearest) < 0.45) {
      return nearest;
    }
    // The spelling is the tie just if the value is the double that is nearest to that.
    double below = Math.floor(Math.abs(product));
    double tie = (below + 0.5) / factor;
    boolean up =
        Math.abs(value) > tie || (Math.abs(value) == tie && !(toEven && ((long) below & 1) == 0));
    return Math.copySign(up ? below + 1 : below, value);
  }
}
