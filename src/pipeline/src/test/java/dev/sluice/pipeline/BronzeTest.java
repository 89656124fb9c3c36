package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.Output;
import dev.sluice.formats.Source;
import dev.sluice.formats.job.FilterJob;
import dev.sluice.pipeline.Outcome.Status;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How files become rows. */
class BronzeTest extends PipelineTestBase {
  private void parquet(String name, String jsonLines) throws IOException {
    Files.createDirectories(folder.resolve("in"));
    try (Source source = new Inputs(allocator).open(write("rows.jsonl", jsonLines).toString())) {
      new FilterJob(source, Filter.of(List.of()), allocator)
          .to(Output.file(folder.resolve(name).toString()))
          .run();
    }
  }

  @Test
  void withoutDdlColumnsAreStringsAndNewOnesAreAdded() throws IOException {
    write("flows.yaml", BRONZE);
    write("in/a.csv", "\uFEFFid,Country Code\r\n007,NA\r\n8,\r\n");
    write("in/_SUCCESS", "x");
    write("in/notes.txt", "x");
    assertThat(succeed().getFirst().notes()).singleElement().asString().contains("notes.txt");
    write("in/day=2/b.json", "{\"ID\": 9, \"tags\": [1, 2.50]}\n");
    succeed();

    assertThat(columns("db.raw"))
        .isEqualTo("id STRING, Country Code STRING, _rescued_data STRING, tags STRING, day STRING");
    assertThat(rows("db.raw"))
        .containsExactly(
            "007|NA|null|null|null", "8|null|null|null|null", "9|null|null|[1,2.50]|2");
  }

  @Test
  void whatDoesNotFitTheDdlIsRescued() throws IOException {
    write("flows.yaml", BRONZE + DDL);
    write("schema.ddl", "id: int, day: date");
    write("in/a.csv", "day,ID,extra\n2024-01-31,1,\n2024-02-30,1.5,x\n,3\n2024-01-01,4,,more\n");
    succeed();

    assertThat(rows("db.raw"))
        .containsExactly(
            "1|2024-01-31|null",
            "3|null|null",
            "4|2024-01-01|{\"_c3\":\"more\"}",
            "null|null|{\"ID\":\"1.5\",\"day\":\"2024-02-30\",\"extra\":\"x\"}");
  }

  @Test
  void nestedJsonKeepsWhatFitsAndRescuesTheWholeValue() throws IOException {
    write("flows.yaml", BRONZE + DDL);
    write("schema.ddl", "n INT, s STRUCT<a: INT, l: ARRAY<DECIMAL(4,2)>>, m MAP<INT, STRING>");
    write(
        "in/a.json",
        """
        {"n": 1, "s": {"A": 1, "l": [1.5, null]}, "m": {"1": "x"}}
        {"n": 2, "s": {"a":2,"z":0}}
        {"n": 3, "s": 7, "m": {"k":"x"}}
        {"n": 4, "s": {"l":["x",2]}, "m": {}}
        """);
    succeed();

    assertThat(rows("db.raw").stream().map(row -> row.replace("\\", "").replace('"', '\'')))
        .containsExactly(
            "1|{'a':1,'l':[1.50,null]}|{'1':'x'}|null",
            "2|{'a':2,'l':null}|null|{'s':'{'a':2,'z':0}'}",
            "3|null|null|{'s':'7','m':'{'k':'x'}'}",
            "4|{'a':null,'l':[null,2.00]}|{}|{'s':'{'l':['x',2]}'}");
  }

  @Test
  void parquetKeepsItsTypesAndALaterFileCannotCutAValue() throws IOException {
    write("flows.yaml", BRONZE);
    parquet("in/a.parquet", "{\"n\": 1, \"s\": {\"a\": true}}");
    succeed();
    parquet("in/b.parquet", "{\"n\": 2.5, \"s\": {\"a\": false, \"b\": null}}");
    succeed();

    assertThat(columns("db.raw")).startsWith("n BIGINT, s STRUCT<");
    assertThat(rows("db.raw"))
        .containsExactly("1|{\"a\":true}|null", "null|{\"a\":false}|{\"n\":\"2.5\"}");
  }

  @Test
  void inferredTypesFollowFromAllFilesAndHints() throws IOException {
    write(
        "flows.yaml",
        BRONZE
            + "  bronze_reader_options: {cloudFiles.inferColumnTypes: true,"
            + " cloudFiles.schemaHints: c TINYINT}\n");
    write("in/a.csv", "a,b,c\n1,,1\n");
    write("in/b.csv", "a,b,c\n1.5,2,2\n");
    succeed();

    assertThat(columns("db.raw")).isEqualTo("a DOUBLE, b BIGINT, c TINYINT, _rescued_data STRING");
    assertThat(rows("db.raw")).containsExactly("1.0|null|1|null", "1.5|2|2|null");
  }

