package dev.sluice.sparkbench;

import dev.sluice.sparkpeer.ArrowSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.types.StructType;

/** The table that is filtered, in each form of input. */
final class Orders {
  private static final int STORED_ROWS = 4_000_000;

  /** The stored rows are read several times, so that a job's start counts for little. */
  private static final int PARQUET_REPEATS = 2;

  private static final int ARROW_REPEATS = 4;

  /** The default of Spark's own Arrow exchange. */
  private static final int BATCH_ROWS = 10_000;

  private static final Map<Integer, List<VectorSchemaRoot>> BATCHES = new ConcurrentHashMap<>();

  private Orders() {}

  static Dataset<Row> read(SparkSession spark, Path data, String form) {
    String folder = stored(spark, data.resolve("spark-orders"));
    String[] repeated = Collections.nCopies(PARQUET_REPEATS, folder).toArray(String[]::new);
    return switch (form) {
      case "arrow" -> inArrow(spark.read().parquet(folder));
      case "parquet" -> spark.read().parquet(repeated);
      // Behind a filter of Spark's own, the scan gives rows.
      case "rows" -> spark.read().parquet(repeated).where("id % 100 != 0");
      default -> throw new IllegalArgumentException("no input is called " + form);
    };
  }

  private static String stored(SparkSession spark, Path folder) {
    if (!Files.exists(folder.resolve("_SUCCESS"))) {
      spark
          .range(0, STORED_ROWS, 1, 2)
          .selectExpr(
              "id",
              "if(rand(1) < 0.02, NULL, int(rand(2) * 100)) AS age",
              "rand(3) AS score",
              "date_add(DATE '2024-01-01', int(rand(4) * 366)) AS day",
              "CAST(rand(5) * 1000 AS DECIMAL(12, 2)) AS amount",
              "int(rand(6) * 5000000) AS customer",
              "elt(1 + int(rand(7) * 4), 'active', 'pending', 'closed', 'on hold') AS status",
              "elt(1 + int(rand(8) * 4), 'North', 'East', 'South', 'West') AS region",
              "concat('u', bigint(rand(9) * 1e10), '@example.com') AS email")
          .write()
          .mode("overwrite")
          .parquet(folder.toString());
    }
    return folder.toString();
  }

  /** The tasks run in this JVM, and leave their rows in its memory. */
  private static Dataset<Row> inArrow(Dataset<Row> table) {
    StructType schema = table.schema();
    table
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .foreachPartition(
            rows -> {
              List<VectorSchemaRoot> batches = new ArrayList<>();
              while (rows.hasNext()) {
                ArrowWriter writer = ArrowWriter.create(schema, "UTC", true, false);
                for (int i = 0; i < BATCH_ROWS && rows.hasNext(); i++) {
                  writer.write(rows.next());
                }
                writer.finish();
                batches.add(writer.root());
              }
              BATCHES.put(TaskContext.getPartitionId(), batches);
            });
    List<List<VectorSchemaRoot>> partitions = new ArrayList<>();
    for (int i = 0; i < ARROW_REPEATS; i++) {
      BATCHES.values().stream().filter(batches -> !batches.isEmpty()).forEach(partitions::add);
    }
    return ArrowSource.read(table.sparkSession(), partitions);
  }
}
