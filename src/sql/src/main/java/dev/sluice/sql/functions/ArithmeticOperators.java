package dev.sluice.sql.functions;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.Arithmetic;
import dev.sluice.sql.types.Coercion;
import dev.sluice.sql.types.Decimals;
import java.util.Arrays;
import java.util.List;

/** The binary operators on numbers, with Spark's ANSI types and overflow errors. */
final class ArithmeticOperators {
  static final String DIVISION_BY_ZERO =
      "division by zero; try_divide and try_mod give NULL instead";

  private ArithmeticOperators() {}

  static Expr bind(Arithmetic operator, Call call) {
    Expr temporal = TimeArithmetic.bind(operator, call);
    if (temporal != null) {
      return temporal;
    }
    List<Expr> operands = call.operands();
    Expr a = operands.getFirst();
    Expr b = operands.getLast();
    if (a.type().is(Kind.DECIMAL) && b.type().is(Kind.DECIMAL)) {
      Type result = Decimals.resultType(operator, a.type(), b.type());
      boolean atOneScale = operator != Arithmetic.MULTIPLY && operator != Arithmetic.DIVIDE;
      return apply(
          operator,
          call,
          result,
          atOneScale ? aligned(call, a, b) : a,
          atOneScale ? aligned(call, b, a) : b);
    }
    Type common = Coercion.wider(a.type(), b.type());
    if (common == null
        || !(common.isNumeric() || common.is(Kind.VOID))
        || (operator == Arithmetic.DIV && common.isFloating())) {
      throw call.mismatch();
    }
    if (common.is(Kind.DECIMAL) && !(operator == Arithmetic.DIVIDE && a.type().is(Kind.VOID))) {
      return bind(operator, call.with(call.cast(a, common), call.cast(b, common)));
    }
    Type type =
        operator == Arithmetic.DIV
            ? Type.BIGINT
            : operator == Arithmetic.DIVIDE || common.is(Kind.VOID) ? Type.DOUBLE : common;
    return apply(
        operator,
        call,
        type,
        call.cast(call.cast(a, common), type),
        call.cast(call.cast(b, common), type));
  }

  /** Gives a constant the other operand's scale, so that no row need be rescaled. */
  private static Expr aligned(Call call, Expr operand, Expr other) {
    int scale = other.type().scale();
    int precision = operand.type().wholeDigits() + scale;
    return operand instanceof Constant
            && operand.type().scale() < scale
            && precision <= Type.MAX_PRECISION
        ? call.cast(operand, Type.decimal(precision, scale))
        : operand;
  }

  private static Expr apply(Arithmetic operator, Call call, Type type, Expr a, Expr b) {
    Kernel kernel = operator.checked(a, b, type);
    if (!operator.divides()
        || (b instanceof Constant divisor && divisor.isPresent() && !isZero(divisor.value()))) {
      return call.strict(type, kernel, a, b);
    }
    // Spark looks at a divisor first, so a NULL one hides an error in the dividend.
    Kernel division = Arithmetic.rejectingZero(kernel, DIVISION_BY_ZERO);
    Kernel swapped =
        Kernel.of(division.traits(), (in, out) -> division.apply(new Slots[] {in[1], in[0]}, out));
    return call.strict(type, swapped, call.orNull() ? zeroToNull(call, b) : b, a);
  }

  private static boolean isZero(Slots number) {
    return number.type.isFloating() ? number.doubles[0] == 0 : number.longs[0] == 0;
  }

  private static Expr zeroToNull(Call call, Expr number) {
    Kernel same =
        Kernel.of(
            Traits.FREE,
            (in, out) -> {
              long[] all = out.marks();
              Arrays.setAll(all, w -> w < out.words() ? out.presentWord(w) : 0);
              out.take(in[0], all);
            });
    return call.named("nullifzero")
        .strict(number.type(), Arithmetic.rejectingZero(same, null), number, number);
  }
}
