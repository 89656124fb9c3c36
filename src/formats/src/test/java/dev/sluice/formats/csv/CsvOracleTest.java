package dev.sluice.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.Filter;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.Output;
import dev.sluice.formats.TableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the reader and the writer against DuckDB, public files and the cells that went in. */
class CsvOracleTest extends FileTestBase {
  @Test
  void readsCsvSpectrum() throws IOException {
    Path spectrum = publicData("csv-spectrum");
    options.inferTypes(false);
    try (Stream<Path> listing = Files.list(spectrum.resolve("csvs"))) {
      List<Path> files = listing.toList();
      assertThat(files).isNotEmpty();
      for (Path csv : files) {
        Path json =
            spectrum.resolve("json").resolve(csv.getFileName().toString().replace(".csv", ".json"));
        // Some copies of the suite have lost their CRLFs to version control.
        String text = Files.readString(csv);
        String file =
            write(
                "case.csv",
                csv.toString().contains("_crlf") ? text.replaceAll("\r?\n", "\r\n") : text);
        assertThat(values(file).stream().flatMap(List::stream))
            .as(csv.toString())
            .containsExactlyElementsOf(strings(json));
      }
    }
  }

  private static List<String> strings(Path json) throws IOException {
    List<String> strings = new ArrayList<>();
    try (JsonParser parser = new JsonFactory().createParser(json.toFile())) {
      for (JsonToken token; (token = parser.nextToken()) != null; ) {
        if (token == JsonToken.VALUE_STRING) {
          strings.add(parser.getText());
        }
      }
    }
    return strings;
  }

  @Test
  void filtersRealFilesAsDuckDbDoes() throws IOException, SQLException {
    assertAgree(
        "penguins/penguins_raw.csv",
        "\"Body Mass (g)\"::INT > 4000 AND Island IN ('Biscoe', 'Dream')",
        "Body Mass (g) > 4000",
        "Island in [Biscoe, Dream]");
    assertAgree(
        "nycflights13/weather.csv",
        "wind_gust::DOUBLE > 25.5 AND time_hour >= '2013-07-01'",
        "wind_gust > 25.5",
        "time_hour >= 2013-07-01");
  }

  private void assertAgree(String name, String sql, String... conditions)
      throws IOException, SQLException {
    String file = publicData("real-csv/" + name).toString();
    String kept = write("kept.csv", filter(file, conditions).text());
    String read = "SELECT * FROM read_csv('%s', all_varchar = true, nullstr = 'NA')";
    assertThat(duckDb(read.formatted(kept)))
        .isNotEmpty()
        .isEqualTo(duckDb(read.formatted(file) + " WHERE " + sql));
  }

  /**
   * Cells dense in quotes and line breaks, in files of several blocks, so that cuts fall anywhere.
   */
  @ParameterizedTest
  @ValueSource(strings = {"ab\"\n\r,é😀 ", "\"\n,", "\"\n", "a\"", "abcdefghijklmnopqrstuvwxyz\n"})
  void findsEveryCellWhereverBlocksAreCut(String alphabet) throws IOException {
    Random random = new Random(alphabet.hashCode());
    int[] characters = alphabet.codePoints().toArray();
    List<List<String>> rows = new ArrayList<>();
    StringBuilder text = new StringBuilder("id,a,b\n");
    while (text.length() < 2_400_000) {
      List<String> row =
          Arrays.asList(
              String.valueOf(rows.size()),
              randomCell(random, characters),
              randomCell(random, characters));
      rows.add(row);
      text.append(row.stream().map(cell -> typed(cell, random)).collect(Collectors.joining(",")));
      text.append(List.of("\n", "\r\n", "\r", "\n\n").get(random.nextInt(4)));
    }
    String file = write("random.csv", text.toString());
    assertThat(values(file).equals(rows)).isTrue();
    assertThat(values(write("copied.csv", filter(file, "id >= 0").text())).equals(rows)).isTrue();
    run(file, Filter.where(), job -> job.to(Output.file(path("rewritten.tsv.gz"))));
    assertThat(values(path("rewritten.tsv.gz")).equals(rows)).isTrue();
  }

  private static String randomCell(Random random, int[] characters) {
    if (random.nextInt(10) == 0) {
      return null;
    }
    int[] cell =
        random.ints(random.nextInt(40), 0, characters.length).map(i -> characters[i]).toArray();
    return new String(cell, 0, cell.length);
  }

  /** A quote inside an unquoted cell is left bare half of the time, as in 5" nail. */
  private static String typed(String cell, Random random) {
    if (cell == null) {
      return "";
    }
    boolean mayBeBare = cell.matches("[^\",\r\n ][^,\r\n]*");
    return mayBeBare && random.nextBoolean() ? cell : '"' + cell.replace("\"", "\"\"") + '"';
  }

  @Test
  void duckDbReadsTypedValuesThatWeWrote() throws IOException, SQLException {
    Random random = new Random(7);
    String original =
        write(
            "typed.csv",
            "n,x,day,at,ok,note\n"
                + lines(
                    3000,
                    i ->
                        "%d,%s,%s,2024-03-14 10:20:%02d.%06d,%b,\"a,\"\"%d\""
                            .formatted(
                                random.nextLong(),
                                i % 2 == 0
                                    ? random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20)
                                    : random.nextInt(100_000) / 100.0,
                                LocalDate.ofEpochDay(random.nextInt(40_000)),
                                i % 60,
                                random.nextInt(1_000_000),
                                random.nextBoolean(),
                                i)));
    try (ArrowReader reader = inputs().reader(original);
        TableWriter writer =
            TableWriter.open(
                Output.file(path("again.csv.gz")),
                reader.getVectorSchemaRoot().getSchema(),
                allocator)) {
      writer.write(reader);
      writer.publish();
    }
    assertThat(columns(original)).filteredOn(column -> column.endsWith("Utf8")).hasSize(1);
    assertThat(duckDb("FROM '" + path("again.csv.gz") + "'"))
        .hasSize(3000)
        .isEqualTo(duckDb("FROM '" + original + "'"));
  }
}
