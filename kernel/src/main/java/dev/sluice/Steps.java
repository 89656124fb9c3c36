package dev.sluice;

import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.syntax.ColumnPlanner;
import dev.sluice.internal.syntax.WherePlanner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The kinds of step that have no options of their own, and how every kind becomes a condition. */
final class Steps {
  private Steps() {}

  record Where(String expression) implements Step {}

  record OnColumn(String column, Op op, @Nullable String value) implements Step {
    @Override
    public String expression() {
      return column + " " + op.symbol() + (value == null || op.testsNull() ? "" : " " + value);
    }
  }

  record Planned(String expression, Step.Planner plan) implements Step {}

  record Lenient(Step step) implements Step {
    @Override
    public String expression() {
      return step.expression();
    }
  }

  static Condition plan(Step step, ColumnNames columns, Consumer<String> notes) {
    return switch (step) {
      case Where where -> WherePlanner.plan(where.expression(), columns);
      case OnColumn test ->
          ColumnPlanner.plan(test.column(), test.op(), test.value(), columns, notes);
      case Planned planned -> planned.plan().plan(columns.schema());
      case KeyStep keys -> keys.condition();
      case Lenient lenient -> plan(lenient.step(), columns, notes);
    };
  }

  static OnMiss onMiss(Step step) {
    return switch (step) {
      case KeyStep keys -> keys.onMiss();
      case Lenient lenient -> onMiss(lenient.step());
      default -> OnMiss.DROP;
    };
  }
}
