package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.sluice;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"arrow", "arrows", "feather", "parquet", "jsonl", "json.gz", "tsv"})
  void whatIsWrittenCanBeFilteredAgain(String extension) {
    Path adults = folder.resolve("adults." + extension);

    assertThat(sluice("filter", CUSTOMERS, "-w", "age > 18", "-o", adults).lines()).isEmpty();
    assertThat(
            sluice("filter", adults, "-w", "status = active", "--count", "--threads", "3").lines())
        .containsExactly("45");
  }

  @Test
  void fromAndToOverrideExtensions() {
    Path data = folder.resolve("data.csv");

    sluice("filter", CUSTOMERS, "-o", data, "--to", "jsonl").succeeds();

    assertThat(
            sluice("filter", data, "--from", "jsonl", "-w", "id = 1", "--select", "name").lines())
        .containsExactly("name", "John Smith");
  }

  @Test
  void readOptionsReachTheReader() throws IOException {
    String text = "made today\n'é:x':1,500:03/04/2024:12\ny:-:04/03/2024:13\n";
    Path input = Files.write(folder.resolve("odd.csv"), text.getBytes(ISO_8859_1));

    Run run =
        sluice(
            "filter",
            input,
            "--skip-lines=1",
            "--no-header",
            "--separator=:",
            "--quote='",
            "--encoding=latin1",
            "--null=-",
            "--decimal-mark=,",
            "--date-order=dmy",
            "--to=jsonl");

    assertThat(run.lines()).hasSize(2);
    assertThat(run.lines().getFirst()).contains("\"é:x\"", "1.5", "2024-04-03");
    assertThat(run.lines().getLast()).contains("null", "2024-03-04");
  }

  @Test
  void aTypeCanBeOverridden() {
    assertThat(
            sluice("schema", CUSTOMERS, "--type", "balance=decimal(9,2)", "--type", "id=text")
                .out())
        .containsPattern("balance +decimal\\(9,2\\)")
        .containsPattern("id +text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--output", "--rejected", "--waterfall", "--report"})
  void noOutputMayReplaceAnInput(String option) throws IOException {
    Path input = Files.writeString(folder.resolve("input.csv"), "id\n1\n");
    Path keys = Files.writeString(folder.resolve("keys.csv"), "id\n2\n");
    Path spec =
        Files.writeString(
            folder.resolve("spec.json"),
            "{\"filter\": {\"where\": {\"keys\": \"keys.csv\", \"key\": \"id\"}}}");

    for (Path file : new Path[] {input, keys, spec}) {
      String before = Files.readString(file);
      sluice("filter", input, "--spec", spec, option, file).fails(2, "input");
      assertThat(file).hasContent(before);
    }
  }

  @Test
  void aBrokenFileLeavesEveryOldOutput() throws IOException {
    Path input = Files.writeString(folder.resolve("input.csv"), "a,b\n1,2\n3,4\n5,6,7\n8,9\n");
    Path[] old = {old("kept.csv"), old("rejected.csv"), old("waterfall.json"), old("report.html")};

    sluice(
            "filter",
            input,
            "-w",
            "a > 1",
            "-o",
            old[0],
            "--rejected",
            old[1],
            "--waterfall",
            old[2],
            "--report",
            old[3])
        .fails(1, "input.csv", "line 4");

    assertThat(old).allSatisfy(file -> assertThat(file).hasContent("old"));
    assertThat(folder.toFile().list()).hasSize(5);
  }

  @Test
  void missingFilesAndFoldersAreNamed() {
    sluice("filter", folder.resolve("absent.csv")).fails(1, "absent.csv");
    sluice("filter", CUSTOMERS, "--waterfall", folder.resolve("no/w.json"))
        .fails(1, "w.json", "folder");
    sluice("filter", CUSTOMERS, "--spec", "absent.yaml").fails(2, "absent.yaml");
    sluice("filter", "-w", "a = 1").fails(2, "no input");
    sluice("filter", CUSTOMERS, "-w", "age", "=", "18").fails(1, "in quotes");
    sluice("filter", "").fails(2, "empty");
    sluice("filter", CUSTOMERS, "--keys", "", "--key", "id").fails(2, "empty");
  }

  private Path old(String name) throws IOException {
    return Files.writeString(folder.resolve(name), "old");
  }

  @Test
  void theSchemaOfAMalformedFileIsAnError() throws IOException {
    Path input = Files.writeString(folder.resolve("input.csv"), "a,b\n1,2\n3,4\n5,6,7\nx,y\n");

    sluice("schema", input).fails(1, "input.csv", "line 4");
  }

  @Test
  void quotesCanBeTurnedOff() {
    assertThat(Run.withInput("a,b\n\"x,1\n", "filter", "-", "--quote", "none", "--count").lines())
        .containsExactly("1");
  }

  @Test
  void fromCanNameADeltaTable() {
    Path table = folder.resolve("table");
    sluice("filter", CUSTOMERS, "--to", "delta", "-o", table).succeeds();

    assertThat(sluice("filter", table, "--from", "delta", "--count").lines())
        .containsExactly("100");
  }
}
