package dev.sluice.spark.internal.plan;

import dev.sluice.Filter;
import dev.sluice.Step;
import dev.sluice.Waterfall;
import dev.sluice.spark.internal.batch.Outcomes;
import dev.sluice.spark.internal.batch.Shipment;
import dev.sluice.spark.internal.plan.PlannedStep.InKernel;
import dev.sluice.spark.internal.plan.PlannedStep.InSpark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** A filter's steps as segments on top of a Dataset's plan, and their counts. */
public final class FilterPlan {
  /** Spark makes one method of a segment, and the JVM does not compile a long one. */
  private static final int MOST_STEPS_IN_SPARK = 24;

  private final Dataset<Row> input;
  private final @Nullable Broadcast<Shipment> kernel;
  private final SparkSession session;
  private final List<Attribute> columns;
  private final List<PlannedStep> steps;
  private final List<Segment> segments = new ArrayList<>();
  private final Dataset<Row> rows;

  private FilterPlan(
      Dataset<Row> input, List<PlannedStep> steps, @Nullable Broadcast<Shipment> kernel) {
    this.input = input;
    this.kernel = kernel;
    this.session = input.sparkSession();
    this.columns = Scala.list(input.logicalPlan().output());
    this.steps = steps;
    LogicalPlan plan = input.logicalPlan();
    int first = 0;
    do {
      int end = endOfSegment(first);
      boolean inKernel = first < end && steps.get(first) instanceof InKernel;
      List<PlannedStep> own = steps.subList(first, end);
      Segment segment = segment(first, own, inKernel);
      plan = inKernel ? inKernel(segment, own, plan) : inSpark(segment, own, plan);
      first = end;
    } while (first < steps.size());
    SieveStrategy.addTo(session);
    rows = Dataset.ofRows(session, plan);
  }

  /** Checks the steps against the input, and plans them. */
  public static FilterPlan of(Dataset<Row> input, Filter filter) {
    List<PlannedStep> steps = StepPlanner.plan(input, filter);
    return new FilterPlan(input, steps, broadcast(input, steps));
  }

  /** Runs a job that counts. It has a plan of its own, as a cache of these rows runs no step. */
  public Waterfall count() {
    FilterPlan fresh = new FilterPlan(input, steps, kernel);
    var _ = fresh.rows.count();
    return fresh
        .waterfall()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "the input changed while it was counted; cache or checkpoint it"));
  }

  /** The filtered Dataset. */
  public Dataset<Row> rows() {
    return rows;
  }

  /** Empty unless every segment has counted all of its input, and they agree. */
  public Optional<Waterfall> waterfall() {
    List<Waterfall.StepCount> lines = new ArrayList<>();
    long initial = 0;
    long left = 0;
    for (Segment segment : segments) {
      long[] outcomes = segment.counts().value().orElse(null);
      if (outcomes == null) {
        return Optional.empty();
      }
      long entered = LongStream.of(outcomes).sum();
      if (segment.first() == 0) {
        initial = entered;
        left = entered;
      } else if (entered != left) {
        return Optional.empty();
      }
      for (int i = 0; i < segment.expressions().size(); i++) {
        PlannedStep step = steps.get(segment.first() + i);
        long nulls = outcomes[Outcomes.nullAt(i)];
        long after = left - outcomes[Outcomes.falseAt(i)] - nulls;
        lines.add(new Waterfall.StepCount(step.expression(), left, after, nulls, step.error()));
        left = after;
      }
    }
    return Optional.of(new Waterfall(initial, lines));
  }

  private static @Nullable Broadcast<Shipment> broadcast(
      Dataset<Row> input, List<PlannedStep> steps) {
    Map<Integer, Step> shipped = new HashMap<>();
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) instanceof InKernel planned) {
        shipped.put(i, planned.step());
      }
    }
    return shipped.isEmpty()
        ? null
        : JavaSparkContext.fromSparkContext(input.sparkSession().sparkContext())
            .broadcast(new Shipment(input.schema(), shipped));
  }

  private int endOfSegment(int first) {
    int end = Math.min(first + 1, steps.size());
    while (end < steps.size() && joins(first, end)) {
      end++;
    }
    return end;
  }

  /** A subquery becomes a join beneath its segment, which only the rows that reach it may enter. */
  private boolean joins(int first, int next) {
    return switch (steps.get(next)) {
      case InKernel _ -> steps.get(first) instanceof InKernel;
      case InSpark step ->
          steps.get(first) instanceof InSpark
              && next - first < MOST_STEPS_IN_SPARK
              && !SubqueryExpression.hasSubquery(step.condition());
    };
  }

  private Segment segment(int first, List<PlannedStep> own, boolean inKernel) {
    Counts counts = new Counts(Outcomes.kept(own.size()) + 1);
    session.sparkContext().register(counts);
    segments.add(
        new Segment(
            first,
            own.stream().map(PlannedStep::expression).toList(),
            inKernel ? kernel : null,
            counts));
    return segments.getLast();
  }

  private LogicalPlan inKernel(Segment segment, List<PlannedStep> own, LogicalPlan child) {
    List<Attribute> tested =
        own.stream()
            .flatMap(step -> ((InKernel) step).columns().stream())
            .distinct()
            .map(columns::get)
            .toList();
    return new Sieve(segment, Scala.seq(tested), child);
  }

  private LogicalPlan inSpark(Segment segment, List<PlannedStep> own, LogicalPlan child) {
    List<Expression> conditions = own.stream().map(step -> ((InSpark) step).condition()).toList();
    Alias outcome =
        new Alias(
            new Outcome(Scala.seq(conditions)),
            "outcome",
            NamedExpression.newExprId(),
            Scala.seq(List.of()),
            Option.empty(),
            Scala.seq(List.of()));
    List<NamedExpression> judged = new ArrayList<>(columns);
    judged.add(outcome);
    LogicalPlan sieve =
        new Sieve(
            segment,
            Scala.seq(List.of(outcome.toAttribute())),
            new Project(Scala.seq(judged), child));
    return new Project(Scala.seq(columns), sieve);
  }
}
