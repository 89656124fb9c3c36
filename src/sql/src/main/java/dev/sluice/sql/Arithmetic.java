package dev.sluice.sql;

import dev.sluice.sql.Type.Kind;
import java.util.List;

/** The binary operators on numbers, with Spark's ANSI types and overflow errors. */
enum Arithmetic {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  DIV,
  REMAINDER,
  PMOD;

  boolean divides() {
    return compareTo(DIVIDE) >= 0;
  }

  static RowFailure divisionByZero() {
    return new RowFailure("division by zero; try_divide and try_mod give NULL instead");
  }

  Expr bind(Call call) {
    Expr temporal = TimeArithmetic.bind(this, call);
    if (temporal != null) {
      return temporal;
    }
    List<Expr> operands = Coercion.operands(call, call.arg(0), call.arg(1));
    Expr a = operands.getFirst();
    Expr b = operands.getLast();
    if (a.type().is(Kind.DECIMAL) && b.type().is(Kind.DECIMAL)) {
      Type result = Decimals.resultType(this, a.type(), b.type());
      return apply(call, result, Decimals.kernel(this, a.type(), b.type(), result), a, b);
    }
    Type common = Coercion.wider(a.type(), b.type());
    if (common == null
        || !(common.isNumeric() || common.is(Kind.VOID))
        || (this == DIV && common.isFloating())) {
      throw call.mismatch();
    }
    if (common.is(Kind.DECIMAL) && !(this == DIVIDE && a.type().is(Kind.VOID))) {
      return bind(call.with(call.cast(a, common), call.cast(b, common)));
    }
    Type type =
        this == DIV ? Type.BIGINT : this == DIVIDE || common.is(Kind.VOID) ? Type.DOUBLE : common;
    Kernel kernel = type.isFloating() ? floating() : whole(type);
    return apply(
        call,
        type,
        kernel,
        call.cast(call.cast(a, common), type),
        call.cast(call.cast(b, common), type));
  }

  /** Spark looks at a divisor first, so a NULL one hides an error in the dividend. */
  private Expr apply(Call call, Type type, Kernel kernel, Expr a, Expr b) {
    if (!divides()) {
      return call.strict(type, kernel, a, b);
    }
    return call.strictEach(
        type,
        () -> {
          Slots[] swapped = new Slots[2];
          return (in, out) -> {
            swapped[0] = in[1];
            swapped[1] = in[0];
            kernel.apply(swapped, out);
          };
        },
        call.orNull() ? call.strict(b.type(), Arithmetic::zeroToNull, b) : b,
        a);
  }

  private static void zeroToNull(Slots[] in, Slots out, int i) {
    if (out.type.isFloating() ? in[0].doubles[i] == 0 : in[0].longs[i] == 0) {
      out.setNull(i);
    } else {
      out.copy(i, in[0], i);
    }
  }

  private Kernel floating() {
    Kernel checked =
        Kernel.perRow(
            (in, out, i) -> {
              double a = in[0].doubles[i];
              double b = in[1].doubles[i];
              if (b == 0) {
                throw divisionByZero();
              }
              out.setFloating(i, this == DIVIDE ? a / b : a % b);
              if (this == PMOD && out.doubles[i] < 0) {
                out.setFloating(i, out.doubles[i] + b);
                out.setFloating(i, out.doubles[i] % b);
              }
            });
    return divides() ? checked : this::applyToDoubles;
  }

  private void applyToDoubles(Slots[] in, Slots out) {
    double[] a = in[0].doubles;
    double[] b = in[1].doubles;
    double[] result = out.doubles;
    int count = out.count;
    if (this == MULTIPLY) {
      for (int i = 0; i < count; i++) {
        result[i] = a[i] * b[i];
      }
    } else {
      double sign = this == ADD ? 1 : -1;
      for (int i = 0; i < count; i++) {
        result[i] = a[i] + sign * b[i];
      }
    }
    if (out.type.is(Kind.FLOAT)) {
      for (int i = 0; i < count; i++) {
        result[i] = (float) result[i];
      }
    }
  }

  /** Runs one plain loop where no row can fail, and checks each row otherwise. */
  Kernel whole(Type type) {
    Kernel checked =
        Kernel.perRow((in, out, i) -> out.longs[i] = checked(in[0].longs[i], in[1].longs[i], type));
    return (in, out) -> {
      if (!applyIfSafe(in[0], in[1], out.longs, out.count, type.bits())) {
        checked.apply(in, out);
      }
    };
  }

  private boolean applyIfSafe(Slots left, Slots right, long[] out, int count, int bits) {
    long[] a = left.longs;
    long[] b = right.longs;
    if (divides()) {
      return this == REMAINDER
          && ((right.uniform && smallRemainders(a, b[0], out, count))
              || remainders(a, b, out, count));
    }
    int aBits = Decimals.magnitudeBits(left, count);
    int bBits = Decimals.magnitudeBits(right, count);
    if ((this == MULTIPLY ? aBits + bBits : Math.max(aBits, bBits) + 1) > bits - 2) {
      return false;
    }
    if (this == MULTIPLY) {
      for (int i = 0; i < count; i++) {
        out[i] = a[i] * b[i];
      }
    } else {
      long flip = this == ADD ? 0 : -1;
      for (int i = 0; i < count; i++) {
        out[i] = a[i] + ((b[i] ^ flip) - flip);
      }
    }
    return true;
  }

  /** Two multiplications give the remainder of unsigned 32-bit numbers, sooner than a division. */
  private static boolean smallRemainders(long[] a, long divisor, long[] out, int count) {
    if (divisor == 0 || divisor >>> Integer.SIZE != 0) {
      return false;
    }
    long inverse = Long.divideUnsigned(-1L, divisor) + 1;
    long all = 0;
    for (int i = 0; i < count; i++) {
      all |= a[i];
      out[i] = Math.unsignedMultiplyHigh(inverse * a[i], divisor);
    }
    return all >>> Integer.SIZE == 0;
  }

  private static boolean remainders(long[] a, long[] b, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      if (b[i] == 0) {
        return false;
      }
      out[i] = a[i] % b[i];
    }
    return true;
  }

  private long checked(long a, long b, Type type) {
    if (divides() && b == 0) {
      throw divisionByZero();
    }
    return type.checked(
        switch (this) {
          case ADD -> Math.addExact(a, b);
          case SUBTRACT -> Math.subtractExact(a, b);
          case MULTIPLY -> Math.multiplyExact(a, b);
          case DIVIDE, DIV -> Math.divideExact(a, b);
          case REMAINDER -> a % b;
          case PMOD -> {
            long rest = a % b;
            // Spark's sum wraps round in an INT.
            yield rest >= 0 ? rest : (type.is(Kind.INT) ? (int) (rest + b) : rest + b) % b;
          }
        });
  }
}
