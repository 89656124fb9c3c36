package dev.sluice;

import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.predicate.ColumnResolver;
import dev.sluice.internal.predicate.Logic;
import dev.sluice.internal.predicate.Predicate;
import dev.sluice.internal.predicate.PredicateCompiler;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A step planned for one schema.
 *
 * @param columns the indices of the columns that it reads, in the order of their first mention
 * @param error why the step is skipped, if it is
 */
record BoundStep(
    String expression,
    Condition condition,
    List<Integer> columns,
    Predicate predicate,
    OnMiss onMiss,
    @Nullable String error) {

  static BoundStep of(int index, Step step, ColumnNames names, Consumer<String> notes) {
    String expression = step.expression();
    try {
      Condition planned =
          Steps.plan(
              step, names, note -> notes.accept(Spelling.step(index, expression) + " " + note));
      ColumnResolver resolver = new ColumnResolver(names);
      Condition condition = resolver.resolve(planned);
      Predicate predicate = new PredicateCompiler(names, KeySet::keys).compile(condition);
      return new BoundStep(
          expression, condition, resolver.columns(), predicate, Steps.onMiss(step), null);
    } catch (InvalidStepException invalid) {
      if (step instanceof Steps.Lenient && invalid.isSkippable()) {
        return new BoundStep(
            expression,
            Condition.Constant.TRUE,
            List.of(),
            Logic.TRUE,
            OnMiss.DROP,
            invalid.reason());
      }
      throw invalid.inStep(index, expression);
    }
  }
}
