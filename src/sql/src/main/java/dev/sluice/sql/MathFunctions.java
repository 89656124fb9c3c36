package dev.sluice.sql;

import static dev.sluice.sql.Type.BIGINT;
import static dev.sluice.sql.Type.DOUBLE;
import static dev.sluice.sql.Type.INT;

import dev.sluice.sql.Expr.Constant;
import dev.sluice.sql.Type.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** Functions of numbers. Where Spark takes StrictMath rather than Math, so does this. */
final class MathFunctions {
  /** No double has a digit further from the point than this. */
  private static final int FURTHEST_DIGIT = 400;

  private MathFunctions() {}

  static void define(Functions f) {
    f.add("abs(number)", c -> Operators.withSign(c, true));
    f.add("negative(number)", c -> Operators.withSign(c, false));
    f.add("positive(number)", c -> c.invoke("UNARY+", c.arg(0)));
    f.add("round(number[, scale])", c -> round(c, c.number(0), RoundingMode.HALF_UP));
    f.add("bround(number[, scale])", c -> round(c, c.number(0), RoundingMode.HALF_EVEN));
    f.add("ceil/ceiling(number[, scale])", c -> toWhole(c, RoundingMode.CEILING, Math::ceil));
    f.add("floor(number[, scale])", c -> toWhole(c, RoundingMode.FLOOR, Math::floor));
    f.add("mod(a, b)", Arithmetic.REMAINDER::bind);
    f.add("pmod(a, b)", Arithmetic.PMOD::bind);
    f.add("try_add(a, b)", c -> attempt(c, Arithmetic.ADD));
    f.add("try_subtract(a, b)", c -> attempt(c, Arithmetic.SUBTRACT));
    f.add("try_multiply(a, b)", c -> attempt(c, Arithmetic.MULTIPLY));
    f.add("try_divide(a, b)", c -> attempt(c, Arithmetic.DIVIDE));
    f.add("try_mod(a, b)", c -> attempt(c, Arithmetic.REMAINDER));

    f.add("sign/signum(number)", MathFunctions::sign);
    unary(f, "rint(number)", Math::rint);
    unary(f, "sqrt(number)", Math::sqrt);
    unary(f, "cbrt(number)", Math::cbrt);
    unary(f, "exp(number)", StrictMath::exp);
    binary(f, "pow/power(base, exponent)", StrictMath::pow);
    logarithm(f, "ln(number)", 0, StrictMath::log);
    logarithm(f, "log10(number)", 0, StrictMath::log10);
    logarithm(f, "log2(number)", 0, x -> StrictMath.log(x) / StrictMath.log(2));
    logarithm(f, "log1p(number)", -1, StrictMath::log1p);
    f.add("log(number[, ofNumber])", MathFunctions::log);
    unary(f, "sin(radians)", Math::sin);
    unary(f, "cos(radians)", Math::cos);
    unary(f, "tan(radians)", Math::tan);
    unary(f, "asin(number)", Math::asin);
    unary(f, "acos(number)", Math::acos);
    unary(f, "atan(number)", Math::atan);
    binary(f, "atan2(y, x)", (y, x) -> Math.atan2(y + 0.0, x + 0.0));
    binary(f, "hypot(a, b)", Math::hypot);
    unary(f, "degrees(radians)", Math::toDegrees);
    unary(f, "radians(degrees)", Math::toRadians);
    f.add("pi()", c -> Constant.of(DOUBLE, value -> value.doubles[0] = Math.PI));
    f.add("e()", c -> Constant.of(DOUBLE, value -> value.doubles[0] = Math.E));

    f.add("shiftleft(number, bits)", c -> shift(c, (a, n) -> a << n, (a, n) -> a << n));
    f.add("shiftright(number, bits)", c -> shift(c, (a, n) -> a >> n, (a, n) -> a >> n));
    f.add("shiftrightunsigned(number, bits)", c -> shift(c, (a, n) -> a >>> n, (a, n) -> a >>> n));
  }

