package dev.sluice.spark.internal.plan;

import dev.sluice.spark.internal.batch.KernelRun;
import dev.sluice.spark.internal.batch.Shipment;
import java.io.Serial;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs a segment in the kernel: on its child's batches if it has any, and else on its rows. */
public final class SluiceKernelExec extends SieveExec {
  @Serial private static final long serialVersionUID = 1;

  @SuppressWarnings("serial") // Scala's lists are serialisable.
  private final Seq<Attribute> tested;

  /** Spark copies a node by calling this with its product's elements. */
  public SluiceKernelExec(Segment segment, Seq<Attribute> tested, SparkPlan child) {
    super(segment, child);
    this.tested = tested;
  }

  @Override
  Object detail() {
    return tested;
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new SluiceKernelExec(segment, tested, children.head());
  }

  @Override
  public boolean supportsColumnar() {
    return child.supportsColumnar();
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return run(child.executeColumnar(), KernelRun::filterBatches);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return run(child.execute(), KernelRun::filterRows);
  }

  private interface Way<T> extends BiFunction<KernelRun, Iterator<T>, Iterator<T>>, Serializable {}

  private <T> RDD<T> run(RDD<T> input, Way<T> way) {
    // The tasks get these, and not the plan.
    List<ExprId> columns = Scala.list(child.output()).stream().map(Attribute::exprId).toList();
    List<Integer> ordinals =
        Scala.list(tested).stream().map(column -> columns.indexOf(column.exprId())).toList();
    Broadcast<Shipment> kernel = Objects.requireNonNull(segment.kernel());
    int first = segment.first();
    int count = segment.expressions().size();
    return segment.counting(
        input,
        (items, outcomes) ->
            way.apply(new KernelRun(kernel.value(), first, count, ordinals, outcomes), items));
  }
}
