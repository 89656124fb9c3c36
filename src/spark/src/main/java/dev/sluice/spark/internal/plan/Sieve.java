package dev.sluice.spark.internal.plan;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A segment in a logical plan. Spark's optimizer prunes columns through a node that it does not
 * know, but moves no filter or limit across it, so the steps see exactly the rows of their input.
 */
public final class Sieve extends LogicalPlan {
  final Segment segment;

  /** The columns that the kernel tests, or the one that holds Spark's {@link Outcome}. */
  final Seq<Attribute> tested;

  final LogicalPlan child;

  /** Spark copies a node by calling this with its product's elements. */
  public Sieve(Segment segment, Seq<Attribute> tested, LogicalPlan child) {
    this.segment = segment;
    this.tested = tested;
    this.child = child;
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new Sieve(segment, tested, children.head());
  }

  @Override
  public int productArity() {
    return 3;
  }

  @Override
  public Object productElement(int index) {
    return List.of(segment, tested, child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof Sieve;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Sieve sieve && Scala.sameParts(this, sieve);
  }

  @Override
  public int hashCode() {
    return segment.hashCode();
  }
}