  @Test
  void readerOptionsAndMetadataColumnsAreHonoured() throws IOException {
    write(
        "flows.yaml",
        BRONZE
            + DDL
            + """
                source_metadata:
                  select_metadata_cols: {file: _metadata.file_name, size: _metadata.file_size}
              bronze_reader_options:
                cloudFiles.format: csv
                cloudFiles.rescuedDataColumn: odd
                HEADER: false
                sep: "\\t"
                nullValue: "-"
                pathGlobFilter: "*.dat"
                multiLine: true
            """);
    write("schema.ddl", "id INT, note STRING");
    write("in/a.dat", "1\t-\n2\t\"x\ny\"\n");
    write("in/b.csv", "3\tz\n");
    succeed();

    assertThat(columns("db.raw"))
        .isEqualTo("id INT, note STRING, odd STRING, file STRING, size BIGINT");
    assertThat(rows("db.raw")).containsExactly("1|null|null|a.dat|12", "2|x\ny|null|a.dat|12");
  }

  @Test
  void aNewColumnCanBeRescuedOrStopTheFlow() throws IOException {
    String flow = BRONZE + "  bronze_reader_options: {cloudFiles.schemaEvolutionMode: %s}\n";
    write("flows.yaml", flow.formatted("failOnNewColumns"));
    write("in/a.csv", "a\n1\n");
    succeed();
    write("in/b.csv", "a,b\n2,x\n");
    assertThat(run().getFirst().message()).contains("b.csv has the new column 'b'");

    write("flows.yaml", flow.formatted("rescue"));
    succeed();
    assertThat(rows("db.raw")).containsExactly("1|null", "2|{\"b\":\"x\"}");
  }

  @Test
  void anEmptyFolderGivesATableOnlyIfItsColumnsAreKnown() throws IOException {
    write("flows.yaml", BRONZE + SILVER);
    write("silver.yaml", "{target_table: clean, select_exp: id}");
    write("in/empty.csv", "");
    assertThat(run()).extracting(Outcome::status).containsOnly(Status.WAITING);

    write("flows.yaml", BRONZE + DDL + SILVER);
    write("schema.ddl", "id INT");
    succeed();
    assertThat(rows("db.clean")).isEmpty();
    write("in/empty.csv", "id\n1\n");
    succeed();
    assertThat(rows("db.clean")).containsExactly("1");
  }

  @Test
  void aMalformedFileStopsTheFlowAtItsLine() throws IOException {
    write("flows.yaml", BRONZE + SILVER);
    write("silver.yaml", "{target_table: clean}");
    write("in/a.json", "{\"a\": 1}\n{\"a\": \n");

    List<Outcome> outcomes = run();

    assertThat(outcomes).extracting(Outcome::status).containsExactly(Status.FAILED, Status.SKIPPED);
    assertThat(outcomes.getFirst().message()).contains("a.json, line ");
    assertThat(warehouse()).doesNotExist();
  }

  @Test
  void aTypeIsInferredOnlyIfItsValuesCanBeRead() throws IOException {
    write("flows.yaml", BRONZE + "  bronze_reader_options: {cloudFiles.inferColumnTypes: true}\n");
    write("in/a.csv", "a,b,c,d,e\n31/01/2024,\"1,5\",2024/01/31,\"1,234.5\",2024-01-31\n");
    write("in/b.json", "{\"f\": \"2024/01/31\", \"g\": {\"n\": 1}, \"h\": 2}");
    succeed();
    assertThat(columns("db.raw"))
        .startsWith("a STRING, b STRING, c STRING, d STRING, e DATE, f STRING, g STRUCT<")
        .contains("h BIGINT");
    assertThat(rows("db.raw"))
        .containsExactly(
            "31/01/2024|1,5|2024/01/31|1,234.5|2024-01-31|null|null|null|null",
            "null|null|null|null|null|2024/01/31|{\"n\":1}|2|null");
  }

  @Test
  void whatAnInferredTypeRoundsOrCutsIsRescuedToo() throws IOException {
    write("flows.yaml", BRONZE + "  bronze_reader_options: {cloudFiles.inferColumnTypes: true}\n");
    write("in/a.csv", "n,x,d,t\n1,1.5,2024-01-31,2024-01-31 10:00:00\n");
    succeed();
    write(
        "in/b.csv",
        """
        n,x,d,t
        0,9007199254740992,2024-02-01,2024-01-31 10:00:00.123456000
        007,9007199254740993,2024-02-01 10:00,2024-01-31 10:00:00.123456789
        """);
    succeed();
    assertThat(rows("db.raw").stream().map(row -> row.substring(row.lastIndexOf('|') + 1)))
        .containsExactly(
            "null",
            "null",
            "{\"n\":\"007\",\"x\":\"9007199254740993\",\"d\":\"2024-02-01 10:00\","
                + "\"t\":\"2024-01-31 10:00:00.123456789\"}");
  }

