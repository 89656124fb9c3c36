package dev.sluice.sql.functions;

import dev.sluice.Op;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Comparison;
import dev.sluice.internal.function.Membership;
import dev.sluice.sql.types.Coercion;
import java.util.List;

/** The comparison operators, and IN. */
final class ComparisonOperators {

  private ComparisonOperators() {}

  static void define(Functions f) {
    f.operator("=", call -> compare(call, Op.EQ));
    f.operator("<", call -> compare(call, Op.LT));
    f.operator(">", call -> compare(call, Op.GT));
    f.operator("<=", call -> compare(call, Op.LE));
    f.operator(">=", call -> compare(call, Op.GE));
    f.operator("==", call -> Functions.bind(call.named("=")));
    f.operator("!>", call -> Functions.bind(call.named("<=")));
    f.operator("!<", call -> Functions.bind(call.named(">=")));
    f.operator("!=", call -> call.invoke("NOT", Functions.bind(call.named("="))));
    f.operator("<>", call -> Functions.bind(call.named("!=")));
    f.operator("<=>", call -> call.node(Type.BOOLEAN, Comparison.NOT_DISTINCT, comparable(call)));
    f.operator("IS DISTINCT", call -> call.invoke("NOT", Functions.bind(call.named("<=>"))));
    f.operator("BETWEEN", ComparisonOperators::between);
    f.operator("IN", ComparisonOperators::in);
  }

  private static Expr between(Call call) {
    if (call.count() != 3) {
      throw call.invalid("BETWEEN needs a value and two bounds");
    }
    return call.invoke(
        "AND",
        call.invoke(">=", call.arg(0), call.arg(1)),
        call.invoke("<=", call.arg(0), call.arg(2)));
  }

  private static Expr compare(Call call, Op op) {
    return call.strict(
        Type.BOOLEAN,
        new Comparison(op, Comparison.NaN.GREATEST),
        comparable(call).toArray(Expr[]::new));
  }

  private static List<Expr> comparable(Call call) {
    List<Expr> operands = call.operands();
    Type a = operands.getFirst().type();
    Type b = operands.getLast().type();
    Type common = a.isAtomic() ? Coercion.wider(a, b) : Coercion.tightest(a, b);
    if (common == null && !a.hasShapeOf(b)) {
      throw call.invalid(call.type(0) + " cannot be compared with " + call.type(1));
    }
    call.requireOrdered(a);
    call.requireOrdered(b);
    return operands.stream()
        .map(
            operand ->
                common == null || isStoredAs(operand, common)
                    ? operand
                    : call.cast(operand, common))
        .toList();
  }

  /** Whether casting a computed value to a wider type would only copy it. */
  private static boolean isStoredAs(Expr operand, Type wider) {
    Type type = operand.type();
    return !(operand instanceof Constant)
        && type.isNumeric()
        && type.storage() == wider.storage()
        && type.lane() == wider.lane()
        && type.scale() == wider.scale();
  }

  private static Expr in(Call call) {
    boolean sameShape = call.args().stream().allMatch(item -> item.type().hasShapeOf(call.type(0)));
    List<Expr> operands = sameShape ? call.args() : call.unified(call.args());
    Expr subject = operands.getFirst();
    List<Expr> items = operands.subList(1, operands.size());
    call.requireOrdered(subject.type());
    if (items.isEmpty()) {
      // Only a star that leaves out every field gives no values.
      return call.ignoring(subject, Constant.of(false));
    }
    if (!items.stream().allMatch(item -> item instanceof Constant c && !c.value().failed(0))) {
      return call.invoke(
          "OR", items.stream().map(item -> call.invoke("=", subject, item)).toArray(Expr[]::new));
    }
    Membership membership = new Membership(items.stream().map(Constant.class::cast).toList());
    return call.node(Type.BOOLEAN, membership.operation(), List.of(subject));
  }
}
