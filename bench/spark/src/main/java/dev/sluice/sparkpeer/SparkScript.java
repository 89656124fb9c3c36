package dev.sluice.sparkpeer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** The main class of a {@link SparkProcess}. */
public final class SparkScript {
  private SparkScript() {}

  /** Takes the number of threads. */
  public static void main(String[] args) throws IOException {
    SparkSession spark =
        SparkSession.builder()
            .master("local[" + args[0] + "]")
            .config("spark.log.level", "ERROR")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            // The defaults suit a cluster, and would spread a small log over 50 or 200 tasks.
            .config("spark.sql.shuffle.partitions", args[0])
            .config("spark.databricks.delta.snapshotPartitions", 1)
            .getOrCreate();
    try {
      List<String> results = new ArrayList<>();
      for (String statement : Files.readAllLines(Path.of(SparkProcess.SCRIPT))) {
        spark.sql(statement).collectAsList().forEach(row -> results.add(row.mkString("|")));
      }
      Files.write(Path.of(SparkProcess.RESULTS), results);
      Files.writeString(Path.of(SparkProcess.VERSION), spark.version());
    } finally {
      spark.stop();
    }
  }
}
