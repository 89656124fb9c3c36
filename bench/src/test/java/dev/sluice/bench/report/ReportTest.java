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

  private Report report() {
    return new Report(Cases.all(), List.of(1, 2), results);
  }

  private void add(String name, Engine engine, int threads, double millis) {
    results.add(
        new Measurement(
            name, engine, "1.0", threads, millis, 25, Map.of(Measurement.INPUT_ROWS, 100.0)));
  }
}
