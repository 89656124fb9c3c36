package dev.sluice.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Step;
import dev.sluice.Waterfall;
import dev.sluice.sql.SparkSql;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** However Spark evaluates the rows, a waterfall is right or absent. */
class CountsTest extends OnSpark {
  /** On Parquet the kernel runs the first step, Spark the second, and the kernel the third. */
  private static final Filter FILTER =
      Filter.of(Step.where("n < 90"), SparkSql.step("bit_length(s) > 8"), Step.where("digits > 8"));

  private static SparkFiltered after(Consumer<Dataset<Row>> action) {
    SparkFiltered result = SparkFilter.apply(parquet, FILTER);
    action.accept(result.rows());
    return result;
  }

  private static void assertRight(Waterfall waterfall) {
    Filter same =
        Filter.of(
            FILTER.steps().get(0), SparkSql.step("octet_length(s) > 1"), FILTER.steps().get(2));
    assertThat(waterfall)
        .usingRecursiveComparison()
        .ignoringFields("filters.expression")
        .isEqualTo(table.embedded(same).waterfall());
  }

  private static void assertCountedBy(Consumer<Dataset<Row>> action) {
    assertRight(after(action).waterfallIfCounted().orElseThrow());
  }

  @Test
  void aWriteCountsInItsOwnPass() {
    assertCountedBy(rows -> rows.write().parquet(folder.resolve("written").toString()));
  }

  @Test
  void evaluatingAgainAddsNothing() {
    assertCountedBy(
        rows -> {
          rows.collect();
          rows.collect();
          rows.count();
          rows.take(1);
        });
  }

  @Test
  void aQueryThatReadsTheRowsTwiceAddsNothing() {
    assertCountedBy(rows -> rows.orderBy("note").collect());
    assertCountedBy(rows -> rows.union(rows).coalesce(1).collect());
    assertCountedBy(rows -> rows.select("id", "n").join(rows.select("id", "s"), "id").collect());
  }

  @Test
  void partitionsThatOneTaskReadsByTurnsAreKeptApart() {
    SparkFiltered result = SparkFilter.apply(table.asRows(), Filter.where("n > 50"));
    var ids = result.rows().select("id").javaRDD();
    ids.cartesian(ids).count();
    assertThat(result.waterfallIfCounted())
        .contains(table.embedded(Filter.where("n > 50")).waterfall());
  }

  @Test
  void laterFiltersDoNotMoveAheadOfTheSteps() {
    assertCountedBy(rows -> rows.where("id < 10 AND n > 0").collect());
  }

  @Test
  void cachedRowsKeepTheirCounts() {
    assertCountedBy(
        rows -> {
          rows.cache().take(1);
          rows.count();
          assertThat(plan(rows.select("id"))).contains("InMemoryTableScan");
          rows.unpersist();
        });
  }

  @Test
  void anActionThatStopsEarlyLeavesNoCounts() {
    assertUncountedBy(rows -> {});
    assertUncountedBy(rows -> rows.take(3));
    assertUncountedBy(rows -> rows.limit(5).groupBy("s").count().collect());
    assertUncountedBy(rows -> rows.limit(0).collect());
    assertUncountedBy(rows -> rows.javaRDD().collectPartitions(new int[] {0}));
  }

  private static void assertUncountedBy(Consumer<Dataset<Row>> action) {
    SparkFiltered result = after(action);
    assertThat(result.waterfallIfCounted()).isEmpty();
    assertRight(result.waterfall());
  }

  private static void failOnceAfter(Dataset<Row> rows) {
    UDF1<Integer, Integer> failsOnce =
        id -> {
          if (id % 1000 > 900 && TaskContext.get().attemptNumber() == 0) {
            throw new IllegalStateException("the first attempt fails");
          }
          return id;
        };
    rows.repartition(2, udf(failsOnce, DataTypes.IntegerType).apply(col("id"))).collect();
  }

  @Test
  void aTaskThatFailsAndIsRetriedCountsOnce() {
    assertCountedBy(CountsTest::failOnceAfter);
  }

  @Test
  void rowsCachedByATaskThatThenFailedAreCountedAfresh() {
    SPARK.conf().set("spark.sql.adaptive.enabled", false);
    try {
      SparkFiltered result = after(rows -> failOnceAfter(rows.cache()));
      assertThat(result.waterfallIfCounted()).isEmpty();
      assertRight(result.waterfall());
      result.rows().unpersist();
    } finally {
      SPARK.conf().unset("spark.sql.adaptive.enabled");
    }
  }

  @Test
  void noRowsAndNoStepsAreCountedToo() {
    assertThat(SparkFilter.apply(parquet.limit(0), FILTER).waterfall().initialCount()).isZero();
    assertThat(SparkFilter.apply(parquet, Filter.where()).waterfall().finalCount())
        .isEqualTo(Table.ROWS);
  }

  @Test
  void aFilteredDatasetCanBeFilteredAgain() {
    SparkFiltered first = SparkFilter.apply(table.asArrow(), Filter.where("n > 1"));
    SparkFiltered second = SparkFilter.apply(first.rows(), Filter.where("s = active", "d > 0"));
    assertThat(ids(second.rows()))
        .isEqualTo(table.embedded(Filter.where("n > 1", "s = active", "d > 0")).ids());
    assertThat(first.waterfallIfCounted().orElseThrow().finalCount())
        .isEqualTo(second.waterfall().initialCount());
  }

  private static final class Watched implements Step.Planner {
    private static final long serialVersionUID = 1;
    static final AtomicInteger SENT = new AtomicInteger();

    @Override
    public Condition plan(Schema schema) {
      return Condition.Constant.TRUE;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
      SENT.incrementAndGet();
      out.defaultWriteObject();
    }
  }

  @Test
  void theStepsAreSentOnceForAllTasksAndActions() {
    SparkFiltered result =
        SparkFilter.apply(table.asArrow(), Filter.of(Step.of("all", new Watched())));
    assertThat(result.waterfall().finalCount()).isEqualTo(result.rows().count());
    assertThat(Watched.SENT).hasValue(1);
  }

  @Test
  void onlyTheColumnsInUseAreRead() {
    assertThat(plan(SparkFilter.apply(parquet, FILTER).rows().select("id")))
        .contains("ReadSchema: struct<id:int,n:int,s:string,digits:string>");
  }

  private static final AtomicInteger LIMIT = new AtomicInteger();

  @Test
  void whenTheInputChangesTheCountsAreThoseOfTheLatestWholeAction() {
    UDF1<Long, Boolean> isBelowLimit = id -> id % 50 < LIMIT.get();
    Dataset<Row> input =
        SPARK
            .range(0, 100, 1, 2)
            .toDF()
            .where(udf(isBelowLimit, DataTypes.BooleanType).asNondeterministic().apply(col("id")));
    SparkFiltered result = SparkFilter.apply(input, Filter.where("id >= 0"));
    Dataset<Row> rows = result.rows();
    // A Dataset plans its own actions once, and each count anew.
    Runnable collect = () -> rows.javaRDD().collect();
    for (Runnable action : List.of(collect, rows::count, collect, rows::count, collect)) {
      int limit = LIMIT.addAndGet(3);
      action.run();
      assertThat(result.waterfall().finalCount()).isEqualTo(2L * limit);

      LIMIT.incrementAndGet();
      rows.javaRDD().collectPartitions(new int[] {0});
      assertThat(result.waterfall().finalCount()).isEqualTo(2L * limit);
    }
  }
}
