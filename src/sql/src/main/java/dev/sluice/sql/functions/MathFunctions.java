package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BIGINT;
import static dev.sluice.internal.expression.Type.DOUBLE;
import static dev.sluice.internal.expression.Type.INT;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.Arithmetic;
import dev.sluice.internal.function.Rounding;
import dev.sluice.internal.simd.Instruction;
import dev.sluice.sql.types.Decimals;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Functions of numbers. Where Spark takes StrictMath rather than Math, so does this. */
final class MathFunctions {
  /** No double has a digit further from the point than this. */
  private static final int FURTHEST_DIGIT = 400;

  /** About the nanoseconds that a logarithm or a sine takes. */
  private static final int COSTLY = 20;

  private static final double LOG_OF_TWO = StrictMath.log(2);

  private MathFunctions() {}

  static void define(Functions f) {
    f.add("abs(number)", c -> Operators.withSign(c, true));
    f.add("negative(number)", c -> Operators.withSign(c, false));
    f.add("positive(number)", c -> c.invoke("UNARY+", c.arg(0)));
    f.add("round(number[, scale])", c -> round(c, c.number(0), RoundingMode.HALF_UP));
    f.add("bround(number[, scale])", c -> round(c, c.number(0), RoundingMode.HALF_EVEN));
    f.add("ceil/ceiling(number[, scale])", c -> toWhole(c, RoundingMode.CEILING));
    f.add("floor(number[, scale])", c -> toWhole(c, RoundingMode.FLOOR));
    f.add("mod(a, b)", c -> ArithmeticOperators.bind(Arithmetic.REMAINDER, c));
    f.add("pmod(a, b)", c -> ArithmeticOperators.bind(Arithmetic.PMOD, c));
    f.add("try_add(a, b)", c -> attempt(c, Arithmetic.ADD));
    f.add("try_subtract(a, b)", c -> attempt(c, Arithmetic.SUBTRACT));
    f.add("try_multiply(a, b)", c -> attempt(c, Arithmetic.MULTIPLY));
    f.add("try_divide(a, b)", c -> attempt(c, Arithmetic.DIVIDE));
    f.add("try_mod(a, b)", c -> attempt(c, Arithmetic.REMAINDER));

    f.add("sign/signum(number)", MathFunctions::sign);
    unary(f, "rint(number)", Lanewise.floats((x, _) -> Math.rint(x)).ascending());
    unary(f, "sqrt(number)", Lanewise.floats((x, _) -> Math.sqrt(x)).by(Instruction.SQRT));
    unary(f, "cbrt(number)", costly((in, out, i) -> out.doubles[i] = Math.cbrt(in[0].doubles[i])));
    unary(
        f,
        "exp(number)",
        costly((in, out, i) -> out.doubles[i] = StrictMath.exp(in[0].doubles[i])).ascending());
    f.add("pow/power(base, exponent)", MathFunctions::power);
    logarithm(
        f, "ln(number)", 0, (in, out, i) -> out.doubles[i] = StrictMath.log(in[0].doubles[i]));
    logarithm(
        f, "log10(number)", 0, (in, out, i) -> out.doubles[i] = StrictMath.log10(in[0].doubles[i]));
    logarithm(
        f,
        "log2(number)",
        0,
        (in, out, i) -> out.doubles[i] = StrictMath.log(in[0].doubles[i]) / LOG_OF_TWO);
    logarithm(
        f,
        "log1p(number)",
        -1,
        (in, out, i) -> out.doubles[i] = StrictMath.log1p(in[0].doubles[i]));
    f.add("log(number[, ofNumber])", MathFunctions::log);
    unary(f, "sin(radians)", costly((in, out, i) -> out.doubles[i] = Math.sin(in[0].doubles[i])));
    unary(f, "cos(radians)", costly((in, out, i) -> out.doubles[i] = Math.cos(in[0].doubles[i])));
    unary(f, "tan(radians)", costly((in, out, i) -> out.doubles[i] = Math.tan(in[0].doubles[i])));
    unary(f, "asin(number)", costly((in, out, i) -> out.doubles[i] = Math.asin(in[0].doubles[i])));
    unary(f, "acos(number)", costly((in, out, i) -> out.doubles[i] = Math.acos(in[0].doubles[i])));
    unary(
        f,
        "atan(number)",
        costly((in, out, i) -> out.doubles[i] = Math.atan(in[0].doubles[i])).ascending());
    binary(
        f,
        "atan2(y, x)",
        (in, out, i) ->
            out.doubles[i] = Math.atan2(in[0].doubles[i] + 0.0, in[1].doubles[i] + 0.0));
    binary(
        f,
        "hypot(a, b)",
        (in, out, i) -> out.doubles[i] = Math.hypot(in[0].doubles[i], in[1].doubles[i]));
    unary(f, "degrees(radians)", Lanewise.floats((x, _) -> Math.toDegrees(x)).ascending());
    unary(f, "radians(degrees)", Lanewise.floats((x, _) -> Math.toRadians(x)).ascending());
    f.add("pi()", c -> Constant.of(Math.PI));
    f.add("e()", c -> Constant.of(Math.E));

    f.add("shiftleft(number, bits)", c -> shift(c, (a, n) -> (int) a << n, (a, n) -> a << n));
    f.add("shiftright(number, bits)", c -> shift(c, (a, n) -> (int) a >> n, (a, n) -> a >> n));
    f.add(
        "shiftrightunsigned(number, bits)",
        c -> shift(c, (a, n) -> (int) a >>> n, (a, n) -> a >>> n));
  }

