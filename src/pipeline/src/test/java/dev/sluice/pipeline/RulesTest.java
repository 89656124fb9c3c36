package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Waterfall.StepCount;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Outcome.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Transformations, expectations and fan-out. */
class RulesTest extends PipelineTestBase {
  private static String fanOut(String table) {
    return """
        - data_flow_id: %s
          bronze_database_dev: db
          bronze_table: raw
          silver_database_dev: db
          silver_table: %<s
          silver_transformation_json_dev: silver.yaml
        """
        .formatted(table);
  }

  @Test
  void randomRowsGoWhereARowByRowReadingOfTheRulesSendsThem() throws IOException {
    write("schema.ddl", "id INT, a INT, b INT");
    write(
        "flows.yaml",
        BRONZE
            + DDL
            + SILVER
            + "  silver_data_quality_expectations_json_dev: rules.yaml\n"
            + "  silver_quarantine_table: bad\n");
    write(
        "silver.yaml",
        "{target_table: clean, select_exp: [id, a + 1 AS a], where_clause: [a > 2, '', id % 7 != 0]}");
    write(
        "rules.yaml",
        """
        expect: {warn: b < 5}
        expect_all_or_drop: {d1: b > 1, d2: a != 5}
        expect_or_quarantine: {q1: b = 1, q2: b > 7}
        """);
    Random random = new Random(7);
    StringBuilder csv = new StringBuilder("id,a,b\n");
    List<String> clean = new ArrayList<>();
    List<String> bad = new ArrayList<>();
    long[] failures = new long[5];
    for (int id = 0; id < 150_000; id++) {
      int a = random.nextInt(10);
      Integer b = random.nextInt(8) == 0 ? null : random.nextInt(10);
      csv.append(id).append(',').append(a).append(',').append(b == null ? "" : b).append('\n');
      if (a + 1 <= 2 || id % 7 == 0) {
        continue;
      }
      boolean[] fails = {
        b == null || b >= 5,
        b == null || b <= 1,
        a + 1 == 5,
        b != null && b == 1,
        b != null && b > 7
      };
      List<String> errors = new ArrayList<>();
      for (int rule = 0; rule < fails.length; rule++) {
        failures[rule] += fails[rule] ? 1 : 0;
        if (fails[rule] && rule > 0) {
          errors.add('"' + List.of("d1", "d2", "q1", "q2").get(rule - 1) + '"');
        }
      }
      if (!fails[1] && !fails[2]) {
        clean.add(id + "|" + (a + 1));
      }
      if (!errors.isEmpty()) {
        bad.add(id + "|" + (a + 1) + "|[" + String.join(",", errors) + "]");
      }
    }
    write("in/a.csv", csv.toString());

    Outcome.Counts counts = succeed().getLast().counts();

    assertThat(rows("db.clean")).isEqualTo(clean.stream().sorted().toList());
    assertThat(rows("db.bad")).isEqualTo(bad.stream().sorted().toList());
    assertThat(counts.failures().stream().mapToLong(n -> n).toArray()).isEqualTo(failures);
    assertThat(counts.waterfall().initialCount()).isEqualTo(150_000);
    assertThat(counts.waterfall().filters())
        .extracting(StepCount::expression)
        .containsExactly("a > 2", "id % 7 != 0");
  }

  @Test
  void expectOrFailCommitsNothingAndNamesTheFirstRow() throws IOException {
    write("flows.yaml", BRONZE + RULES + SILVER);
    write("silver.yaml", "{target_table: clean}");
    write("rules.yaml", "{expect_or_fail: {has_id: id > 0}, expect_or_drop: {named: name != ''}}");
    write("in/a.csv", "id,name\n1,a\n");
    succeed();
    write("in/b.csv", "id,name\n2,\n,b\n-1,c\n");

    List<Outcome> outcomes = run();

    assertThat(outcomes)
        .extracting(Outcome::status)
        .containsExactly(Status.EXPECTATION_FAILED, Status.SKIPPED);
    assertThat(outcomes.getFirst().message())
        .endsWith(
            "b.csv, line 3: the row fails the expect_or_fail rule has_id (id > 0), with id NULL");
    assertThat(table("db.raw").version()).isZero();
    assertThat(table("db.bad").version()).isZero();
  }

  @Test
  void aFanOutReadsItsSourceOnceAndOneFailureStopsNoOtherTable() throws IOException {
    write("flows.yaml", BRONZE + fanOut("one") + fanOut("broken") + fanOut("two"));
    write(
        "silver.yaml",
        """
        - {target_table: one, select_exp: id, where_clause: id = '1'}
        - {target_table: broken, select_exp: int(n) AS n, where_clause: id != '1'}
        - {target_table: two, select_exp: n, where_clause: id = '2'}
        """);
    write("in/a.csv", "id,n\n1,x\n2,7\n3,y\n");
    AtomicInteger opened = new AtomicInteger();
    Storage counting =
        new WatchedStorage(_ -> {}) {
          @Override
          public Optional<InputFile> find(String path) throws IOException {
            opened.addAndGet(path.endsWith(".parquet") ? 1 : 0);
            return super.find(path);
          }
        };

    List<Outcome> outcomes = run(settings(), counting, false);

    assertThat(opened).hasValue(1);
    assertThat(outcomes)
        .extracting(Outcome::status)
        .containsExactly(Status.DONE, Status.DONE, Status.FAILED, Status.DONE);
    assertThat(outcomes.get(2).message()).contains("row 3", "'y'");
    assertThat(rows("db.one")).containsExactly("1");
    assertThat(rows("db.two")).containsExactly("7");
    assertThat(warehouse().resolve("db/broken")).doesNotExist();
  }
}
