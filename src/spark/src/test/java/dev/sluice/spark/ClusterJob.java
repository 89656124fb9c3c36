package dev.sluice.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import dev.sluice.Filter;
import dev.sluice.KeySet;
import dev.sluice.Step;
import dev.sluice.sql.SparkSql;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.roaringbitmap.RoaringBitmap;

/** A user's program for spark-submit, one of whose executors dies after it has filtered rows. */
public final class ClusterJob {
  private ClusterJob() {}

  static Filter filter(String lengthTest) {
    int[] ids = IntStream.range(0, 100_000).filter(id -> id % 3 != 0).toArray();
    return Filter.of(
        Step.where("n < 90"),
        Step.keys("id", KeySet.of(RoaringBitmap.bitmapOf(ids))),
        SparkSql.step("upper(s) != 'CLOSED' OR try_cast(digits AS INT) > 8"),
        SparkSql.step(lengthTest),
        Step.where("digits > 0"));
  }

  /** Takes a Parquet folder to read, and a folder for its findings. */
  public static void main(String[] args) throws IOException {
    SparkSession spark = SparkSession.builder().getOrCreate();
    SparkFiltered result =
        SparkFilter.apply(spark.read().parquet(args[0]), filter("bit_length(s) > 8"));

    LongAccumulator naiveCount = spark.sparkContext().longAccumulator();
    File death = new File(args[1], "died");
    UDF1<Integer, Integer> fatal =
        id -> {
          // Once, in an executor whose filtered rows die with it.
          if (Boolean.getBoolean("has.filtered") && death.createNewFile()) {
            Runtime.getRuntime().halt(1);
          }
          return id;
        };
    UDF1<Integer, Integer> noted =
        id -> {
          System.setProperty("has.filtered", "true");
          naiveCount.add(1);
          return id;
        };
    List<Row> rows =
        result
            .rows()
            .select(
                udf(noted, DataTypes.IntegerType).asNondeterministic().apply(col("id")).as("id"))
            .repartition(4)
            .select(udf(fatal, DataTypes.IntegerType).asNondeterministic().apply(col("id")))
            .collectAsList();

    Files.write(
        Path.of(args[1], "findings"),
        List.of(
            rows.stream().map(row -> row.getInt(0)).sorted().toList().toString(),
            String.valueOf(naiveCount.value()),
            result.waterfallIfCounted().orElseThrow().toJson()));
    spark.stop();
  }
}
