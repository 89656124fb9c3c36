package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.config.Onboarding;
import dev.sluice.pipeline.run.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rules that only Spark can evaluate. */
class SparkSqlRulesTest extends PipelineTestBase {
  private static final String SILVER_RULES =
      "  silver_data_quality_expectations_json_dev: rules.yaml\n";

  private boolean embedded;

  @BeforeEach
  void files() throws IOException {
    write("flows.yaml", BRONZE + DDL + SILVER);
    write("schema.ddl", "id INT, n STRING");
    write("in/a.csv", "id,n\n1,x\n2,7\n3,\n4,9\n");
  }

  @Override
  List<Outcome> run(Plan plan, RunOptions options) throws IOException {
    var engines = new BothEngines(this);
    return engines.run(plan, options, embedded ? null : engines.spark());
  }

  private void silver(String select, String where) throws IOException {
    write(
        "silver.yaml",
        "{target_table: clean, select_exp: [%s], where_clause: [%s]}".formatted(select, where));
  }

  /** The same condition, in words that Sluice's SQL lacks. */
  private static String lambda(String condition) {
    return "'exists(array(1), one -> " + condition + ")'";
  }

  @Test
  void theEmbeddedEngineNamesTheWayOut() throws IOException {
    silver("id", lambda("id > 2"));
    embedded = true;
    assertThat(faults()).singleElement().asString().contains("--master");
    embedded = false;
    succeed();
    assertThat(rows("db.clean")).containsExactly("3", "4");
  }

  @Test
  void sparkCountsAndRoutesRandomRowsAsTheKernelDoes() throws IOException {
    write("schema.ddl", "id INT, a INT, b INT");
    write(
        "flows.yaml",
        BRONZE
            + DDL
            + SILVER
            + SILVER_RULES
            + "  silver_quarantine_table: bad\n  silver_partition_columns: a\n");
    silver(
        "id, a + 1 AS a, a * 2 AS twice, twice + b AS sum, 'CAST(b AS STRING)'",
        "a > 2, b != 3, id % 7 != 0");
    write(
        "rules.yaml",
        "{expect: {warn: b < 5}, expect_or_drop: {d1: sum > 9, d2: a != 5}, expect_or_fail: {f: id >= 0},"
            + " expect_or_quarantine: {q1: b = 1, q2: 'nullif(b, 9) > 7'}}");
    Random random = new Random(3);
    for (int file = 0; file < 3; file++) {
      StringBuilder csv = new StringBuilder("id,a,b\n");
      for (int id = 0; id < 20_000; id++) {
        csv.append(
            "%d,%d,%s\n"
                .formatted(
                    id, random.nextInt(10), random.nextInt(8) == 0 ? "" : random.nextInt(10)));
      }
      write("in/" + (char) ('a' + file) + ".csv", csv.toString());
    }
    Plan plan = Onboarding.plan(List.of(folder + "/flows.yaml"), settings(), Storage.local());
    done(
        BothEngines.delegating(this)
            .run(plan, new RunOptions(Storage.local(), ZoneOffset.UTC, 2, false)));
    assertThat(rows("db.bad")).hasSizeGreaterThan(1000);
  }

  @Test
  void aRowThatIsSettledRaisesNoError() throws IOException {
    write("flows.yaml", BRONZE + DDL + SILVER + SILVER_RULES);
    silver("id, int(n) AS n, 18 div (n - 9) AS ratio", lambda("id > 1") + ", n > 0");
    write("rules.yaml", "expect_or_drop: {safe: n != 9}");
    Outcome.Counts counts = succeed().getLast().counts();

    assertThat(rows("db.clean")).containsExactly("2|7|-9");
    assertThat(counts.failures()).containsExactly(1L);
    assertThat(counts.waterfall().filters())
        .extracting(step -> step.afterCount() + "/" + step.nullCount())
        .containsExactly("3/0", "2/1");
  }

  @Test
  void aBadValueOrAFatalRowStopsTheStageAtItsPlace() throws IOException {
    silver("int(n) AS n", lambda("id < 3"));
    Outcome outcome = run().getLast();
    assertThat(outcome.status()).isEqualTo(Outcome.Status.FAILED);
    assertThat(outcome.message()).contains(".parquet, row 1: ", "'x'").doesNotContain("\n");
    assertThat(warehouse().resolve("db/clean")).doesNotExist();

    write("flows.yaml", BRONZE + DDL + RULES);
    write("rules.yaml", "expect_or_fail: {small: " + lambda("id < 6") + "}");
    write("in/b.csv", "id,n\n5,a\n6,b\n7,c\n");
    outcome = run().getFirst();
    assertThat(outcome.status()).isEqualTo(Outcome.Status.EXPECTATION_FAILED);
    assertThat(outcome.message())
        .contains("b.csv, line 3: the row fails the expect_or_fail rule small");
    assertThat(table("db.raw").version()).isZero();
  }

  @Test
  void aNewQuarantineTableCatchesUpAlone() throws IOException {
    write("rules.yaml", "expect_or_drop: {odd: " + lambda("id % 2 = 1") + "}");
    write("flows.yaml", BRONZE + DDL + RULES.lines().findFirst().orElseThrow());
    succeed();
    write("flows.yaml", BRONZE + DDL + RULES);
    write("in/b.csv", "id,n\n5,a\n6,b\n");
    succeed();
    assertThat(rows("db.raw")).extracting(row -> row.charAt(0)).containsExactly('1', '3', '5');
    assertThat(rows("db.bad")).extracting(row -> row.charAt(0)).containsExactly('2', '4', '6');
  }

