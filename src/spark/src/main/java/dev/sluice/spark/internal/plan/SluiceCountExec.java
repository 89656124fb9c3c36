package dev.sluice.spark.internal.plan;

import java.io.Serial;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Counts a segment that Spark runs. Its child is Spark's own filter, whose generated code hands the
 * {@link Outcome} of each row to a counter. This node sees whether the partition is read to its
 * end.
 */
public final class SluiceCountExec extends SieveExec {
  @Serial private static final long serialVersionUID = 1;

  private final Counter counter;

  /** Spark copies a node by calling this with its product's elements. */
  public SluiceCountExec(Segment segment, Counter counter, SparkPlan child) {
    super(segment, child);
    this.counter = counter;
  }

  /** Filters an input, and projects it in the same generated code, so that a row is built once. */
  static SparkPlan over(
      Segment segment, Attribute outcome, Seq<NamedExpression> output, SparkPlan input) {
    Counter counter = new Counter();
    Expression keeps =
        new Invoke(
            new Literal(counter, new ObjectType(Counter.class)),
            "keeps",
            DataTypes.BooleanType,
            Scala.seq(List.of(outcome)),
            Scala.seq(List.of()),
            /* propagateNull= */ false,
            /* returnNullable= */ false,
            /* isDeterministic= */ false);
    return new SluiceCountExec(
        segment, counter, new ProjectExec(output, new FilterExec(keeps, input)));
  }

  @Override
  Object detail() {
    return counter;
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new SluiceCountExec(segment, counter, children.head());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return segment.counting(child.execute(), counter::during);
  }

  /** Each task has a copy of its own, which the filter and this node share. */
  public static final class Counter implements Serializable {
    @Serial private static final long serialVersionUID = 1;

    private long[] outcomes = {};

    /** Counts a row, and tells whether it passed every step. */
    public boolean keeps(int outcome) {
      outcomes[outcome]++;
      return outcome == outcomes.length - 1;
    }

    /** A task may read two partitions by turns, so each claims the counter for every row. */
    private Iterator<InternalRow> during(Iterator<InternalRow> rows, long[] ofPartition) {
      return new Iterator<>() {
        @Override
        public boolean hasNext() {
          outcomes = ofPartition;
          return rows.hasNext();
        }

        @Override
        public InternalRow next() {
          outcomes = ofPartition;
          return rows.next();
        }
      };
    }

    @Override
    public String toString() {
      return "counter";
    }
  }
}
