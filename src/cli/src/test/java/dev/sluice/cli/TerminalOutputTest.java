package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.EXAMPLES;
import static dev.sluice.cli.Run.onScreen;
import static dev.sluice.cli.Run.sluice;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TerminalOutputTest {
  @TempDir Path folder;

  @Test
  void drawsTheWaterfallAsBars() {
    Run run = onScreen(80, "filter", CUSTOMERS, "--spec", EXAMPLES.resolve("smiths.yaml"));

    assertThat(run.err())
        .isEqualTo(
            """
               input                           ██████████████████████████  100
            1  age > 18                        █████████████████████░░░░░   82  -18 (3 NULL)
            2  status = active                 ████████████░░░░░░░░░        45  -37
            3  region in [North, South, East]  ██████████░░                 38  -7 (1 NULL)
            4  name contains Smith             █░░░░░░░░░                    2  -36
            Kept 2 of 100 rows (2%)
            """);
  }

  @Test
  void alignsTheTableByWhatTheEyeSees() throws IOException {
    Path input = file("city,n,note\n東京,5,\nZürich,1200,\"two\nlines\"\n");

    assertThat(onScreen(80, "filter", input).lines())
        .startsWith(
            "city       n  note",
            "────────────────────────",
            "東京       5  NULL",
            "Zürich  1200  two\\nlines");
  }

  @Test
  void saysWhatTheTableLeavesOut() {
    assertThat(onScreen(40, "filter", CUSTOMERS).out()).contains("80 more rows and 2 more columns");
  }

  @ParameterizedTest
  @ValueSource(ints = {50, 80, 200})
  void fitsTheScreen(int columns) throws IOException {
    String word = "x".repeat(300);
    Run run = onScreen(columns, "filter", file("a,b\n" + word + ",1\n"), "-w", "a = " + word);

    assertThat((run.succeeds().out() + run.err()).lines().filter(line -> !line.startsWith("…")))
        .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(columns));
  }

  @Test
  void aNamedFormatIsWrittenToTheScreenUnlessItIsBinary() {
    assertThat(onScreen(80, "filter", CUSTOMERS, "--to", "csv").lines()).hasSize(101);
    onScreen(80, "filter", CUSTOMERS, "--to", "parquet").fails(2, "binary");
  }

  @Test
  void showsValuesWhenAStepRemovesEveryRow() {
    Run run = sluice("filter", CUSTOMERS, "-w", "status = Active", "-w", "age > 18").succeeds();

    assertThat(run.err())
        .contains("step 1 removed every row. status holds values such as 'active', 'inactive'")
        .doesNotContain("step 2");
  }

  @Test
  void pointsAtTheFaultInACondition() {
    assertThat(sluice("filter", CUSTOMERS, "-w", "age > abc").err()).endsWith("\n  age > ▶abc\n");
  }

  @Test
  void noDataOrArgumentControlsTheTerminal() throws IOException {
    String text = "\033[2J\007\u009b\u202e";
    Path input = file("a" + text + ",b\n1,x" + text + "\n");

    for (Run run :
        new Run[] {
          onScreen(80, "filter", input, "-w", "b != " + text),
          onScreen(80, "filter", input, "-w", "b = other"),
          onScreen(80, "filter", input, "-w", "c" + text + " = 1"),
          onScreen(80, "filter", text + ".csv"),
          onScreen(80, "schema", input)
        }) {
      assertThat(run.out() + run.err())
          .contains("\\u001b[2J")
          .doesNotContain("\033", "\007", "\u009b", "\u202e");
    }
  }

  @Test
  void schemaListsColumnsAndTypes() {
    assertThat(sluice("schema", CUSTOMERS).lines())
        .contains(
            "0  id       int64", "1  name     text", "5  joined   date", "6  balance  double");
  }

  @Test
  void schemaSpellsNestedTypes() {
    Run run =
        Run.withInput("{\"a\": [{\"b\": 1, \"c\": true}]}\n", "schema", "-", "--from", "jsonl");

    assertThat(run.lines()).endsWith("0  a       list<struct<b: int64, c: boolean>>");
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("input.csv"), text);
  }
}
