package dev.sluice.spark;

import dev.sluice.Waterfall;
import dev.sluice.spark.internal.plan.FilterPlan;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** A filtered Dataset, and the counts that evaluating it leaves behind. It is thread-safe. */
public final class SparkFiltered {
  private final FilterPlan plan;
  private volatile @Nullable Waterfall countedApart;

  SparkFiltered(FilterPlan plan) {
    this.plan = plan;
  }

  /** The rows that pass every step, with the input's schema. Like any Dataset, it is lazy. */
  public Dataset<Row> rows() {
    return plan.rows();
  }

  /**
   * The counts of the latest action that read all of {@link #rows()}, if there was one. An action
   * that stops early, such as {@code show} or {@code take}, leaves none.
   */
  public Optional<Waterfall> waterfallIfCounted() {
    return plan.waterfall().or(() -> Optional.ofNullable(countedApart));
  }

  /**
   * The counts of the whole input. If no action has {@linkplain #waterfallIfCounted() left them},
   * this runs a job that reads only the tested columns.
   */
  public Waterfall waterfall() {
    return waterfallIfCounted()
        .orElseGet(
            () -> {
              Waterfall counted = plan.count();
              countedApart = counted;
              return counted;
            });
  }
}
