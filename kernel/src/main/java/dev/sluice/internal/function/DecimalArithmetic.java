package dev.sluice.internal.function;

import dev.sluice.internal.expression.Digits;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.simd.Lane;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Arithmetic on decimals, which rounds half up, and stays in longs while the values fit. */
final class DecimalArithmetic {
  private DecimalArithmetic() {}

  static Kernel kernel(Arithmetic operator, Type a, Type b, Type result) {
    Kernel.PerRow exact =
        (in, out, i) -> compute(operator, in[0].decimal(i), in[1].decimal(i), out, i);
    Lanewise lanes = lanes(operator, a.scale(), b.scale(), result.scale());
    // One that is always unsure still lets all decimal kernels take packed arguments.
    return (lanes != null ? lanes : Lanewise.integers((_, _) -> Lanewise.UNSURE)).orElse(exact);
  }

  private static @Nullable Lanewise lanes(Arithmetic operator, int a, int b, int result) {
    int finer = Math.max(a, b);
    if (operator == Arithmetic.DIVIDE) {
      return dividing(result - a + b);
    } else if (operator == Arithmetic.MULTIPLY) {
      return result == a + b ? operator.onIntegers(Lane.LONG) : null;
    } else if (a == b
        && (result == finer || operator == Arithmetic.DIV)
        && operator != Arithmetic.PMOD) {
      return operator.onIntegers(Lane.LONG);
    } else if (operator.divides() || result != finer || Math.abs(a - b) > Digits.IN_LONG) {
      return null;
    }
    long left = Digits.power(finer - a);
    long right = Digits.power(finer - b) * (operator == Arithmetic.ADD ? 1 : -1);
    return Lanewise.integers(
        (x, y) -> {
          long p = Lanewise.product(x, left);
          long q = Lanewise.product(y, right);
          return p == Lanewise.UNSURE || q == Lanewise.UNSURE
              ? Lanewise.UNSURE
              : Lanewise.sum(p, q);
        });
  }

  /** Divides where the dividend, with this many more digits, still fits a long. */
  private static @Nullable Lanewise dividing(int digits) {
    if (digits < 0 || digits > Digits.IN_LONG) {
      return null;
    }
    long factor = Digits.power(digits);
    return Lanewise.integers(
        (x, y) -> {
          long size = Math.abs(Arithmetic.nonZero(y));
          long scaled = Lanewise.product(Math.abs(x), factor);
          long dividend = scaled + size / 2;
          long sign = (x ^ y) >> 63;
          return (scaled | dividend) < 0 ? Lanewise.UNSURE : ((dividend / size) ^ sign) - sign;
        });
  }

  private static void compute(Arithmetic operator, BigDecimal a, BigDecimal b, Slots out, int i) {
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
}
