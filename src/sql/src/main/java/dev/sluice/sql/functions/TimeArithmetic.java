package dev.sluice.sql.functions;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.Arithmetic;
import dev.sluice.internal.function.NumberCasts;
import dev.sluice.internal.function.Zone;
import dev.sluice.internal.simd.Instruction;
import dev.sluice.sql.types.Coercion;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators, where an operand is a date, timestamp or interval. */
final class TimeArithmetic {
  private TimeArithmetic() {}

  /** Returns null if the operands are of no such kind. */
  static @Nullable Expr bind(Arithmetic operator, Call call) {
    Type a = call.type(0);
    Type b = call.type(1);
    if (!(a.isDated() || a.isInterval() || b.isDated() || b.isInterval())) {
      return null;
    }
    Call swapped = call.with(call.arg(1), call.arg(0));
    return switch (operator) {
      case ADD ->
          add(b.isDated() || (a.isInterval() && !b.isInterval()) ? swapped : call, operator);
      case SUBTRACT ->
          b.isDated() || (a.isTimestamp() && !b.isInterval()) || (a.isDated() && b.is(Kind.STRING))
              ? difference(call)
              : add(call, operator);
      case MULTIPLY -> scale(a.isInterval() ? call : swapped, operator);
      case DIVIDE -> scale(call, operator);
      case DIV -> {
        if (Coercion.wider(a, b) == null || a.isDated() || b.isDated()) {
          throw call.mismatch();
        }
        Kernel quotient = operator.checked(call.arg(0), call.arg(1), Type.BIGINT);
        yield call.strict(
            Type.BIGINT,
            Arithmetic.rejectingZero(quotient, ArithmeticOperators.DIVISION_BY_ZERO),
            call.arg(0),
            call.arg(1));
      }
      default -> throw call.mismatch();
    };
  }

  /** Adds or subtracts the second operand, an interval or a number of days. */
  private static Expr add(Call call, Arithmetic operator) {
    Type a = call.type(0);
    Type b = call.type(1);
    if (a.isInterval() || (a.is(Kind.VOID) && b.isInterval())) {
      Type type = Coercion.wider(a, b);
      if (type == null) {
        throw call.mismatch();
      }
      return call.strict(
          type,
          operator.checked(call.arg(0), call.arg(1), type),
          call.cast(call.arg(0), type),
          call.cast(call.arg(1), type));
    }
    if (!b.isInterval()) {
      if (b.is(Kind.VOID)) {
        Type type = a.isTimestamp() ? a : operator == Arithmetic.ADD ? Type.TIMESTAMP : Type.DAYS;
        // Never a value, but the date may still fail.
        return call.strict(type, (_, out, i) -> out.setNull(i), call.arg(0), call.arg(1));
      } else if (!a.is(Kind.DATE) || b.is(Kind.STRING)) {
        throw call.mismatch();
      }
      return call.invoke(
          operator == Arithmetic.ADD ? "date_add" : "date_sub", call.arg(0), call.arg(1));
    }
    Expr amount = operator == Arithmetic.ADD ? call.arg(1) : call.invoke("UNARY-", call.arg(1));
    if (a.is(Kind.DATE) && b.equals(Type.DAYS)) {
      return call.invoke("date_add", call.arg(0), call.cast(amount, Type.INT));
    } else if (a.is(Kind.DATE) && b.is(Kind.YEAR_MONTH)) {
      return call.invoke(
          "add_months", call.arg(0), call.cast(call.cast(amount, Type.YEAR_MONTH), Type.INT));
    } else if (!a.isDated() && !(a.is(Kind.STRING) && b.is(Kind.DAY_TIME))) {
      throw call.mismatch();
    }
    Expr start = call.arg(0, Type.TIMESTAMP, Type.TIMESTAMP_NTZ);
    Zone zone = call.session().zoneOf(start.type());
    Kernel.PerRow exact =
        (in, out, i) ->
            out.longs[i] =
                b.is(Kind.YEAR_MONTH)
                    ? plusMonths(zone, in[0].longs[i], in[1].longs[i])
                    : plusDayTime(zone, in[0].longs[i], in[1].longs[i]);
    Lanewise lanes =
        b.is(Kind.YEAR_MONTH)
            ? Lanewise.integers(zone::plusMonths)
            : Lanewise.integers(Lanewise::sum).by(Instruction.ADD);
    Expr sum =
        call.strict(start.type(), zone.isFixed() ? lanes.orElse(exact) : exact, start, amount);
    return a.is(Kind.STRING) ? call.cast(sum, a) : sum;
  }

  private static long plusMonths(Zone zone, long instant, long months) {
    return Times.micros(zone.at(instant).plusMonths(months).toInstant());
  }

  /** Whole days move the calendar, and the rest moves the instant. */
  private static long plusDayTime(Zone zone, long instant, long interval) {
    return Times.micros(
        zone.at(instant)
            .plusDays(interval / Times.DAY)
            .plus(interval % Times.DAY, ChronoUnit.MICROS)
            .toInstant());
  }

  private static Expr difference(Call call) {
    boolean mixed =
        call.type(0).isTimestamp()
            && call.type(1).isTimestamp()
            && !call.type(0).equals(call.type(1));
    Type type = mixed ? Type.TIMESTAMP_NTZ : Coercion.wider(call.type(0), call.type(1));
    if (type == null || !type.isDated()) {
      throw call.mismatch();
    }
    Expr end = call.cast(call.arg(0), type);
    Expr start = call.cast(call.arg(1), type);
    if (type.is(Kind.DATE)) {
      return call.strict(
          Type.DAYS,
          Lanewise.integers((a, b) -> Lanewise.product(a - b, Times.DAY))
              .orElse(
                  (in, out, i) ->
                      out.longs[i] =
                          Math.multiplyExact(in[0].longs[i] - in[1].longs[i], Times.DAY)),
          end,
          start);
    }
    return call.strict(
        Type.DAY_TIME,
        Arithmetic.SUBTRACT.checked(end, start, Type.DAY_TIME),
        call.cast(end, Type.TIMESTAMP_NTZ),
        call.cast(start, Type.TIMESTAMP_NTZ));
  }

  /** Multiplies or divides an interval by a number, rounding half up. */
  private static Expr scale(Call call, Arithmetic operator) {
    if (!call.type(0).isInterval()) {
      throw call.mismatch();
    }
    Type type = call.type(0).is(Kind.YEAR_MONTH) ? Type.YEAR_MONTH : Type.DAY_TIME;
    boolean divide = operator == Arithmetic.DIVIDE;
    return call.strict(
        type,
        (in, out, i) -> {
          boolean floating = in[1].type.isFloating();
          if (divide && (floating ? in[1].doubles[i] == 0 : in[1].longs[i] == 0)) {
            throw new RowFailure(ArithmeticOperators.DIVISION_BY_ZERO);
          }
          BigDecimal result;
          if (floating) {
            double size = (double) in[0].longs[i];
            double scaled = divide ? size / in[1].doubles[i] : size * in[1].doubles[i];
            if (!Double.isFinite(scaled)) {
              throw new RowFailure(scaled + " is out of range for " + type);
            }
            result = new BigDecimal(scaled);
          } else {
            BigDecimal size = in[0].decimal(i);
            result =
                divide
                    ? size.divide(in[1].decimal(i), 0, RoundingMode.HALF_UP)
                    : size.multiply(in[1].decimal(i));
          }
          out.longs[i] = NumberCasts.toWhole(result, RoundingMode.HALF_UP, type);
        },
        call.arg(0),
        call.number(1));
  }
}
