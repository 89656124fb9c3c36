package dev.sluice.spark.internal.plan;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/**
 * Spark makes {@code IN (SELECT …)} a join that says FALSE for NULL, which the counts tell apart.
 */
final class InSubqueries {
  private InSubqueries() {}

  static Expression threeValued(Expression expression) {
    Expression rewritten = expression.mapChildren(InSubqueries::threeValued);
    return rewritten instanceof InSubquery in && in.nullable()
        ? new If(in, Translation.TRUE, new If(isUnknown(in), Translation.NULL, Translation.FALSE))
        : rewritten;
  }

  /** Of a row that has no match, whether it might have had one. */
  private static Expression isUnknown(InSubquery in) {
    LogicalPlan query = in.query().plan();
    if (in.values().size() > 1 || in.query().isCorrelated()) {
      // Spark does heed NULL in NOT IN, at the price of a nested loop.
      return new If(new Not(in), Translation.FALSE, Translation.TRUE);
    }
    return new Or(
        new And(new IsNull(in.values().head()), exists(query)),
        exists(new Filter(new IsNull(query.output().head()), query)));
  }

  private static Expression exists(LogicalPlan query) {
    return new Exists(
        query,
        Scala.seq(List.of()),
        NamedExpression.newExprId(),
        Scala.seq(List.of()),
        Option.empty());
  }
}
