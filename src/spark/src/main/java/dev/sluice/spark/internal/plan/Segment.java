package dev.sluice.spark.internal.plan;

import dev.sluice.spark.internal.batch.Shipment;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring steps that one engine runs, and that are counted together.
 *
 * @param first the index of the first of them in the filter
 * @param kernel the filter on its way to the executors, or null where Spark runs these steps
 */
record Segment(
    int first, List<String> expressions, @Nullable Broadcast<Shipment> kernel, Counts counts)
    implements Serializable {

  /** Maps each partition, with an array in which to count, and reports that at its end. */
  <T> RDD<T> counting(RDD<T> input, Function2<Iterator<T>, long[], Iterator<T>> steps) {
    Counts.Run run = counts.start(input.getNumPartitions());
    return input
        .toJavaRDD()
        .<T>mapPartitionsWithIndex(
            (partition, items) -> {
              long[] outcomes = counts.newOutcomes();
              return new Ending<>(
                  steps.call(items, outcomes), () -> counts.report(run, partition, outcomes));
            },
            false)
        .rdd();
  }

  @Override
  public String toString() {
    return (kernel == null ? "spark" : "kernel") + expressions;
  }

  private record Ending<T>(Iterator<T> items, Runnable atEnd) implements Iterator<T> {
    @Override
    public boolean hasNext() {
      if (items.hasNext()) {
        return true;
      }
      atEnd.run();
      return false;
    }

    @Override
    public T next() {
      return items.next();
    }
  }
}
