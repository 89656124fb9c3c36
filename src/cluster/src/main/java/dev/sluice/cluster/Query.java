package dev.sluice.cluster;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import dev.sluice.pipeline.Expectation;
import dev.sluice.pipeline.Expectation.Action;
import dev.sluice.pipeline.Rules;
import dev.sluice.pipeline.run.Order;
import dev.sluice.pipeline.run.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.util.ArrowUtils;
import scala.PartialFunction;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A stage's rules as a query that gives the columns of {@link JudgedRows}. It removes no row, so
 * that all are counted where they are written. As in the embedded engine, nothing is computed for a
 * row that an earlier rule has settled, and so nothing can fail there.
 */
final class Query {
  /** What each column of the select list that is put off stands for. */
  private final Map<ExprId, Expression> definitions = new HashMap<>();

  private Dataset<Row> rows;

  private Query(Dataset<Row> source) {
    rows = source;
  }

  /** The rows for a task's one order, given the task's parts. */
  static RDD<InternalRow> plan(SparkDialect dialect, Task task, JavaRDD<Task> parts) {
    Schema schema = task.reading().schema();
    Dataset<Row> trial =
        dialect.frame(parts.flatMap(_ -> Collections.emptyIterator()), schema, task.zone());
    List<Integer> read = Plans.columnsRead(trial, new Query(trial).judge(task));
    Dataset<Row> source =
        dialect.frame(parts.flatMap(part -> RowReader.open(part, read)), schema, task.zone());
    return new Query(source).judge(task).queryExecution().toRdd();
  }

  private Dataset<Row> judge(Task task) {
    Order order = task.orders().getFirst();
    Rules rules = order.stage().rules();
    var select = new SelectList(order.stage().select(task.reading().schema()), rows);
    // A subquery refers to columns in ways that cannot be replaced by their definitions.
    LogicalPlan plan = select.plan();
    rows = Plans.frame(rows.sparkSession(), Plans.hasSubquery(plan) ? plan : putOff(plan));

    List<Column> verdicts = new ArrayList<>();
    Column passed = lit(true);
    for (String clause : rules.where()) {
      passed = add(when(passed, condition(select, clause, passed)));
      verdicts.add(passed);
    }
    Column isWritten = passed;
    for (Expectation rule : rules.expectations()) {
      Column met =
          add(when(passed, coalesce(condition(select, rule.condition(), passed), lit(false))));
      verdicts.add(met);
      if (withholdsRow(rule, task)) {
        isWritten = isWritten.and(met);
      }
    }
    isWritten = add(isWritten);

    List<Column> columns = new ArrayList<>();
    List<Field> stored = RowWriter.schema(order).getFields();
    for (Attribute output : select.outputs()) {
      DataType type = ArrowUtils.fromArrowField(stored.get(columns.size()));
      columns.add(when(isWritten, column(output).cast(type)));
    }
    columns.addAll(verdicts);
    return rows.select(columns.toArray(Column[]::new));
  }

  /** A subquery becomes a join that meets every row, so it is shown NULLs for the settled ones. */
  private Column condition(SelectList select, String sql, Column isLive) {
    Expression condition = select.condition(sql);
    if (!SubqueryExpression.hasSubquery(condition)) {
      return column(condition);
    }
    List<Column> columns = new ArrayList<>(List.of(col("*")));
    select.scope().forEach(own -> columns.add(when(isLive, column(own)).as(own.name())));
    int before = rows.columns().length;
    rows = rows.select(columns.toArray(Column[]::new));
    List<Attribute> all = Plans.output(Plans.of(rows));
    return ExpressionUtils.column(
        select.condition(sql, Plans.project(all.subList(before, all.size()), Plans.of(rows))));
  }

  /** Whether no table gets a row that fails a rule. */
  private static boolean withholdsRow(Expectation rule, Task task) {
    return rule.action() == Action.EXPECT_OR_FAIL
        ? RowWriter.feeds(task, /* isMain= */ true)
        : rule.action() == Action.EXPECT_OR_DROP && !RowWriter.feeds(task, /* isMain= */ false);
  }

  /**
   * A plan without its last projections, whose columns are then computed only where they are used.
   */
  private LogicalPlan putOff(LogicalPlan plan) {
    if (!(plan instanceof Project project)) {
      return plan;
    }
    LogicalPlan base = putOff(project.child());
    for (NamedExpression column : CollectionConverters.asJava(project.projectList())) {
      if (column instanceof Alias alias && alias.deterministic()) {
        definitions.put(alias.exprId(), expand(alias.child()));
      } else if (column instanceof Alias alias) {
        // Each use of rand() must see the same value.
        List<NamedExpression> columns = new ArrayList<>(Plans.output(base));
        columns.add(alias.withNewChild(expand(alias.child())));
        base = Plans.project(columns, base);
      }
    }
    return base;
  }

  private Expression expand(Expression expression) {
    return expression.transformUp(
        PartialFunction.fromFunction(
            (Expression part) ->
                part instanceof Attribute name
                    ? definitions.getOrDefault(name.exprId(), part)
                    : part));
  }

  private Column column(Expression expression) {
    return ExpressionUtils.column(expand(expression));
  }

  /** Computes a value once, for later ones to use. */
  private Column add(Column value) {
    rows = rows.select(col("*"), value.as("verdict"));
    return ExpressionUtils.column(Plans.output(Plans.of(rows)).getLast());
  }
}
