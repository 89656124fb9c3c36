package dev.sluice.cli;

import static dev.sluice.cli.Run.sluice;
import static dev.sluice.cli.Run.withInput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exports and habits of other tools that are easily misread. */
class MisreadTest {
  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void aTypeSettlesKeysThatDifferInLeadingZeros() throws IOException {
    Path padded = file("padded.csv", "fips\n01001\n48201\n");
    Path plain = file("plain.csv", "fips\n1001\n48201\n");
    sluice("filter", padded, "--keys", plain, "--key", "fips", "--exclude", "--count")
        .fails(1, "line 2", "'01001'", "'1001'", "--type");
    sluice("filter", plain, "--keys", padded, "--key", "fips", "--count")
        .fails(1, "line 2", "'01001'", "'1001'", "--type");
    assertThat(
            sluice("filter", padded, "--keys", plain, "--key", "fips", "--type", "fips=int")
                .lines())
        .containsExactly("fips", "01001", "48201");
    assertThat(
            sluice("filter", padded, "--keys", plain, "--key", "fips", "--type", "fips=text")
                .lines())
        .containsExactly("fips", "48201");
  }

  @Test
  void aKeyFileOfOneColumnNeedsNoHeader() throws IOException {
    Path people = file("people.csv", "id,n\nA1,1\nB2,2\nC3,3\nid,4\n");
    for (String list : new String[] {"A1\nB2\n", "ID\nA1\nB2\n"}) {
      assertThat(
              withInput(list, "filter", people, "--keys", "-", "--key", "id", "--exclude").lines())
          .containsExactly("id,n", "C3,3", "id,4");
    }
    Path numbers = file("numbers.txt", "1\n3\n");
    for (String key : new String[] {"n", "n=column0"}) {
      assertThat(sluice("filter", people, "--keys", numbers, "--key", key).lines())
          .containsExactly("id,n", "A1,1", "C3,3");
    }
  }

  @Test
  void strayQuotesJoinNoRows() throws IOException {
    String rows = "id\tremark\tn\n1\tok\t1\n2\t\"open\t2\n\n3\tfine\t3\n4\tpipe 5\"\t4\n";
    for (Path input :
        List.of(
            file("a.tsv", rows), file("a.csv", rows.replace('\t', '|').replace("\n", "\r\n")))) {
      sluice("filter", input, "--count").fails(1, "line 3", "--quote none");
      assertThat(sluice("filter", input, "--count", "--quote", "none").lines())
          .containsExactly("4");
      assertThat(sluice("filter", input, "--count", "--quote", "\"").lines()).containsExactly("2");
    }
    Path cell = file("b.tsv", "id\tnote\tn\n1\t\"two\nlines\"\t1\n\n2\tx\t2\n");
    assertThat(sluice("filter", cell, "--count").lines()).containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.csv", "out.tsv", "out.csv.gz"})
  void rowsOfNullsSurviveBeingWrittenAndRead(String name) throws IOException {
    Path out = folder.resolve(name);
    List<Path> inputs =
        List.of(
            file("in.csv", "a,b\nx,y\n,\n,\n" + "last,z\n".repeat(100_000)),
            file("in.jsonl", "{\"a\":\"x\",\"b\":\"y\"}\n{}\n{}\n{\"a\":\"last\"}\n"));
    for (Path input : inputs) {
      sluice("filter", input, "--sql", "a IS DISTINCT FROM 'last'", "-o", out).succeeds();
      assertThat(sluice("filter", out, "-w", "a is null", "-w", "b is null", "--count").lines())
          .containsExactly("2");
      assertThat(sluice("filter", out).out()).isEqualTo("a,b\nx,y\n,\n,\n\n");
      assertThat(sluice("filter", input).out()).doesNotEndWith("\n\n");
    }
  }

  @Test
  void aFileWithoutAHeaderMayStartWithNullsOrASignature() throws IOException {
    assertThat(withInput(",\n1,2\n3,4\n", "filter", "-", "--count").lines()).containsExactly("3");
    Path input = file("in.csv", "a,1\nPK\003\004,2\nBZh91AY&,3\n");
    for (String row : List.of("2", "3")) {
      String written = sluice("filter", input, "--no-header", "-w", "column1 = " + row).out();
      assertThat(withInput(written, "filter", "-", "--no-header", "--select", "column1").lines())
          .containsExactly(row);
    }
  }

  @Test
  void blankRowsAtTheTopHaveALimit() {
    assertThat(withInput("\n".repeat(10_000) + "a,b\n1,2\n", "filter", "-").lines()).hasSize(2);
    withInput("\n".repeat(10_001) + "a,b\n1,2\n", "filter", "-").fails(1, "10000", "--skip-lines");
  }

  @Test
  void noFileIsWrittenPlainUnderACompressedName() {
    sluice("filter", Run.CUSTOMERS, "-o", folder.resolve("x.csv.zst"), "--to", "csv")
        .fails(2, "x.csv.zst", ".gz");
    sluice("filter", Run.CUSTOMERS, "--count", "--rejected", folder.resolve("x.csv.BZ2"))
        .fails(2, "would not be compressed");
    sluice("filter", Run.CUSTOMERS, "--count", "--waterfall", folder.resolve("w.json.gz"))
        .fails(2, "would not be compressed");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"schema", "filter"})
  void aFullStandardOutputIsAnError(String command) {
    var full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    var err = new ByteArrayOutputStream();
    var streams =
        new Streams(
            InputStream.nullInputStream(),
            full,
            Terminal.screen(full, 80, false),
            Terminal.log(err));
    assertThat(Sluice.run(List.of(command, Run.CUSTOMERS.toString()), streams)).isEqualTo(1);
    assertThat(err.toString(UTF_8)).contains("error: No space left");
  }

  @Test
  void aFolderLosesNoFileToItsCompression() throws IOException {
    file("a.csv", "n\n1\n");
    file("a.csv.zip", "");
    file("notes.zip", "");
    assertThat(sluice("filter", folder, "--count").lines()).containsExactly("1");
    file("b.csv.zst", "");
    sluice("filter", folder, "--count").fails(1, "b.csv.zst", "unpack it");
  }

  @Test
  void theCellsOfOneColumnDoNotPassForAWiderTable() {
    String rows = "sent to\nann;bob\ncy;di\ned;flo\n";
    String copied = withInput(rows, "filter", "-", "--separator", ",").out();
    String selected =
        withInput(rows.replace("\n", ",x\n"), "filter", "-", "--select", "sent to").out();
    for (String written : List.of(copied, selected)) {
      assertThat(withInput(written, "filter", "-", "-w", "sent to contains ;", "--count").lines())
          .containsExactly("3");
    }
  }
}