  @Test
  void foldersFillTheirColumnsOfAFileWithNoHeader() throws IOException {
    write(
        "flows.yaml", BRONZE + DDL + "  bronze_reader_options: {header: false, nullValue: ' '}\n");
    write("schema.ddl", "a INT, day STRING, b STRING");
    write("in/day=7/a.csv", "1,x\n");
    write("in/day=/a.csv", "2, \n");
    succeed();
    assertThat(rows("db.raw")).containsExactly("1|7|x|null", "2|null|null|null");
  }

  @Test
  void aFileSavedAnotherWayWaitsForItsReaderOption() throws IOException {
    write("flows.yaml", BRONZE);
    Files.write(write("in/a.csv", ""), "id;name\n1;\u00e9\n".getBytes(StandardCharsets.ISO_8859_1));
    assertThat(run().getFirst().message()).contains("with the reader option");
    write("flows.yaml", BRONZE + "  bronze_reader_options: {encoding: latin1}\n");
    assertThat(run().getFirst().message()).contains("'id;name'", "reader option sep");
    write("flows.yaml", BRONZE + "  bronze_reader_options: {sep: ;}\n");
    assertThat(run().getFirst().message()).contains("reader option encoding");
    write("flows.yaml", BRONZE + "  bronze_reader_options: {encoding: latin1, sep: ;}\n");
    succeed();
    assertThat(rows("db.raw")).containsExactly("1|\u00e9|null");
  }

  @Test
  void rescuedValuesOfOneNameAreAllKept() throws IOException {
    write("flows.yaml", BRONZE + DDL);
    write("schema.ddl", "a INT");
    write("in/a.csv", "a,_c2\n1,x,y\n");
    succeed();
    assertThat(rows("db.raw")).containsExactly("1|{\"_c2\":\"x\",\"_c2_1\":\"y\"}");
  }

  @Test
  void aRenamedFileIsNotTakenInAgain() throws IOException {
    write("flows.yaml", BRONZE);
    Path file = write("in/a.csv", "id\n1\n");
    succeed();
    Path renamed = Files.move(file, file.resolveSibling("b.csv"));
    assertThat(run().getFirst().message()).contains("b.csv was taken in as a.csv");
    assertThat(rows("db.raw")).containsExactly("1|null");
    Files.setLastModifiedTime(renamed, FileTime.fromMillis(0));
    succeed();
    assertThat(rows("db.raw")).containsExactly("1|null", "1|null");
  }

  @Test
  void aNamesakeInAnotherSourceIsComparedByItsBytes() throws IOException {
    write("flows.yaml", BRONZE);
    FileTime time = Files.getLastModifiedTime(write("in/a.csv", "id\n1\n"));
    succeed();
    Files.setLastModifiedTime(write("other/a.csv", "id\n2\n"), time);
    write("flows.yaml", BRONZE.replace("dev: in", "dev: other"));
    assertThat(run().getFirst().message()).contains("a.csv changed after");
  }

  @Test
  void anEmptyQuoteMakesQuotesPlainText() throws IOException {
    write("flows.yaml", BRONZE);
    write("in/a.csv", "a,b\n\"x\" y,1\n");
    assertThat(run().getFirst().message()).contains("the reader option quote");
    write("flows.yaml", BRONZE + "  bronze_reader_options: {quote: ''}\n");
    succeed();
    assertThat(rows("db.raw")).containsExactly("\"x\" y|1|null");
  }

  @Test
  void withDdlAFirstRowIsAHeaderOnlyIfItNamesColumns() throws IOException {
    write("flows.yaml", BRONZE + DDL);
    write("schema.ddl", "id INT, name STRING, day STRING");
    write("in/a.csv", "1,Ada,mon\n2,Bo,tue\n");
    write("in/b.csv", "Name,ID\nCy,3\n");
    write("in/c.csv", "4,,\n");
    write("in/day=fri/d.csv", "5,5\n");
    write("in/e.csv", ",id,note\n,6,x\n");
    succeed();

    assertThat(rows("db.raw"))
        .containsExactly(
            "1|Ada|mon|null",
            "2|Bo|tue|null",
            "3|Cy|null|null",
            "4|null|null|null",
            "5|5|fri|null",
            "6|null|null|{\"note\":\"x\"}");
  }

  @Test
  void aFirstRowThatMayBeEitherWaitsForTheHeaderOption() throws IOException {
    write("flows.yaml", BRONZE + DDL);
    write("schema.ddl", "id INT, name STRING");
    write("in/a.csv", "1,name\n");
    assertThat(run().getFirst().message()).contains("a.csv", "header to true or false");

    write("flows.yaml", BRONZE + DDL + "  bronze_reader_options: {header: false}\n");
    succeed();
    assertThat(rows("db.raw")).containsExactly("1|name|null");
  }

  @Test
  void aFileOfRowsThatIsSkippedForItsNameIsNamed() throws IOException {
    write("flows.yaml", BRONZE);
    write("in/a.csv", "id\n1\n");
    write("in/_late.csv", "id\n2\n");
    assertThat(succeed().getFirst().notes()).singleElement().asString().contains("_late.csv");
  }
}
