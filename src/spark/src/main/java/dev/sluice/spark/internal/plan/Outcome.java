package dev.sluice.spark.internal.plan;

import dev.sluice.spark.internal.batch.Outcomes;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Which of some conditions is the first that a row fails, as one of the {@link Outcomes}. Each is
 * evaluated at most once. As all are branches, Spark computes no part of one ahead of its turn.
 */
public final class Outcome extends Expression implements ConditionalExpression, Serializable {
  @Serial private static final long serialVersionUID = 1;

  @SuppressWarnings("serial") // Scala's lists are serialisable.
  private final Seq<Expression> conditions;

  /** Spark copies a node by calling this with its product's elements. */
  public Outcome(Seq<Expression> conditions) {
    this.conditions = conditions;
  }

  @Override
  public Object eval(InternalRow row) {
    for (int step = 0; step < conditions.size(); step++) {
      Object result = conditions.apply(step).eval(row);
      if (!Boolean.TRUE.equals(result)) {
        return result == null ? Outcomes.nullAt(step) : Outcomes.falseAt(step);
      }
    }
    return Outcomes.kept(conditions.size());
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String outcome = result.value().code();
    StringBuilder code = new StringBuilder();
    code.append("int " + outcome + " = " + Outcomes.kept(conditions.size()) + ";\ndo {\n");
    for (int step = 0; step < conditions.size(); step++) {
      ExprCode test = conditions.apply(step).genCode(context);
      code.append(test.code())
          .append(leaveIf(test.isNull().code(), outcome, Outcomes.nullAt(step)))
          .append(leaveIf("!" + test.value().code(), outcome, Outcomes.falseAt(step)));
    }
    code.append("} while (false);");
    return new ExprCode(
        new CodeBlock(Scala.seq(List.of(code.toString())), Scala.seq(List.of())),
        JavaCode.literal("false", DataTypes.BooleanType),
        result.value());
  }

  private static String leaveIf(String test, String variable, int outcome) {
    return "\nif (" + test + ") { " + variable + " = " + outcome + "; break; }\n";
  }

  @Override
  public DataType dataType() {
    return DataTypes.IntegerType;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public Seq<Expression> alwaysEvaluatedInputs() {
    return Scala.seq(List.of());
  }

  @Override
  public ConditionalExpression withNewAlwaysEvaluatedInputs(Seq<Expression> none) {
    return this;
  }

  @Override
  public Seq<Seq<Expression>> branchGroups() {
    return Scala.seq(List.of());
  }

  @Override
  public Seq<Expression> children() {
    return conditions;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new Outcome(children);
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return conditions;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof Outcome;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Outcome outcome && conditions.equals(outcome.conditions);
  }

  @Override
  public int hashCode() {
    return conditions.hashCode();
  }
}
