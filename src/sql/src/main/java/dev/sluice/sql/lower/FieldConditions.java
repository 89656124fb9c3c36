package dev.sluice.sql.lower;

import dev.sluice.Condition;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.ExpressionTest;
import dev.sluice.internal.expression.Part;
import dev.sluice.internal.expression.Program;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.predicate.FieldTest;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lowers a test of one text field of a struct as if that field were a column. */
final class FieldConditions {
  private FieldConditions() {}

  /** Null if the test reads anything else, or fails where the field is NULL. */
  static @Nullable Condition lower(Expr test, Function<Expr, Condition> lowering) {
    if (test.soleColumn() < 0) {
      return null;
    }
    Expr.Input field = test.firstInput();
    List<Integer> path =
        field.path().stream()
            .filter(Part.Member.class::isInstance)
            .map(part -> ((Part.Member) part).index())
            .toList();
    if (!field.type().is(Type.Kind.STRING) || path.isEmpty() || path.size() < field.path().size()) {
      return null;
    }
    Expr onNull = replace(test, field, Expr.Constant.nullOf(Type.STRING), new IdentityHashMap<>());
    Slots answer = onNull.soleColumn() == Expr.NO_COLUMN ? Program.valueOf(onNull) : null;
    if (answer == null || answer.failed(0)) {
      return null;
    }
    Expr column = new Expr.Input(Type.STRING, 0, List.of());
    Condition ofField = lowering.apply(replace(test, field, column, new IdentityHashMap<>()));
    return Condition.computed(
        new FieldTest(new ExpressionTest(test), path, ofField, Lowering.truth(answer)));
  }

  /** A part that stands in several places stays one, so that it is computed once. */
  private static Expr replace(
      Expr expression, Expr.Input field, Expr other, IdentityHashMap<Expr, Expr> done) {
    if (!(expression instanceof Expr.Apply apply)) {
      return expression.equals(field) ? other : expression;
    }
    Expr result = done.get(apply);
    if (result == null) {
      List<Expr> arguments = new ArrayList<>();
      for (Expr argument : apply.arguments()) {
        arguments.add(replace(argument, field, other, done));
      }
      result = apply.with(arguments);
      done.put(apply, result);
    }
    return result;
  }
}
