package dev.sluice.spark.internal.plan;

import dev.sluice.Step;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** A step, and the engine that it is given to. */
sealed interface PlannedStep {
  /** The step's text in the waterfall. */
  String expression();

  /** Why a lenient step is skipped, if it is. */
  @Nullable String error();

  /** The kernel runs it, on these columns of the input. */
  record InKernel(Step step, List<Integer> columns, @Nullable String error) implements PlannedStep {
    @Override
    public String expression() {
      return step.expression();
    }
  }

  /** Spark evaluates it. */
  record InSpark(String expression, Expression condition, @Nullable String error)
      implements PlannedStep {}
}
