package dev.sluice.sql.functions;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.Arithmetic;
import dev.sluice.internal.function.Branches;
import dev.sluice.internal.simd.Instruction;
import dev.sluice.sql.types.Coercion;
import dev.sluice.sql.types.Decimals;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The logical, arithmetic and bit operators. */
final class Operators {
  private Operators() {}

  static void define(Functions f) {
    f.operator("AND", call -> call.node(Type.BOOLEAN, Branches.AND, truths(call)));
    f.operator("OR", call -> call.node(Type.BOOLEAN, Branches.OR, truths(call)));
    f.operator("NOT", call -> call.strict(Type.BOOLEAN, Branches.NOT, call.arg(0, Type.BOOLEAN)));
    f.operator("CASE", Operators::cases);
    f.operator("IS NULL", call -> call.seeingNulls(Type.BOOLEAN, Branches.IS_NULL, call.args()));
    f.operator("IS UNKNOWN", call -> call.invoke("IS NULL", call.arg(0)));
    f.operator("IS TRUE", call -> call.invoke("<=>", call.arg(0), Constant.of(true)));
    f.operator("IS FALSE", call -> call.invoke("<=>", call.arg(0), Constant.of(false)));

    f.operator("+", c -> ArithmeticOperators.bind(Arithmetic.ADD, c));
    f.operator("-", c -> ArithmeticOperators.bind(Arithmetic.SUBTRACT, c));
    f.operator("*", c -> ArithmeticOperators.bind(Arithmetic.MULTIPLY, c));
    f.operator("/", c -> ArithmeticOperators.bind(Arithmetic.DIVIDE, c));
    f.operator("%", c -> ArithmeticOperators.bind(Arithmetic.REMAINDER, c));
    f.operator("DIV", c -> ArithmeticOperators.bind(Arithmetic.DIV, c));
    f.operator("||", call -> Functions.bind(call.named("concat")));
    f.operator("UNARY-", call -> withSign(call, false));
    f.operator("UNARY+", call -> call.computed(signed(call)));

    f.operator("&", call -> bitwise(call, Lanewise.integers((a, b) -> a & b).by(Instruction.AND)));
    f.operator("|", call -> bitwise(call, Lanewise.integers((a, b) -> a | b).by(Instruction.OR)));
    f.operator("^", call -> bitwise(call, Lanewise.integers((a, b) -> a ^ b).by(Instruction.XOR)));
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
    return call.named("CASE").node(parts.getLast().type(), Branches.CASE, parts);
  }

  private static Expr signed(Call call) {
    return call.type(0).isInterval() ? call.arg(0) : call.number(0);
  }

  /** Negates a number or interval, or takes its absolute value. */
  static Expr withSign(Call call, boolean absolute) {
    Expr operand = signed(call);
    return call.strict(
        operand.type(),
        Arithmetic.withSign(operand.type(), absolute, Decimals.SCALA_DIGITS),
        operand);
  }

  static Expr whole(Call call) {
    if (!call.type(0).isIntegral() && !call.type(0).is(Kind.VOID)) {
      throw call.wrongType(0, "a whole number");
    }
    return call.type(0).isIntegral() ? call.arg(0) : call.arg(0, Type.INT);
  }

  private static Expr bitwise(Call call, Kernel operator) {
    Type common = Coercion.wider(call.type(0), call.type(1));
    Type type = Type.VOID.equals(common) ? Type.INT : common;
    if (type == null || !type.isIntegral()) {
      throw call.mismatch();
    }
    return call.strict(type, operator, call.cast(call.arg(0), type), call.cast(call.arg(1), type));
  }
}
