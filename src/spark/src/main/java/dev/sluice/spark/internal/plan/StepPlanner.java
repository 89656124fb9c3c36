package dev.sluice.spark.internal.plan;

import dev.sluice.BoundFilter;
import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.KeySet;
import dev.sluice.KeyStep;
import dev.sluice.OnMiss;
import dev.sluice.Step;
import dev.sluice.spark.internal.batch.ArrowSchemas;
import dev.sluice.spark.internal.plan.PlannedStep.InKernel;
import dev.sluice.spark.internal.plan.PlannedStep.InSpark;
import dev.sluice.sql.SqlPlanner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Gives each step to an engine. The kernel takes the steps for as long as their columns arrive in
 * batches. Making batches of rows costs more than the kernel saves, so from then on Spark takes
 * every step that it can evaluate with the same meaning.
 */
final class StepPlanner {
  private final List<Attribute> columns;
  private final Schema schema;
  private final SparkPlan physical;
  private final SqlInSpark spark;
  private final JavaSparkContext context;
  private final Map<KeySet, IntegerKeys> shipped = new HashMap<>();
  private final Instant now = Instant.now();
  private final List<PlannedStep> planned = new ArrayList<>();
  private boolean batched = true;

  private StepPlanner(Dataset<Row> input) {
    columns = Scala.list(input.logicalPlan().output());
    schema = ArrowSchemas.of(input.schema());
    physical = input.queryExecution().sparkPlan();
    context = JavaSparkContext.fromSparkContext(input.sparkSession().sparkContext());
    spark = new SqlInSpark(input.sparkSession(), input.logicalPlan());
  }

  static List<PlannedStep> plan(Dataset<Row> input, Filter filter) {
    StepPlanner planner = new StepPlanner(input);
    filter.steps().forEach(planner::add);
    return planner.planned;
  }

  private void add(Step step) {
    PlannedStep next;
    try {
      next = plan(step.strict());
    } catch (InvalidStepException invalid) {
      String error = skip(step, invalid);
      next =
          batched && SieveStrategy.hasBatches(physical, List.of())
              ? new InKernel(passing(step), List.of(), error)
              : new InSpark(step.expression(), Translation.TRUE, error);
    }
    batched &= next instanceof InKernel;
    planned.add(next);
  }

  private PlannedStep plan(Step step) {
    if (step instanceof KeyStep keys && keys.onMiss() != OnMiss.DROP) {
      throw InvalidStepException.badColumn(
          "a key step cannot "
              + keys.onMiss().name().toLowerCase(Locale.ROOT)
              + " on Spark, whose partitions run in no order; use drop",
          -1);
    }
    if (step.planner().orElse(null) instanceof SqlPlanner sql) {
      return planSql(Step.of(step.expression(), sql.stoppedAt(now)), sql);
    }
    BoundFilter bound = Filter.of(step).bind(schema);
    return takesBatches(bound)
        ? inKernel(step, bound)
        : translated(bound).map(test -> inSpark(step, test)).orElseGet(() -> inKernel(step, bound));
  }

  private PlannedStep planSql(Step step, SqlPlanner sql) {
    BoundFilter bound;
    try {
      bound = Filter.of(step).bind(schema);
    } catch (InvalidStepException ours) {
      try {
        return inSpark(step, spark.resolve(sql));
      } catch (InvalidStepException theirs) {
        throw ours.reason().contains("without Spark") ? theirs : ours;
      }
    }
    if (!read(bound).stream().allMatch(ArrowSchemas::keepsMeaning)) {
      return inSpark(step, spark.resolve(sql));
    }
    return takesBatches(bound)
        ? inKernel(step, bound)
        : translated(bound)
            .or(() -> asWritten(sql))
            .map(test -> inSpark(step, test))
            .orElseGet(() -> inKernel(step, bound));
  }

  private boolean takesBatches(BoundFilter bound) {
    List<Attribute> read = read(bound);
    batched &=
        SieveStrategy.hasBatches(physical, read)
            && read.stream().allMatch(column -> ArrowSchemas.fits(column.dataType()));
    return batched;
  }

  private List<Attribute> read(BoundFilter bound) {
    return bound.columns().stream().map(columns::get).toList();
  }

  private Optional<Expression> translated(BoundFilter bound) {
    return Translation.of(
        bound.conditions().getFirst(),
        columns,
        schema,
        keys -> shipped.computeIfAbsent(keys, _ -> new IntegerKeys(keys, context)));
  }

  private Optional<Expression> asWritten(SqlPlanner sql) {
    try {
      return Optional.of(spark.resolve(sql));
    } catch (InvalidStepException e) {
      // Sluice takes a little more than Spark does, such as one of the columns a and A.
      return Optional.empty();
    }
  }

  private static PlannedStep inSpark(Step step, Expression condition) {
    return new InSpark(step.expression(), condition, null);
  }

  private PlannedStep inKernel(Step step, BoundFilter bound) {
    for (Attribute column : read(bound)) {
      if (!ArrowSchemas.fits(column.dataType())) {
        throw InvalidStepException.badColumn(
            "column '"
                + column.name()
                + "' is of type "
                + column.dataType().sql()
                + ", which only null tests and SQL steps can read",
            -1);
      }
    }
    return new InKernel(step, bound.columns(), null);
  }

  private static Step passing(Step step) {
    return Step.of(step.expression(), Condition.Constant.TRUE);
  }

  /** Lets the kernel throw the error with the step's number, or skip the step and say why. */
  private String skip(Step step, InvalidStepException invalid) {
    Step failing =
        Step.of(
            step.expression(),
            _ -> {
              throw invalid;
            });
    List<Step> steps = new ArrayList<>(Collections.nCopies(planned.size(), passing(step)));
    steps.add(step.equals(step.strict()) ? failing : failing.lenient());
    var _ = Filter.of(steps).bind(schema);
    return invalid.reason();
  }
}