  private static void unary(Functions f, String signature, DoubleUnaryOperator function) {
    f.add(
        signature,
        DOUBLE,
        List.of(DOUBLE),
        (in, out, i) -> out.doubles[i] = function.applyAsDouble(in[0].doubles[i]));
  }

  private static void binary(Functions f, String signature, DoubleBinaryOperator function) {
    f.add(
        signature,
        DOUBLE,
        List.of(DOUBLE, DOUBLE),
        (in, out, i) ->
            out.doubles[i] = function.applyAsDouble(in[0].doubles[i], in[1].doubles[i]));
  }

  private static void logarithm(
      Functions f, String signature, double limit, DoubleUnaryOperator function) {
    f.add(
        signature,
        DOUBLE,
        List.of(DOUBLE),
        (in, out, i) -> {
          out.doubles[i] = function.applyAsDouble(in[0].doubles[i]);
          if (in[0].doubles[i] <= limit) {
            out.setNull(i);
          }
        });
  }

  private static Expr sign(Call c) {
    return c.type(0).isInterval()
        ? c.strict(DOUBLE, (in, out, i) -> out.doubles[i] = Long.signum(in[0].longs[i]), c.arg(0))
        : c.strict(
            DOUBLE,
            (in, out, i) -> out.doubles[i] = Math.signum(in[0].doubles[i]),
            c.arg(0, DOUBLE));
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
        ? operator.bind(c.givingNull())
        : c.recovering(operator.bind(c));
  }

  private static Expr shift(Call c, IntBinaryOperator ints, LongBinaryOperator longs) {
    Expr value = c.arg(0, INT, BIGINT);
    return c.strict(
        value.type(),
        (in, out, i) ->
            out.longs[i] =
                out.type.is(Kind.INT)
                    ? ints.applyAsInt(in[0].intAt(i), in[1].intAt(i))
                    : longs.applyAsLong(in[0].longs[i], in[1].longs[i]),
        value,
        c.arg(1, INT));
  }

  private static Expr toWhole(Call c, RoundingMode mode, DoubleUnaryOperator function) {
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
    return c.strict(
        BIGINT,
        (in, out, i) -> out.longs[i] = toLong(function.applyAsDouble(in[0].doubles[i])),
        c.arg(0, DOUBLE));
  }

  /** Spark rounds a double's decimal spelling, which can differ from its value only at a tie. */
  private static boolean isFarFromTie(double scaled) {
    return Math.abs(scaled) < 1e12 && Math.abs(scaled - Math.rint(scaled)) < 0.499;
  }

  private static long toLong(double whole) {
    if (whole >= 0x1p63 || whole < -0x1p63) {
      throw new RowFailure(whole + " is out of range for BIGINT");
    }
    return (long) whole;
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
    if (from.is(Kind.DECIMAL) && scale >= 0 && mode == RoundingMode.HALF_UP) {
      return c.strict(type, Decimals.rescaling(from.scale(), type), number);
    }
    double factor =
        type.is(Kind.DOUBLE) && scale >= 0 && scale <= Decimals.LONG_DIGITS
            ? Math.pow(10, scale)
            : Double.NaN;
    return c.strict(
        type,
        (in, out, i) -> {
          if (type.is(Kind.DECIMAL)) {
            out.setDecimal(i, in[0].decimal(i).setScale(Math.min(scale, kept), mode));
          } else if (type.isIntegral()) {
            out.longs[i] =
                Decimals.toWhole(in[0].decimal(i).setScale(Math.min(scale, 0), mode), mode, type);
          } else if (isFarFromTie(in[0].doubles[i] * factor)) {
            out.doubles[i] = Math.rint(in[0].doubles[i] * factor) / factor + 0.0;
          } else if (Double.isFinite(in[0].doubles[i])) {
            BigDecimal rounded = BigDecimal.valueOf(in[0].doubles[i]).setScale(scale, mode);
            out.doubles[i] = type.is(Kind.FLOAT) ? rounded.floatValue() : rounded.doubleValue();
          } else {
            out.doubles[i] = in[0].doubles[i];
          }
        },
        number);
  }
}
