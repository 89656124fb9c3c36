package dev.sluice.bench.report;

import static dev.sluice.bench.engine.Engine.DUCKDB;
import static dev.sluice.bench.engine.Engine.FLOOR;
import static dev.sluice.bench.engine.Engine.POLARS;
import static dev.sluice.bench.engine.Engine.SLUICE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bench.engine.Budget;
import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Measurement;
import dev.sluice.bench.report.Standing.Verdict;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Cases;
import dev.sluice.bench.suite.Group;
import dev.sluice.bench.suite.Term;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private static final List<Case> EIGHT =
      Cases.all().stream().filter(c -> c.group() == Group.EIGHT).toList();

  @TempDir Path folder;
  private Results results;

  @BeforeEach
  void start() throws IOException {
    results = new Results(folder.resolve("results.jsonl"));
  }

  @ParameterizedTest
  @CsvSource({
    "10, 20, 90, 1, MET",
    "10, 90, 19, 1, MISSED",
    "10, 19, 90, 8, AT_FLOOR",
    "10, 19, 90, 7.9, MISSED",
    "10, 9, 90, 10, SLOWER"
  })
  void judgesAgainstTheFastestPeerAndTheFloor(
      double sluice, double polars, double duckdb, double floor, Verdict expected) {
    Map.of(SLUICE, sluice, POLARS, polars, DUCKDB, duckdb, FLOOR, floor)
        .forEach((engine, millis) -> add("four-steps", engine, 1, millis));

    assertThat(Standing.of(EIGHT.getFirst(), 1, results).against(2)).isEqualTo(expected);
  }

  @Test
  void judgesTheMeanOnlyOnceEveryCaseIsIn() {
    for (int i = 0; i < EIGHT.size(); i++) {
      assertThat(report().tables(false)).doesNotContain("Goal of 3×");
      add(EIGHT.get(i).name(), SLUICE, 1, 10);
      add(EIGHT.get(i).name(), POLARS, 1, i % 2 == 0 ? 10 : 80);
    }

    // The arithmetic mean would be 4.5.
    assertThat(report().tables(false)).contains("**2.83×**. Goal of 3×: **missed**");
  }

  @Test
  void holdsStreamsAndTwoThreadsAgainstSluiceItself() {
    add("q6", SLUICE, 1, 10);
    add("q6", SLUICE, 2, 5);
    add("stream-q6", SLUICE, 1, 16);

    assertThat(report().tables(false))
        .containsPattern("stream-q6 .* 1.60× \\| \\*\\*missed")
        .containsPattern("q6 .* 2.00× \\| met");
  }

  @Test
  void namesTheEnginesWhoseCountsDiffer() {
    add("q6", SLUICE, 1, 10);
    add("q6", POLARS, 1, 10);
    assertThat(report().disagreements()).isEmpty();

    results.add(new Measurement("q6", DUCKDB, "", 1, 10, 26, Map.of()));
    assertThat(report().disagreements())
        .containsExactly("Row counts differ in q6: Sluice 25, Polars 25, DuckDB 26");
  }

  @Test
  void showsANewTimeBesideTheSavedOnes() throws IOException {
    add("q6", SLUICE, 1, 20);
    add("q6", POLARS, 1, 40);
    start();
    add("q6", SLUICE, 1, 10);

    assertThat(report().tables(true).replaceAll(" +", " "))
        .contains("| q6 | 25.0% | 10.0 | 20.0 | 40.0 | 4.00× |");
    assertThat(report().document("bench/run", false)).contains("(1 of 1 times from earlier runs)");
  }

  @Test
  void summarisesTheWorstCasesFirstAndEachFunctionGroup() {
    var lacking = new Term.Sql("md5(a) < '8'", List.of("md5(a) < '8'"), List.of(), List.of());
    List<Case> cases =
        List.of(
            generated("text", 1, new Term.Sql("upper(a) = 'X'")),
            generated("text", 2, new Term.Sql("lower(a) = 'x'")),
            generated("hashes", 1, lacking));
    cases.forEach(c -> add(c.name(), SLUICE, 1, 10));
    add("gen-text-01@5", POLARS, 1, 180);
    add("gen-text-02@5", POLARS, 1, 5);
    add("gen-hashes-01@5", DUCKDB, 1, 15);

    assertThat(new Report(cases, List.of(1), results).summary().replaceAll(" +", " "))
        .containsSubsequence(
            "| gen-text-02@5 | 0.50× |",
            "| gen-hashes-01@5 | 1.50× |",
            "| gen-text-01@5 | 18.0× |",
            "| generated | 1 | 3 | 2.38× | 1 |",
            "seed 5",
            "| text | 1 | 2 | 3.00× | 2×: met | 1 |",
            "| hashes | 1 | 1 | 1.50× | 2×: **missed** | 0 |",
            "Polars lacks a function of 1 of the 3 cases, and sits them out: gen-hashes-01.");
  }

  @Test
  void drawsAWellFormedChart() throws Exception {
    add("score-99", SLUICE, 1, 10);
    add("score-99", POLARS, 1, 40);

    byte[] svg = report().chart(1).orElseThrow().getBytes(UTF_8);
    var image =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(svg));

    assertThat(image.getDocumentElement().getTextContent()).contains("score > 99", "4.00×");
  }

  @Test
  void leavesColdRunsOutOfTheMedian() {
    assertThat(Budget.warmMedian(List.of(300.0, 200.0, 12.0, 10.0, 11.0))).isEqualTo(11);
    assertThat(Budget.warmMedian(List.of(300.0))).isEqualTo(300);
  }

  private static Case generated(String topic, int number, Term sql) {
    String name = "gen-%s-0%d@5".formatted(topic, number);
    return new Case(
        name, Group.GENERATED, "t", List.of(sql), Case.Work.GATHER, null, List.of(), topic);
  }

  private Report report() {
    return new Report(Cases.all(), List.of(1, 2), results);
  }

  private void add(String name, Engine engine, int threads, double millis) {
    results.add(
        new Measurement(
            name, engine, "1.0", threads, millis, 25, Map.of(Measurement.INPUT_ROWS, 100.0)));
  }
}