  @Test
  void aGeneratorMakesRowsThatAreCountedAndAppended() throws IOException {
    silver("id, 'posexplode(sequence(id, 3, 1)) AS (pos, k)'", "k > id, n IS NOT NULL");
    Files.delete(folder.resolve("in/a.csv"));
    write("in/b.csv", "id,n\n1,a\n");
    assertThat(succeed().getLast().counts().waterfall().initialCount()).isEqualTo(3);
    write("in/c.csv", "id,n\n2,b\n");
    assertThat(succeed().getLast().commits()).noneMatch(Outcome.Commit::replaced);
    assertThat(rows("db.clean")).containsExactly("1|1|2", "1|2|3", "2|1|3");
  }

  @Test
  void aWindowOrAnAggregateSeesTheWholeSourceAfterEachChange() throws IOException {
    silver("id, 'row_number() OVER (PARTITION BY id % 2 ORDER BY id DESC) AS rank'", "rank = 1");
    succeed();
    assertThat(rows("db.clean")).containsExactly("3|1", "4|1");
    assertThat(succeed().getLast().commits()).isEmpty();
    write("in/b.csv", "id,n\n5,a\n");
    succeed();
    assertThat(rows("db.clean")).containsExactly("4|1", "5|1");

    silver("count(*) AS rows, sum(id) AS total", "total > 0");
    succeed();
    assertThat(rows("db.clean")).containsExactly("5|15");

    silver("max(int(n)) AS most", "");
    assertThat(run().getLast().message()).contains("cannot be cast").doesNotContain("\n");
  }

  @Test
  void aSubqueryIsAskedAgainByEachRun() throws IOException {
    SharedSpark.session().range(3).createOrReplaceGlobalTempView("wanted");
    silver("id * 1 AS k", "'EXISTS (SELECT 1 FROM global_temp.wanted w WHERE w.id = k)'");
    succeed();
    assertThat(rows("db.clean")).containsExactly("1", "2");
    SharedSpark.session().range(4).createOrReplaceGlobalTempView("wanted");
    succeed();
    assertThat(rows("db.clean")).containsExactly("1", "2", "3");
  }

  @Test
  void aSubqueryMeetsNoSettledRowAndKeepsItsNulls() throws IOException {
    for (String clause :
        List.of(
            "k IN (SELECT id FROM range(8))",
            "k NOT IN (SELECT id FROM range(8, 10))",
            "(SELECT max(r.id) FROM range(10) r WHERE r.id = k) < 8")) {
      silver("id, int(n) AS k", "id > 1, '" + clause + "'");
      assertThat(succeed().getLast().counts().waterfall().filters())
          .extracting(step -> step.afterCount() + "/" + step.nullCount())
          .as(clause)
          .containsExactly("3/0", "1/1");
      assertThat(rows("db.clean")).containsExactly("2|7");
    }
  }

  @Test
  void aNullIsNotBelowANumberBeyondBigint() throws IOException {
    silver(
        "id, 'nullif(id, 1) < 99999999999999999999 AS low'",
        lambda("id < 4") + ", 'nullif(id, 2) > -99999999999999999999'");
    succeed();
    assertThat(rows("db.clean")).containsExactly("1|null", "3|true");
  }

  @Test
  void aRowKnowsItsFile() throws IOException {
    write("flows.yaml", BRONZE + DDL + RULES + SILVER);
    write("in/b.csv", "id,n\n5,a\n");
    write("rules.yaml", "expect_or_drop: {late: \"input_file_name() LIKE '%/in/b.csv'\"}");
    silver("input_file_name() AS file", "");
    succeed();
    assertThat(rows("db.raw")).containsExactly("5|a|null");
    assertThat(rows("db.clean")).map(Path::of).singleElement().matches(Files::isRegularFile);
  }

  @Test
  void aRandomValueIsTheSameInTheConditionAndTheTable() throws IOException {
    write("in/b.csv", "id,n\n" + "1,a\n".repeat(200));
    silver("rand() AS r, r < 0.5 AS low", "r < 0.5");
    succeed();
    assertThat(rows("db.clean"))
        .hasSizeBetween(40, 160)
        .allMatch(
            row -> row.endsWith("true") && Double.parseDouble(row.replace("|true", "")) < 0.5);
  }

  @Test
  void timesAreInTheZoneOfTheRun() throws IOException {
    silver("hour(timestamp_seconds(0)) AS h, null AS nothing", lambda("id = 1"));
    Plan plan = Onboarding.plan(List.of(folder + "/flows.yaml"), settings(), Storage.local());
    done(run(plan, new RunOptions(Storage.local(), ZoneId.of("Asia/Tokyo"), 1, false)));
    assertThat(rows("db.clean")).containsExactly("9|null");
  }

  @Test
  void whatSparkRefusesTooIsAFaultBeforeAnythingIsWritten() throws IOException {
    silver("id", lambda("idd > 1") + ", id > 1 oops, id, sum(id) > 1, 'id >'");
    assertThat(faults())
        .hasSize(5)
        .allMatch(fault -> fault.contains("where_clause") && !fault.contains("\n"))
        .first()
        .asString()
        .contains("idd");
    silver("id, parse_json(n) AS v, nope(id)", "");
    assertThat(faults())
        .satisfiesExactly(
            fault -> assertThat(fault).contains("VARIANT"),
            fault -> assertThat(fault).contains("'nope(id)'"));
    assertThat(warehouse()).doesNotExist();
  }
}
