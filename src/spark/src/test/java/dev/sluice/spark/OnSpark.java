package dev.sluice.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.sparkpeer.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** One session for all tests. Its zone and mode are not a SQL step's, which must change nothing. */
abstract class OnSpark {
  static final SparkSession SPARK =
      LocalSpark.on("local[2,2]", 2)
          .config("spark.log.level", "OFF")
          .config("spark.sql.session.timeZone", "America/Los_Angeles")
          .config("spark.sql.ansi.enabled", false)
          .config("spark.sql.codegen.fallback", false)
          .config("spark.sql.datetime.java8API.enabled", true)
          .config("spark.sql.parquet.columnarReaderBatchSize", 600)
          .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
          .config("spark.sql.planChangeValidation", true)
          .getOrCreate();

  @TempDir static Path folder;
  static Table table;
  static Dataset<Row> parquet;

  @BeforeAll
  static void makeTable() {
    table = new Table(SPARK);
    parquet = table.asParquet(folder.resolve("encoded"), true);
  }

  @AfterAll
  static void nothingLeaks() {
    table.close();
    assertThat(ArrowUtils.rootAllocator().getAllocatedMemory()).isZero();
  }

  static List<Integer> ids(Dataset<Row> rows) {
    return rows.select("id").collectAsList().stream().map(row -> row.getInt(0)).sorted().toList();
  }

  static String plan(Dataset<Row> rows) {
    return rows.queryExecution().executedPlan().toString();
  }

  /** One action on Spark gives the rows and counts that the embedded engine gives for a filter. */
  static void assertAgrees(Dataset<Row> input, Filter onSpark, Filter embedded) {
    Table.Expected expected = table.embedded(embedded);
    SparkFiltered result = SparkFilter.apply(input, onSpark);
    List<Integer> ids = ids(result.rows());
    assertThat(result.waterfallIfCounted().orElseThrow())
        .usingRecursiveComparison()
        .ignoringFields(onSpark.equals(embedded) ? "none" : "filters.expression")
        .as("%s", onSpark)
        .isEqualTo(expected.waterfall());
    assertThat(ids).as("%s", onSpark).isEqualTo(expected.ids());
  }
}
