package dev.sluice.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.KeySet;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.Step;
import dev.sluice.sql.SparkSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** Whatever the input's form, and whichever engine a step goes to, the embedded result stands. */
class AgreementTest extends OnSpark {
  private static final String WHERE =
      """
      flag = true; flag > false; tiny >= -128; tiny > 127; tiny < 1e30; tiny in [7, 300, 1.99]
      small != 300; n > 1.5; n <= 1.5; n = 1.5; n not in [0, 2]; n is null; n contains 1
      big = 9007199254740993; big < 9007199254740993; big > -1e30; big not in [7, 1e30]
      f = 0.1; f > 0; f >= 0; f < 16777217; f != 0; f = NaN; f in [0, 0.1]; f > 1e300; f <= 1e300
      d > 0.5; d >= -0.0; d < 0; d != NaN; d not in [0, NaN]; d <= 0.1; d > NaN
      price > 19.989; price = 7; price < 100000; price in [19.99, 1e9]; total <= -0.0001; total != 1.5
      wide > 1234567890123456789012345.678909; wide = -1
      s = active; s != ''; s > é; s < 😀; s in [active, 😀]; s contains ctiv; s is not null
      note contains xxx; note >= note 1; digits > 8; digits = 7; digits = 007
      digits > $8; digits != 2024-03-31; digits not in [true, 5%, 09:30]
      day < 2024-03-01; day in [2024-02-29, 1969-12-31]; at <= 2024-03-31; at = 2024-03-31
      at in [2024-03-31, 1969-12-31]; at > 2024-03-31T23:30:00; at contains 23:; clock > 2024-03-31T02:29
      wait > PT1S; term < P1Y2M; tags is null; tags contains b; place contains Oslo; extra is not null""";

  private static final String SQL =
      """
      d > 0.5; f = double('NaN'); s LIKE 'act%' OR n IN (1, 2); s LIKE '%ed' AND NOT flag; s <=> 'é'
      n != 0 AND 10 / n BETWEEN 1 AND 6; upper(s) = 'ACTIVE'; note RLIKE '^note -?1'; n < small
      price * 2 > total; big < 99999999999999999999 AND abs(n) > 1; year(at) = 2024; hour(at) = 23
      size(tags) > 1; place.zip > 100; extra['k'] = 1; length(bytes) = 1; bytes > X'01'
      try_cast(digits AS INT) > 8; get_json_object(note, '$.a') = '1'; CAST(NULL AS BOOLEAN); 1 = 1; day < current_date
      wait > INTERVAL 1 MINUTE; CASE WHEN flag THEN n > 1 ELSE s = 'closed' END""";

  private static List<Step> steps() {
    List<Step> steps = new ArrayList<>();
    WHERE.lines().flatMap(AgreementTest::items).map(Step::where).forEach(steps::add);
    SQL.lines().flatMap(AgreementTest::items).map(SparkSql::step).forEach(steps::add);
    KeySet numbers = KeySet.of(RoaringBitmap.bitmapOf(0, 7, 10, 50));
    KeySet pairs =
        KeySet.builder().allowDuplicates().add(vectors("s", "day", "note"), null).build();
    Collections.addAll(
        steps,
        Step.keys("n", numbers),
        Step.keys("n", numbers).exclude(),
        Step.keys("n", KeySet.builder().allowDuplicates().add(vectors("digits"), null).build()),
        Step.keys("digits", KeySet.of(RoaringBitmap.bitmapOf(0, 9, 10))).exclude(),
        Step.keys(List.of("s", "day", "note"), pairs),
        Step.column("11", Op.GT, "active"),
        Step.where("n > abc").lenient(),
        SparkSql.step("n = 'abc'").lenient(),
        SparkSql.step("day(at) = 1", ZoneId.of("Asia/Tokyo")),
        Step.of(Condition.compare(Column.named("d"), Op.LT, Literal.of((1L << 53) + 1))),
        Step.of(Condition.in(Column.named("n"), List.of())),
        SparkSql.projection(List.of("n + 1 AS n", "n * 2 AS m"), ZoneId.of("UTC")).where("m > n"));
    return steps;
  }

  private static Stream<String> items(String line) {
    return Stream.of(line.split("; "));
  }

  private static List<FieldVector> vectors(String... names) {
    return Stream.of(names).map(table.firstBatch()::getVector).toList();
  }

  private static Dataset<Row> input(String form) {
    return switch (form) {
      case "parquet" -> parquet;
      case "plain parquet" -> table.asParquet(folder.resolve("plain"), false);
      case "arrow" -> table.asArrow();
      default -> table.asRows();
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "plain parquet", "arrow", "rows"})
  void everyStepAgrees(String form) {
    Dataset<Row> input = input(form);
    Random random = new Random(form.hashCode());
    List<Step> steps = steps();
    Collections.shuffle(steps, random);
    // Steps share a job for as long as enough rows are left to tell a wrong one.
    List<Step> chain = new ArrayList<>();
    for (Step step : steps) {
      chain.add(step);
      // The last step removes no row, but keeps a chain of plain comparisons in the kernel.
      Filter filter =
          Filter.of(
              Stream.concat(chain.stream(), Stream.of(SparkSql.step("abs(id) >= 0"))).toList());
      if (table.embedded(filter).ids().size() < 150 || step.equals(steps.getLast())) {
        assertAgrees(input, filter, filter);
        chain.clear();
      }
    }
  }

