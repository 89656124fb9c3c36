package dev.sluice.cli;

import static dev.sluice.cli.Run.CUSTOMERS;
import static dev.sluice.cli.Run.sluice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A likely mistake gets advice that works when it is followed. */
class MistakesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow", "arrows", "json", "jsonl"})
  void anotherFormatUnderTheNameOfCsvIsRecognised(String format) {
    Path misnamed = folder.resolve("data.csv");
    sluice("filter", CUSTOMERS, "-o", misnamed, "--to", format).succeeds();
    String advised = format.replace("jsonl", "json");

    sluice("filter", misnamed).fails(1, "data.csv", "--from " + advised);
    assertThat(sluice("filter", misnamed, "--from", advised, "--count").lines())
        .containsExactly("100");
  }

  @ParameterizedTest
  @CsvSource({
    "504b0304140000000800, workbook",
    "d0cf11e0a1b11ae10000, save it as CSV",
    "425a6839314159265359, bzcat",
    "fd377a585a000004e6d6, xzcat",
    "28b52ffd0458a1000061, zstdcat"
  })
  void anArchiveIsNotTakenForAnEncoding(String start, String advice) throws IOException {
    Path file = Files.write(folder.resolve("data"), HexFormat.of().parseHex(start));

    sluice("filter", file, "--from", "csv", "--encoding", "latin1").fails(1, advice);
    sluice("filter", file, "--from", "json").fails(1, advice);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PAR1,PAR2", "ARROW1,b", "PK,b", "BZh9,b", "{\"a\":1}\tb"})
  void textThatStartsLikeAnotherFormatIsRead(String header) {
    assertThat(Run.withInput(header + "\n", "filter", "-", "--count").lines()).containsExactly("0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[{\"a\":1},{\"a\":2}]", "{\"a\":1}\n{\"a\":2}\n", "[\n {\n  \"a\": 1\n }\n]\n"})
  void jsonThatIsAlsoValidCsvIsNotReadAsThatUnasked(String json) {
    Run.withInput(json, "filter", "-", "--count").fails(1, "--from json");
    Run.withInput(json, "filter", "-", "--no-header", "--count").succeeds();
  }

  @Test
  void aKeyFileWithoutAKnownExtensionIsCsv() throws IOException {
    assertThat(withKeys("ids.txt", "id\n1\n5\n", "id").lines()).containsExactly("2");
  }

  @Test
  void aKeyFilesErrorAdvisesNoOptionThatDoesNotReachIt() throws IOException {
    Run headless = withKeys("ids.csv", "1,2\n5,6\n", "id");
    Run misquoted = withKeys("ids.csv", "id\n\"1\" 2\n", "id");
    Run binary = withKeys("ids.csv", "PAR1\025", "id");

    headless.fails(2, "column0");
    misquoted.fails(1, "write a quote inside one twice");
    binary.fails(1, "name it .parquet");
    assertThat(headless.err() + misquoted.err() + binary.err()).doesNotContain("--");
    assertThat(withKeys("ids.csv", "1\n5\n", "id=column0").lines()).containsExactly("2");
  }

  @Test
  void aTypeMayNameAColumnThatOnlyTheKeyFileHas() throws IOException {
    Path keys = write("ids.csv", "code\n001\n005\n");

    assertThat(
            sluice(
                    "filter",
                    CUSTOMERS,
                    "--keys",
                    keys,
                    "--key",
                    "id=code",
                    "--type",
                    "code=int",
                    "--count")
                .lines())
        .containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--from", "--to"})
  void anUnknownFormatListsAllThatTheCommandHas(String flag) {
    sluice("filter", CUSTOMERS, flag, "detla").fails(2, "'detla'", "parquet", "delta");
  }

  @Test
  void soDoesAnUnknownExtension() throws IOException {
    Path xml = Files.writeString(folder.resolve("rows.xml"), "<rows/>");

    sluice("filter", xml).fails(2, "rows.xml", "--from", "parquet", "delta");
    sluice("filter", CUSTOMERS, "-o", xml).fails(2, "rows.xml", "--to", "parquet", "delta");
  }

  @Test
  void filesThatDisagreeNameTheirTypesAsSchemaDoes() throws IOException {
    Path prices = folder.resolve("prices.parquet");
    Path days = folder.resolve("days.parquet");
    Path text = folder.resolve("x.csv");
    sluice("filter", Files.writeString(text, "x\n1.5\n"), "-o", prices).succeeds();
    sluice("filter", Files.writeString(text, "x\n2024-01-01\n"), "-o", days).succeeds();

    sluice("filter", prices, days)
        .fails(1, "'x'", "prices.parquet has double", "days.parquet has date");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow", "delta"})
  void optionsForTextAreNotSilentlyIgnoredOnStoredTypes(String format) {
    Path stored = folder.resolve("data." + format);
    sluice("filter", CUSTOMERS, "-o", stored, "--to", format).succeeds();

    sluice("schema", stored, "--type", "age=text").fails(2, "'age' has a stored type");
    sluice("schema", stored, "--from", format, "--type", "age=text").fails(2, "stored type");
    sluice("schema", stored, "--type", "name=text").succeeds();
    assertThat(sluice("schema", stored, "--null", "NA").succeeds().err())
        .contains("--null changes no value");
  }

  @Test
  void aPartitionFolderAboveStoredTypesStillTakesAType() throws IOException {
    Path day = Files.createDirectory(folder.resolve("day=1"));
    sluice("filter", CUSTOMERS, "-o", day.resolve("data.parquet")).succeeds();

    assertThat(sluice("schema", folder, "--type", "day=text").lines().getLast())
        .contains("day", "text");
  }

  @Test
  void aStrayWordIsSaidToHaveBecomeAnInput() {
    sluice("filter", CUSTOMERS, "out.csv").fails(1, "out.csv: no such file", "after -o");
    sluice("filter", CUSTOMERS, "--select", "id,", "name").fails(1, "name: no such file", "quotes");
  }

  @Test
  void aStepInTheWrongSyntaxIsPointedToTheRightOne() throws IOException {
    Path events = write("events.jsonl", "{\"user\": {\"age\": 30}}\n");

    sluice("filter", CUSTOMERS, "-w", "name like 'A%'").fails(2, "use SQL");
    sluice("filter", events, "-w", "user.age > 1").fails(2, "a SQL step can test them");
    sluice("filter", CUSTOMERS, "--sql", "where age > 1").fails(2, "without SELECT or WHERE");
    sluice("filter", CUSTOMERS, "--sql", "select * from t where age > 1")
        .fails(2, "without SELECT or WHERE");
  }

  private Run withKeys(String name, String content, String key) throws IOException {
    return sluice("filter", CUSTOMERS, "--keys", write(name, content), "--key", key, "--count");
  }

  private Path write(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content, UTF_8);
  }
}
