package dev.sluice.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.KeySet;
import dev.sluice.OnMiss;
import dev.sluice.Step;
import dev.sluice.sql.SparkSql;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.roaringbitmap.RoaringBitmap;
import scala.jdk.javaapi.CollectionConverters;

/** What the embedded engine lacks is left to Spark, and what neither has is refused. */
class AnySqlTest extends OnSpark {
  private static Filter around(Step step) {
    return Filter.of(Step.where("n != 0"), step, Step.where("d < 0.5"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          bit_length(s) > 40                                => octet_length(s) > 5
          exists(tags, t -> t = 'c')                        => array_contains(tags, 'c')
          s COLLATE UTF8_LCASE = 'ACTIVE'                   => lower(s) = 'active'
          parse_json(cast(n AS STRING))::int > 5            => n > 5
          typeof(n) = 'int' AND 10 div n BETWEEN 1 AND 5    => 10 div n BETWEEN 1 AND 5
          typeof(n) = 'int' AND (n = 1 OR 9 / (n - 1) BETWEEN 1 AND 5) => n = 1 OR 9 / (n - 1) BETWEEN 1 AND 5
          small > (SELECT max(id) FROM range(5))            => small > 4
          tiny IN (SELECT id FROM range(8))                 => tiny BETWEEN 0 AND 7
          tiny NOT IN (SELECT id FROM range(8))             => tiny NOT BETWEEN 0 AND 7
          n IN (SELECT * FROM VALUES (1), (NULL))           => n IN (1, NULL)
          (tiny, 1) IN (SELECT 7, 1)                        => tiny = 7
          EXISTS (SELECT 1 FROM range(3) r WHERE r.id = n)  => n BETWEEN 0 AND 2
          typeof(n) = 'int' AND big < 99999999999999999999  => big < 99999999999999999999
          (SELECT big > -1e20BD)                            => big > -1e20BD
          twice(n) > 9                                      => n * 2 > 9
          thrice(n) > 9                                     => n * 3 > 9
          """)
  void sparkEvaluatesItAtItsPlace(String sparkOnly, String same) {
    SPARK.udf().register("twice", (UDF1<Integer, Integer>) n -> 2 * n, DataTypes.IntegerType);
    SPARK.sql("CREATE OR REPLACE TEMPORARY FUNCTION thrice(x INT) RETURNS INT RETURN 3 * x");
    assertAgrees(parquet, around(SparkSql.step(sparkOnly)), around(SparkSql.step(same)));
  }

  @Test
  void aliasesAreSeenFirstAndComputedOnlyForLiveRows() {
    var select = SparkSql.projection(List.of("*", "bit_count(10 div n) AS n", "n + 1 m"), UTC);
    assertAgrees(
        table.asRows(),
        around(select.where("n = 0 AND m < 50")),
        around(SparkSql.step("10 div n = 0 AND n + 1 < 50")));
  }

  private static final ZoneId UTC = ZoneId.of("UTC");

  @Test
  void theStepsZoneAndAnsiModeHold() {
    ZoneId tokyo = ZoneId.of("Asia/Tokyo");
    assertAgrees(
        parquet,
        around(SparkSql.step("to_char(at, 'dd') = '01' AND at > '2024-04-01 08:00'", tokyo)),
        around(SparkSql.step("day(at) = 1 AND at > '2024-04-01 08:00'", tokyo)));
    Dataset<Row> rows =
        SparkFilter.apply(parquet, Filter.of(SparkSql.step("cosh(1 / n) > 1"))).rows();
    assertThatThrownBy(rows::count).hasStackTraceContaining("DIVIDE_BY_ZERO");
  }

  @Test
  void columnsThatArrowCannotDescribeKeepSparksMeaning() {
    Dataset<Row> input =
        parquet.selectExpr("id", "s COLLATE UTF8_LCASE AS s", "parse_json(string(n)) AS v");
    assertAgrees(
        input,
        Filter.of(
            SparkSql.step("s = 'ACTIVE'"), Step.where("v is not null"), Step.where("s = Active")),
        Filter.of(
            SparkSql.step("lower(s) = 'active'"),
            Step.where("n is not null"),
            Step.where("s = Active")));
    assertThatThrownBy(() -> SparkFilter.apply(input, Filter.where("v contains 1")))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageContaining("'v' is of type VARIANT");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          nn > 1                   => did you mean 'n'
          n >                      => ends too soon
          n > 1 s                  => syntax error at 's'
          n = 'abc'                => 'abc' cannot be cast
          n + 1                    => must be BOOLEAN
          no_such(n)               => UNRESOLVED_ROUTINE
          n > sum(n)               => INVALID_WHERE_CONDITION
          "s" IS NULL              => in backticks
          soundex("s") = 'A'       => in backticks
          NULL                     => must be BOOLEAN
          cosh(nn) > 1             => UNRESOLVED_COLUMN
          """)
  void whatSparkRejectsTooIsInvalidAtOnce(String sql, String reason) {
    assertThatThrownBy(() -> SparkFilter.apply(parquet, around(SparkSql.step(sql))))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageStartingWith("step 2 (" + sql + ")")
        .hasMessageContaining(reason);
  }

  @Test
  void aLenientStepIsSkippedOnlyIfSparkLacksItToo() {
    Filter filter =
        Filter.of(SparkSql.step("no_such(n)").lenient(), SparkSql.step("cosh(n) < 2").lenient());
    var steps = SparkFilter.apply(parquet, filter).waterfall().filters();
    assertThat(steps.getFirst().error()).contains("no_such");
    assertThat(steps.getLast().error()).isNull();
    assertThat(steps.getLast().afterCount()).isEqualTo(parquet.where("n IN (0, 1)").count());
    assertThatThrownBy(
            () -> SparkFilter.apply(parquet, Filter.of(SparkSql.step("cosh(nn) < 2").lenient())))
        .isInstanceOf(InvalidStepException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"CLEAR", "STOP"})
  void aStepThatDependsOnOrderIsRefused(OnMiss action) {
    Step keys = Step.keys("n", KeySet.of(RoaringBitmap.bitmapOf(1))).onMiss(action).lenient();
    assertThatThrownBy(() -> SparkFilter.apply(parquet, around(keys)))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageContainingAll("step 2", "use drop");
  }

  @Test
  void aBadCellFailsTheJobAndNamesItsStep() {
    SparkFiltered result = SparkFilter.apply(parquet, around(Step.where("s > 5")));
    assertThatThrownBy(result::waterfall)
        .rootCause()
        .isInstanceOf(DataException.class)
        .hasMessageStartingWith("step 2 (s > 5): ");
    assertThat(result.waterfallIfCounted()).isEmpty();
  }

  @Test
  void rowsOfAnotherSessionJoinThoseOfTheDefaultOneAsInForeachBatch() {
    SPARK
        .experimental()
        .extraStrategies_$eq(CollectionConverters.asScala(List.<SparkStrategy>of()).toList());
    Dataset<Row> batch = SPARK.newSession().range(10).toDF();
    Dataset<Row> kept = SparkFilter.apply(batch, Filter.where("id > 2")).rows();
    assertThat(SPARK.range(5).join(kept, "id").count()).isEqualTo(2);
  }

  @Test
  void aStreamIsRefused() {
    Dataset<Row> stream = SPARK.readStream().format("rate").load();
    assertThatThrownBy(() -> SparkFilter.apply(stream, Filter.where("value > 1")))
        .hasMessageContaining("foreachBatch");
  }
}
