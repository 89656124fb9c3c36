package dev.sluice.spark.internal.plan;

import dev.sluice.InvalidStepException;
import dev.sluice.sql.SqlPlanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.ConstantFolding;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** Has Spark read a SQL step, in ANSI mode and the step's zone, whatever the session's are. */
final class SqlInSpark {
  private final SparkSession session;
  private final LogicalPlan input;

  SqlInSpark(SparkSession session, LogicalPlan input) {
    this.session = session;
    this.input = input;
  }

  /**
   * The condition, on the input's columns.
   *
   * @throws InvalidStepException if Spark would not take it as a WHERE clause
   */
  Expression resolve(SqlPlanner step) {
    step.checkQuotes(Scala.list(input.output()).stream().map(Attribute::name).toList());
    SQLConf settings = session.sessionState().conf().clone();
    settings.setConfString("spark.sql.ansi.enabled", "true");
    settings.setConfString("spark.sql.ansi.doubleQuotedIdentifiers", "false");
    settings.setConfString("spark.sql.caseSensitive", "false");
    settings.setConfString("spark.sql.session.timeZone", step.zone().getId());
    return session.withActive(() -> SQLConf.withExistingConf(settings, () -> checked(step)));
  }

  private Expression checked(SqlPlanner step) {
    try {
      Expression condition = analyze(step);
      // A constant that fails, as in age = 'abc', makes the step invalid on any engine.
      var _ =
          ConstantFolding.apply(
              ReplaceExpressions.apply(new Filter(condition, new OneRowRelation())));
      return Corrections.afterAnalysis(condition);
    } catch (Exception e) { // Scala throws checked exceptions that it does not declare.
      throw refusal(e);
    }
  }

  private static RuntimeException refusal(Exception cause) {
    if (!(cause instanceof SparkThrowable error)) {
      return cause instanceof RuntimeException other ? other : new IllegalStateException(cause);
    }
    String message = cause instanceof AnalysisException e ? e.message() : cause.getMessage();
    String reason = "Spark says: " + String.valueOf(message).strip().lines().findFirst().orElse("");
    return String.valueOf(error.getCondition()).matches("(UNRESOLVED_COLUMN|AMBIGUOUS).*")
        ? InvalidStepException.badColumn(reason, -1)
        : new InvalidStepException(reason);
  }

  private Expression analyze(SqlPlanner step) throws ParseException {
    Expression parsed = parse(step.condition());
    if (parsed instanceof Alias alias) {
      throw new InvalidStepException("syntax error at '" + alias.name() + "'");
    }
    LogicalPlan plan =
        session
            .sessionState()
            .analyzer()
            .executeAndCheck(
                new Filter(parsed, withAliases(step.select())),
                new QueryPlanningTracker(Option.empty()));
    while (!(plan instanceof Filter filter)) {
      plan = plan.children().head();
    }
    Map<ExprId, Expression> aliases = new HashMap<>();
    for (; plan.children().size() == 1; plan = plan.children().head()) {
      for (Expression item : Scala.list(plan.expressions())) {
        if (plan instanceof Project && item instanceof Alias alias) {
          aliases.put(alias.exprId(), alias.child());
        }
      }
    }
    return inlined(filter.condition(), aliases);
  }

  private Expression parse(String text) throws ParseException {
    return Corrections.beforeAnalysis(session.sessionState().sqlParser().parseExpression(text));
  }

  /** The aliases of a select list, and the columns that they do not hide. */
  private LogicalPlan withAliases(List<String> select) throws ParseException {
    List<NamedExpression> aliases = new ArrayList<>();
    for (String item : select) {
      if (parse(item) instanceof Alias alias) {
        aliases.add(alias);
      }
    }
    List<NamedExpression> visible = new ArrayList<>(aliases);
    for (Attribute column : Scala.list(input.output())) {
      if (aliases.stream().noneMatch(alias -> alias.name().equalsIgnoreCase(column.name()))) {
        visible.add(column);
      }
    }
    return aliases.isEmpty() ? input : new Project(Scala.seq(visible), input);
  }

  /** An alias is computed inside the step, and so only for the rows that reach it. */
  private Expression inlined(Expression expression, Map<ExprId, Expression> aliases) {
    if (!(expression instanceof Attribute column) || input.outputSet().contains(column)) {
      return expression.mapChildren(child -> inlined(child, aliases));
    }
    Expression meaning = aliases.get(column.exprId());
    if (meaning == null) {
      throw InvalidStepException.badColumn(
          "'" + column.name() + "' is not among the input's columns; select it first", -1);
    }
    return inlined(meaning, aliases);
  }
}
