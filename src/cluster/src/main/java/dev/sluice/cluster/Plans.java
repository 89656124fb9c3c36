package dev.sluice.cluster;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.jdk.javaapi.CollectionConverters;

/** Catalyst's plans, from Java. */
final class Plans {
  private Plans() {}

  static LogicalPlan of(Dataset<Row> frame) {
    return frame.queryExecution().analyzed();
  }

  static Dataset<Row> frame(SparkSession spark, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (org.apache.spark.sql.classic.SparkSession) spark, plan);
  }

  static List<Attribute> output(LogicalPlan plan) {
    return CollectionConverters.asJava(plan.output());
  }

  static LogicalPlan project(List<? extends NamedExpression> columns, LogicalPlan child) {
    return new Project(
        CollectionConverters.asScala(List.<NamedExpression>copyOf(columns)).toList(), child);
  }

  static boolean hasSubquery(LogicalPlan plan) {
    return plan.exists(node -> node.expressions().exists(SubqueryExpression::hasSubquery));
  }

  /** The positions of the source's columns that a query on it still reads once it is optimised. */
  static List<Integer> columnsRead(Dataset<Row> source, Dataset<Row> query) {
    LogicalPlan optimised = query.queryExecution().optimizedPlan();
    List<Attribute> columns = output(of(source));
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                optimised.outputSet().contains(columns.get(i))
                    || optimised.exists(node -> node.references().contains(columns.get(i))))
        .boxed()
        .toList();
  }
}
