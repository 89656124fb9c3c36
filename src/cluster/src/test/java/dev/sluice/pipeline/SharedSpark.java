package dev.sluice.pipeline;

import dev.sluice.sparkpeer.LocalSpark;
import org.apache.spark.sql.SparkSession;

/** One session for all tests that need no executors of their own, with Delta as an oracle. */
final class SharedSpark {
  private SharedSpark() {}

  static SparkSession session() {
    return LocalSpark.local(2)
        .config("spark.log.level", "OFF")
        .config("spark.databricks.delta.snapshotPartitions", 1)
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .getOrCreate();
  }
}