  @Test
  void aStructMayRepeatAName() {
    Dataset<Row> input =
        SPARK
            .range(5)
            .selectExpr("int(id) AS id", "named_struct('b', 7L, 'b', 9L, 'a', id) AS r")
            .localCheckpoint();
    assertThat(ids(SparkFilter.apply(input, Filter.of(SparkSql.step("abs(r.a) > 2"))).rows()))
        .containsExactly(3, 4);
  }

  @Test
  void columnsThatFewRowsReachAgree() {
    Filter filter =
        Filter.of(
            SparkSql.step("id % 20 = 3"),
            SparkSql.step("flag OR tiny > 0 OR small > 300 OR big < 0 OR f > 1 OR d < 0"),
            SparkSql.step(
                "price > 10 OR total < 0 OR wide > 0 OR year(day) < 2000 OR hour(at) = 0"),
            SparkSql.step("s = 'é' OR note LIKE 'x%' OR bytes = X'01' OR size(tags) = 2"));
    assertAgrees(parquet, filter, filter);
    assertAgrees(table.asParquet(folder.resolve("sparse"), false), filter, filter);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow", "rows"})
  void keptRowsKeepEveryValue(String form) {
    Filter filter =
        Filter.of(Step.where("n > 1"), Step.keys("n", KeySet.of(RoaringBitmap.bitmapOf(2, 9))));
    Dataset<Row> input = input(form);
    Dataset<Row> rows = SparkFilter.apply(input, filter).rows();
    assertThat(rows.schema()).isEqualTo(input.schema());
    assertThat(rows.toJSON().collectAsList())
        .isNotEmpty()
        .isEqualTo(input.where("n IN (2, 9)").toJSON().collectAsList());
  }

  @Test
  void batchesGoToTheKernelAndRowsToSpark() {
    Filter filter = Filter.where("n > 1", "s = active");
    assertThat(plan(SparkFilter.apply(parquet, filter).rows())).contains("SluiceKernel");
    assertThat(plan(SparkFilter.apply(table.asArrow(), filter).rows())).contains("SluiceKernel");
    Filter keyed =
        Filter.of(Step.where("s = active"), Step.keys("n", KeySet.of(RoaringBitmap.bitmapOf(2))));
    assertThat(plan(SparkFilter.apply(table.asRows(), keyed).rows()))
        .contains("SluiceCount")
        .doesNotContain("SluiceKernel");
  }

  @Test
  void renamedColumnsStayInTheirBatches() {
    for (Dataset<Row> source : List.of(parquet, table.asArrow())) {
      Dataset<Row> input =
          source.select(col("s").as("state"), col("id"), lit(1).as("one"), col("at").as("time"));
      Filter filter = Filter.where("state = active", "time = 2024-03-31", "one = 1");
      assertAgrees(input, filter, Filter.where("s = active", "at = 2024-03-31", "id >= 0"));
      assertThat(plan(SparkFilter.apply(input, filter).rows())).contains("kernel[state", "[one");
    }
  }

  @Test
  void partitionColumnsAndMissingOnesAgree() {
    String path = folder.resolve("partitioned").toString();
    parquet.select("id", "s", "flag", "tiny").write().partitionBy("flag", "tiny").parquet(path);
    Dataset<Row> input =
        SPARK.read().schema("id INT, gone STRING, s STRING, flag BOOLEAN, tiny INT").parquet(path);
    assertAgrees(
        input,
        Filter.where("flag = true", "tiny > 0", "gone is null", "s != active"),
        Filter.where("flag = true", "tiny > 0", "id >= 0", "s != active"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.sql.columnVector.offheap.enabled=true",
        "spark.sql.codegen.wholeStage=false",
        "spark.sql.codegen.factoryMode=NO_CODEGEN",
        "spark.sql.adaptive.enabled=false"
      })
  void noSettingChangesTheResult(String setting) {
    String[] parts = setting.split("=", 2);
    Filter filter = Filter.where("note != ''", "d > 0.05", "s != closed", "digits > 8", "n < 70");
    SPARK.conf().set(parts[0], parts[1]);
    try {
      assertAgrees(parquet, filter, filter);
      assertAgrees(parquet.repartition(3), filter, filter);
    } finally {
      SPARK.conf().unset(parts[0]);
    }
  }

  @Test
  void rowsThatAreHeldBackKeepTheirFilesName() {
    String path = folder.resolve("json").toString();
    SPARK.range(0, 10_000, 1, 7).write().json(path);
    Dataset<Row> input = SPARK.read().schema("id DOUBLE").json(path).coalesce(1);
    Filter filter = Filter.of(Step.keys("id", KeySet.of(RoaringBitmap.bitmapOfRange(5, 9000))));
    String[] named = {"id", "input_file_name()"};
    assertThat(SparkFilter.apply(input, filter).rows().selectExpr(named).collectAsList())
        .isEqualTo(input.where("id BETWEEN 5 AND 8999").selectExpr(named).collectAsList());
  }

  @Test
  void aCachedInputAgrees() {
    Dataset<Row> cached = parquet.select("id", "n", "d").cache();
    Filter filter = Filter.where("n not in [0, 1]", "d < 0.5");
    assertAgrees(cached, filter, filter);
    assertAgrees(cached.select("d", "n", "id").withColumn("one", lit(1)), filter, filter);
    cached.unpersist();
  }

  @Test
  void longFiltersAgree() {
    Filter filter =
        Filter.of(
            Stream.iterate(0, i -> i + 1).limit(90).map(i -> Step.where("n != " + i)).toList());
    assertAgrees(table.asArrow(), filter, filter);
    assertAgrees(table.asRows(), filter, filter);
  }
}
