package dev.sluice.spark;

import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.spark.internal.plan.FilterPlan;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Runs a {@link Filter} on a Spark Dataset.
 *
 * {@snippet :
 * SparkFiltered adults = SparkFilter.apply(people, Filter.where("age > 18", "status = active"));
 * adults.rows().write().parquet("adults");
 * Waterfall waterfall = adults.waterfall();
 * }
 */
public final class SparkFilter {
  private SparkFilter() {}

  /**
   * Checks the steps and adds them to the input's plan. No row is read until an action needs it.
   *
   * @throws InvalidStepException if a step cannot run on the input, or would clear or stop
   * @throws IllegalArgumentException if the input is a stream, or belongs to Spark Connect
   */
  public static SparkFiltered apply(Dataset<Row> input, Filter filter) {
    if (!(input instanceof org.apache.spark.sql.classic.Dataset<Row> classic)) {
      throw new IllegalArgumentException(
          "Sluice runs in Spark's driver, so it cannot filter a Dataset of Spark Connect");
    }
    if (input.isStreaming()) {
      throw new IllegalArgumentException(
          "a stream has no final counts; filter each of its batches, in foreachBatch");
    }
    return new SparkFiltered(FilterPlan.of(classic, filter));
  }
}
