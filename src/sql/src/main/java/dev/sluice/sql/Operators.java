package dev.sluice.sql;

import dev.sluice.sql.Expr.Constant;
import dev.sluice.sql.Type.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** The logical, arithmetic and bit operators. */
final class Operators {
  private Operators() {}

  static void define(Functions f) {
    f.operator("AND", call -> Branches.junction(call, false, truths(call)));
    f.operator("OR", call -> Branches.junction(call, true, truths(call)));
    f.operator("NOT", Operators::not);
    f.operator("CASE", Operators::cases);
    f.operator("IS NULL", Operators::isNull);
    f.operator("IS UNKNOWN", call -> call.invoke("IS NULL", call.arg(0)));
    f.operator("IS TRUE", call -> call.invoke("<=>", call.arg(0), Constant.of(true)));
    f.operator("IS FALSE", call -> call.invoke("<=>", call.arg(0), Constant.of(false)));

    f.operator("+", Arithmetic.ADD::bind);
    f.operator("-", Arithmetic.SUBTRACT::bind);
    f.operator("*", Arithmetic.MULTIPLY::bind);
    f.operator("/", Arithmetic.DIVIDE::bind);
    f.operator("%", Arithmetic.REMAINDER::bind);
    f.operator("DIV", Arithmetic.DIV::bind);
    f.operator("||", call -> Functions.bind(call.named("concat")));
    f.operator("UNARY-", call -> withSign(call, false));
    f.operator("UNARY+", call -> call.computed(signed(call)));

    f.operator("&", call -> bitwise(call, (a, b) -> a & b));
    f.operator("|", call -> bitwise(call, (a, b) -> a | b));
    f.operator("^", call -> bitwise(call, (a, b) -> a ^ b));
    f.operator("UNARY~", call -> call.invoke("^", whole(call), Constant.of(Type.TINYINT, -1)));
    f.operator("<<", call -> Functions.bind(call.named("shiftleft")));
    f.operator(">>", call -> Functions.bind(call.named("shiftright")));
    f.operator(">>>", call -> Functions.bind(call.named("shiftrightunsigned")));
  }

  private static List<Expr> truths(Call call) {
    // Text is read as a boolean only where it meets one.
    if (call.args().stream().limit(2).noneMatch(term -> term.type().is(Kind.BOOLEAN))
        && call.args().stream().limit(2).anyMatch(term -> term.type().is(Kind.STRING))) {
      throw call.mismatch();
    }
    return IntStream.range(0, call.count()).mapToObj(i -> call.arg(i, Type.BOOLEAN)).toList();
  }

  private static Expr not(Call call) {
    return call.strict(
        Type.BOOLEAN,
        (in, out) -> {
          for (int i = 0; i < out.count; i++) {
            out.longs[i] = in[0].longs[i] ^ 1;
          }
        },
        call.arg(0, Type.BOOLEAN));
  }

  private static Expr isNull(Call call) {
    return call.seeingNulls(
        Type.BOOLEAN, (in, out, i) -> out.setBoolean(i, !in[0].has(i)), call.args());
  }

  private static Expr cases(Call call) {
    List<Expr> results = new ArrayList<>();
    for (int i = 1; i < call.count(); i += 2) {
      results.add(call.arg(i));
    }
    results.add(call.args().getLast());
    List<Expr> unified = call.unified(results);
    List<Expr> parts = new ArrayList<>();
    for (int i = 0; i + 1 < call.count(); i += 2) {
      if (!call.type(i).is(Kind.BOOLEAN)) {
        throw call.invalid("a condition must be BOOLEAN, but this is " + call.type(i));
      }
      parts.add(call.arg(i));
      parts.add(unified.get(i / 2));
    }
    parts.add(unified.getLast());
    return Branches.cases(call, parts);
  }

  private static Expr signed(Call call) {
    return call.type(0).isInterval() ? call.arg(0) : call.number(0);
  }

  /** Negates a number or interval, or takes its absolute value. */
  static Expr withSign(Call call, boolean absolute) {
    Expr operand = signed(call);
    Type type = operand.type();
    if (type.isFloating()) {
      return call.strict(
          type,
          (in, out, i) ->
              out.doubles[i] = absolute ? Math.abs(in[0].doubles[i]) : -in[0].doubles[i],
          operand);
    }
    Kernel checked =
        Kernel.perRow(
            (in, out, i) -> {
              BigDecimal value = in[0].decimal(i);
              if (absolute && value.signum() >= 0) {
                out.copy(i, in[0], i);
              } else if (type.is(Kind.DECIMAL)) {
                out.setDecimal(i, value.negate(Decimals.SCALA_DIGITS));
              } else {
                out.longs[i] = type.checked(Math.negateExact(in[0].longs[i]));
              }
            });
    return call.strict(
        type,
        (in, out) -> {
          if (Decimals.magnitudeBits(in[0], out.count) >= type.bits() - 1) {
            checked.apply(in, out);
            return;
          }
          long[] values = in[0].longs;
          for (int i = 0; i < out.count; i++) {
            out.longs[i] = absolute ? Math.abs(values[i]) : -values[i];
          }
        },
        operand);
  }

  static Expr whole(Call call) {
    if (!call.type(0).isIntegral() && !call.type(0).is(Kind.VOID)) {
      throw call.wrongType(0, "a whole number");
    }
    return call.type(0).isIntegral() ? call.arg(0) : call.arg(0, Type.INT);
  }

  private static Expr bitwise(Call call, LongBinaryOperator operator) {
    Type common = Coercion.wider(call.type(0), call.type(1));
    Type type = Type.VOID.equals(common) ? Type.INT : common;
    if (type == null || !type.isIntegral()) {
      throw call.mismatch();
    }
    return call.strict(
        type,
        (in, out, i) -> out.longs[i] = operator.applyAsLong(in[0].longs[i], in[1].longs[i]),
        call.cast(call.arg(0), type),
        call.cast(call.arg(1), type));
  }
}