  private static Expr power(Call c) {
    Expr base = c.arg(0, DOUBLE);
    Expr exponent = c.arg(1, DOUBLE);
    // StrictMath squares by this very product.
    return exponent instanceof Constant known && known.isPresent() && known.value().doubles[0] == 2
        ? c.invoke("*", base, base)
        : c.strict(
            DOUBLE,
            costly(
                (in, out, i) ->
                    out.doubles[i] = StrictMath.pow(in[0].doubles[i], in[1].doubles[i])),
            base,
            exponent);
  }

  private static Expr sign(Call c) {
    return c.type(0).isInterval()
        ? c.strict(DOUBLE, Lanewise.toFloat(Long::signum), c.arg(0))
        : c.strict(DOUBLE, Lanewise.floats((x, _) -> Math.signum(x)), c.arg(0, DOUBLE));
  }

  private static Expr log(Call c) {
    if (c.count() == 1) {
      return c.invoke("ln", c.arg(0));
    }
    return c.strict(
        DOUBLE,
        (in, out, i) -> {
          out.doubles[i] = StrictMath.log(in[1].doubles[i]) / StrictMath.log(in[0].doubles[i]);
          if (in[0].doubles[i] <= 0 || in[1].doubles[i] <= 0) {
            out.setNull(i);
          }
        },
        c.arg(0, DOUBLE),
        c.arg(1, DOUBLE));
  }

  /** On anything but two numbers, Spark hides the failures of the operands too. */
  private static Expr attempt(Call c, Arithmetic operator) {
    return c.type(0).isNumeric() && c.type(1).isNumeric()
        ? ArithmeticOperators.bind(operator, c.givingNull())
        : c.recovering(ArithmeticOperators.bind(operator, c));
  }

  private static Expr shift(Call c, LongBinaryOperator ints, LongBinaryOperator longs) {
    Expr value = c.arg(0, INT, BIGINT);
    return c.strict(
        value.type(),
        Lanewise.integers(value.type().is(Kind.INT) ? ints : longs),
        value,
        c.arg(1, INT));
  }

  private static Expr toWhole(Call c, RoundingMode mode) {
    Type type = c.type(0);
    if (c.count() == 2) {
      Type decimal =
          switch (c.number(0).type().kind()) {
            case FLOAT -> Type.decimal(14, 7);
            case DOUBLE -> type.isNumeric() ? Type.decimal(30, 15) : Type.decimal(38, 18);
            default -> type.asDecimal();
          };
      if (!c.type(1).is(Kind.INT) || !c.constant(1, INT).has(0)) {
        throw c.wrongType(1, "an INT that is not NULL");
      }
      return round(c, c.cast(c.arg(0), decimal), mode);
    } else if (type.is(Kind.BIGINT) || (type.is(Kind.DECIMAL) && type.scale() == 0)) {
      return c.computed(c.arg(0));
    } else if (type.is(Kind.DECIMAL)) {
      return round(c, c.arg(0), mode);
    }
    return c.strict(BIGINT, Rounding.toLong(mode), c.arg(0, DOUBLE));
  }

  private static Expr round(Call c, Expr number, RoundingMode mode) {
    Slots given = c.count() == 2 ? c.constant(1, INT) : Constant.of(0).value();
    int scale = given.has(0) ? Math.clamp(given.longs[0], -FURTHEST_DIGIT, FURTHEST_DIGIT) : 0;
    Type from = number.type();
    int kept = Math.clamp(scale, 0, from.scale());
    Type type =
        from.is(Kind.DECIMAL)
            ? Decimals.bounded(Math.max(from.wholeDigits(), -scale) + 1 + kept, kept)
            : from;
    if (!given.has(0)) {
      return c.ignoring(number, c.computed(Constant.nullOf(type)));
    }
    return c.strict(type, Rounding.kernel(from, scale, mode, type), number);
  }

  private static void unary(Functions f, String signature, Kernel function) {
    f.add(signature, DOUBLE, List.of(DOUBLE), function);
  }

  private static void binary(Functions f, String signature, Kernel.PerRow function) {
    f.add(signature, DOUBLE, List.of(DOUBLE, DOUBLE), function.total(COSTLY));
  }

  /** A function that is too slow to compute for the slots that are not present. */
  private static Kernel costly(Kernel.PerRow function) {
    return function.total(COSTLY);
  }

  /** Is NULL up to a limit. */
  private static void logarithm(
      Functions f, String signature, double limit, Kernel.PerRow function) {
    // Taking all below the limit as the limit makes it ascend.
    Kernel ascending =
        Kernel.of(
                Traits.UNKNOWN,
                (in, out) -> {
                  function.apply(in, out);
                  for (int i = 0; i < out.count; i++) {
                    out.doubles[i] =
                        in[0].doubles[i] <= limit ? Double.NEGATIVE_INFINITY : out.doubles[i];
                  }
                })
            .total(COSTLY)
            .ascending();
    f.add(
        signature,
        c -> {
          Expr number = c.arg(0, DOUBLE);
          Expr above = c.invoke(">", number, Constant.of(limit));
          Kernel masking =
              Kernel.of(
                  Traits.FREE,
                  (in, out) -> {
                    out.lanes.borrow(in[0].lanes.numbers());
                    for (int w = 0; w < out.words(); w++) {
                      out.setNulls(w, out.presentWord(w) & ~in[1].lanes.truths()[w]);
                    }
                  });
          return c.strict(DOUBLE, ascending, c.strict(DOUBLE, masking, number, above));
        });
  }
}
