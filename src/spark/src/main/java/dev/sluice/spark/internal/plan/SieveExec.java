package dev.sluice.spark.internal.plan;

import java.io.Serial;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** A segment in a physical plan. It keeps its child's columns, partitions and order. */
public abstract class SieveExec extends SparkPlan {
  @Serial private static final long serialVersionUID = 1;

  final Segment segment;
  final SparkPlan child;

  SieveExec(Segment segment, SparkPlan child) {
    this.segment = segment;
    this.child = child;
  }

  /** What the constructor takes between the segment and the child. */
  abstract Object detail();

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child.outputOrdering();
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public int productArity() {
    return 3;
  }

  @Override
  public Object productElement(int index) {
    return List.of(segment, detail(), child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof SieveExec;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof SieveExec sieve && Scala.sameParts(this, sieve);
  }

  @Override
  public final int hashCode() {
    return segment.hashCode();
  }
}
