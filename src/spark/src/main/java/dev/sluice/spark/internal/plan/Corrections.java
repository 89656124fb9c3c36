package dev.sluice.spark.internal.plan;

import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.Decimal;
import scala.Option;
import scala.PartialFunction;

/** Rewrites expressions for which Spark would give TRUE or FALSE where SQL says NULL. */
public final class Corrections {
  private Corrections() {}

  /**
   * Spark settles the comparison of an integer with a literal beyond BIGINT without a look at the
   * integer, which may be NULL. A cast hides the literal from that rule.
   */
  public static Expression beforeAnalysis(Expression parsed) {
    return parsed.transformUp(
        PartialFunction.fromFunction(
            (Expression part) ->
                switch (part) {
                  case Literal number when isBeyondBigint(number) ->
                      new Cast(number, number.dataType(), Option.empty());
                  case SubqueryExpression subquery ->
                      subquery.withNewPlan(
                          subquery
                              .plan()
                              .transformUp(PartialFunction.fromFunction(Corrections::ofNode)));
                  default -> part;
                }));
  }

  private static LogicalPlan ofNode(LogicalPlan node) {
    return node.mapExpressions(Corrections::beforeAnalysis);
  }

  private static boolean isBeyondBigint(Literal literal) {
    return literal.value() instanceof Decimal number
        && number.toJavaBigDecimal().abs().compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0;
  }

  /** Spark makes {@code IN (SELECT …)} a join, which says FALSE for NULL. */
  public static Expression afterAnalysis(Expression expression) {
    Expression rewritten = expression.mapChildren(Corrections::afterAnalysis);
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
