package dev.sluice.sql.lower;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Bisection;
import dev.sluice.sql.functions.Call;
import java.util.Map;

/**
 * Rewrites a comparison of an ascending function with a constant as one of the function's argument:
 * {@code year(d) = 2024} as a range of dates, or {@code round(x, 1) > 2} as {@code x >= 2.05}. It
 * finds the threshold by bisection with the function itself, so the two agree in every row.
 */
final class Thresholds {
  private static final Map<String, String> MIRRORS =
      Map.of("=", "=", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

  private Thresholds() {}

  /** Takes any comparison, and returns it as it is if it has no threshold. */
  static Expr rewrite(Expr.Apply test, Call call) {
    boolean mirrored = test.arguments().getFirst() instanceof Constant;
    Expr subject = test.arguments().get(mirrored ? 1 : 0);
    Expr operand = subject;
    Expr user = test;
    // The kernel's own tests see through casts that change no value.
    while (ColumnConditions.column(subject) == null && ascends(operand, user)) {
      user = operand;
      operand = operand.arguments().getFirst();
    }
    if (operand.size() == subject.size()
        || !(test.arguments().get(mirrored ? 0 : 1) instanceof Constant constant)
        || !constant.isPresent()) {
      return test;
    }
    String operator = mirrored ? requireNonNull(MIRRORS.get(test.name())) : test.name();
    Bisection search = new Bisection(subject, operand);
    Constant first = search.least(constant.value(), operator.equals("<=") || operator.equals(">"));
    Constant after = operator.equals("=") ? search.least(constant.value(), true) : first;
    if (first == null || after == null) {
      return test;
    }

    Expr from = call.invoke(operator.startsWith("<") ? "<" : ">=", operand, first);
    return operator.equals("=") ? call.invoke("AND", from, call.invoke("<", operand, after)) : from;
  }

  /** A threshold would hide a failure. Only the date of an instant needs no clock time. */
  private static boolean ascends(Expr expression, Expr user) {
    return expression instanceof Expr.Apply apply
        && apply.operation().traits().ascends()
        && (!apply.operation().traits().canFail()
            || (apply.is("CAST") && user.type().is(Type.Kind.DATE)))
        && Bisection.canSearch(apply.arguments().getFirst().type())
        && apply.arguments().stream().skip(1).allMatch(Constant.class::isInstance);
  }
}
