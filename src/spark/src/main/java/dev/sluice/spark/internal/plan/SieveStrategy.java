package dev.sluice.spark.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Teaches a session to plan a {@link Sieve}. */
final class SieveStrategy extends SparkStrategy {
  private static final SieveStrategy INSTANCE = new SieveStrategy();

  private SieveStrategy() {}

  /**
   * The session of a stream's batch is a copy of the default one, and its rows are often joined or
   * merged with that one's, which then plans the query.
   */
  static void addTo(SparkSession session) {
    teach(session);
    var usual = SparkSession.getDefaultSession();
    if (usual.isDefined()) {
      teach(usual.get());
    }
  }

  private static synchronized void teach(SparkSession session) {
    ExperimentalMethods hooks = session.experimental();
    List<SparkStrategy> strategies = new ArrayList<>(Scala.list(hooks.extraStrategies()));
    if (!strategies.contains(INSTANCE)) {
      strategies.add(INSTANCE);
      hooks.extraStrategies_$eq(Scala.seq(strategies));
    }
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return Scala.seq(
        switch (plan) {
          case Project project
              when project.child() instanceof Sieve sieve && sieve.segment.kernel() == null ->
              List.of(inSpark(sieve, project.projectList()));
          case Sieve sieve when sieve.segment.kernel() == null ->
              List.of(inSpark(sieve, Scala.seq(Scala.list(sieve.output()))));
          case Sieve sieve -> List.of(inKernel(sieve));
          default -> List.<SparkPlan>of();
        });
  }

  private SparkPlan inSpark(Sieve sieve, Seq<NamedExpression> output) {
    return SluiceCountExec.over(sieve.segment, sieve.tested.head(), output, planLater(sieve.child));
  }

  private static SparkPlan inKernel(Sieve sieve) {
    SparkPlan child = SparkSession.active().sessionState().planner().plan(sieve.child).next();
    List<Attribute> tested = Scala.list(sieve.tested);
    return hasBatches(child, tested)
        ? onBatches(sieve.segment, tested, child)
        : new SluiceKernelExec(sieve.segment, sieve.tested, child);
  }

  /** Whether some columns of a plan come straight from columnar batches. */
  static boolean hasBatches(SparkPlan plan, List<Attribute> columns) {
    if (plan instanceof ProjectExec project) {
      List<Attribute> sources = sources(project, columns);
      return sources != null && hasBatches(project.child(), sources);
    }
    return plan.supportsColumnar();
  }

  /** A projection turns batches into rows, so the kernel goes beneath it. */
  private static SparkPlan onBatches(Segment segment, List<Attribute> tested, SparkPlan plan) {
    if (plan instanceof ProjectExec project) {
      List<Attribute> sources = Objects.requireNonNull(sources(project, tested));
      return new ProjectExec(project.projectList(), onBatches(segment, sources, project.child()));
    }
    return new SluiceKernelExec(segment, Scala.seq(tested), plan);
  }

  /** What a projection's child calls some columns, or null if they cannot be tested there. */
  private static @Nullable List<Attribute> sources(ProjectExec project, List<Attribute> columns) {
    List<NamedExpression> items = Scala.list(project.projectList());
    List<Attribute> sources = new ArrayList<>();
    for (Attribute column : columns) {
      items.stream()
          .filter(item -> item.exprId().equals(column.exprId()))
          .findFirst()
          .map(item -> item instanceof Alias alias ? alias.child() : (Expression) item)
          .filter(Attribute.class::isInstance)
          .ifPresent(source -> sources.add((Attribute) source));
    }
    boolean repeatable = items.stream().allMatch(item -> ((Expression) item).deterministic());
    return repeatable && sources.size() == columns.size() ? sources : null;
  }
}
