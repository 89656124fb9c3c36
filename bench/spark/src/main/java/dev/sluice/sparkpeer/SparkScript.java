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
        LocalSpark.local(Integer.parseInt(args[0]))
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            // The default suits a cluster, and would spread a small log over 50 tasks.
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
