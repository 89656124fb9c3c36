package dev.sluice.formats.input;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.Output;
import dev.sluice.formats.TableWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Files whose columns differ in type, encoding or format. */
class MixedFilesTest extends FileTestBase {
  @BeforeEach
  void makeFolder() throws IOException {
    Files.createDirectory(folder.resolve("in"));
  }

  private void parquet(String name, String columns) throws SQLException {
    duckDb("COPY (SELECT " + columns + ") TO '" + path("in/" + name) + "'; SELECT 1");
  }

  @Test
  void widensTypesAsDuckDbDoes() throws IOException, SQLException {
    parquet(
        "a.parquet",
        "200::UTINYINT n, 0.5::FLOAT f, 1.5::DECIMAL(3,1) d, TIMESTAMP_MS '2024-01-02 03:04:05.678' t, [1, 2] l");
    parquet(
        "b.parquet",
        "TIMESTAMP '2024-05-06 07:08:09.123456' t, -7::INT n, 3::INT f, 12.25::DECIMAL(4,2) d, {'k': 'v'} s");
    run(
        path("in"),
        Filter.where("n > -9", "f > 0", "d > 0", "t > 2020-01-01"),
        job -> job.to(Output.file(path("out.parquet"))));
    assertThat(duckDb("FROM '" + path("out.parquet") + "'"))
        .hasSize(2)
        .isEqualTo(duckDb("FROM read_parquet('" + path("in") + "/*', union_by_name = true)"));
  }

  @Test
  void refusesToChangeAValueOrToMixKinds() throws SQLException {
    parquet("a.parquet", "0.5::DOUBLE x");
    parquet("b.parquet", "9007199254740993 x");
    assertThatThrownBy(() -> values(path("in")))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("b.parquet")
        .hasMessageContaining("9007199254740993");
    parquet("b.parquet", "DATE '2024-01-01' x");
    assertThatThrownBy(() -> values(path("in")))
        .hasMessageContaining("a.parquet")
        .hasMessageContaining("b.parquet");
  }

  @Test
  void namesTheRowOfTheFileThatAValueDoesNotFit() throws SQLException {
    parquet("a.parquet", "1 id, 0.5::DOUBLE x");
    parquet("b.parquet", "unnest([0, 0, 1]) id, unnest([1, 2, 9007199254740993]) x");
    assertThatThrownBy(
            () ->
                run(
                    path("in"),
                    Filter.where("id = 1"),
                    job -> job.to(Output.file(path("out.arrow")))))
        .hasMessageContaining("b.parquet, row 3");
  }

  @Test
  void readsTextAsTheTypeThatStoredFilesHave() throws IOException, SQLException {
    parquet("a.parquet", "'A1' code, 5::INT n");
    write("in/b.csv", "code,n\n1.10,NA\n");
    write("in/c.jsonl", "{\"code\": null, \"n\": 7}\n");
    assertThat(values(path("in")))
        .containsExactly(asList("A1", "5"), asList("1.10", null), asList(null, "7"));
  }

  @Test
  void joinsTheNestedKeysOfJsonFiles() throws IOException {
    write("in/a.jsonl", "{\"o\": {\"a\": 1}}\n");
    write("in/b.jsonl", "{\"o\": {\"b\": true, \"a\": 2.5}}\n");
    assertThat(values(path("in")))
        .extracting(row -> row.getFirst().replace(" ", ""))
        .containsExactly("{\"a\":1.0,\"b\":null}", "{\"a\":2.5,\"b\":true}");
  }

  @Test
  void decodesEachFileWithItsOwnDictionary() throws IOException {
    writeEncoded("in/a.arrow", "red", "blue");
    writeEncoded("in/b.arrows", "blue", "green");
    run(path("in"), Filter.where("colour != red"), job -> job.to(Output.file(path("out.arrow"))));
    assertThat(values(path("out.arrow")))
        .containsExactly(List.of("blue"), List.of("blue"), List.of("green"));
  }

  private void writeEncoded(String name, String... colours) throws IOException {
    try (VarCharVector words = new VarCharVector("colour", allocator)) {
      for (int i = 0; i < colours.length; i++) {
        words.setSafe(i, colours[i].getBytes(StandardCharsets.UTF_8));
      }
      words.setValueCount(colours.length);
      Dictionary dictionary = new Dictionary(words, new DictionaryEncoding(1, false, null));
      DictionaryProvider dictionaries = new DictionaryProvider.MapDictionaryProvider(dictionary);
      try (VectorSchemaRoot rows =
              VectorSchemaRoot.of((FieldVector) DictionaryEncoder.encode(words, dictionary));
          TableWriter writer =
              TableWriter.open(
                  Output.file(path(name)), rows.getSchema(), dictionaries, allocator)) {
        writer.write(rows, dictionaries);
        writer.publish();
      }
    }
  }

  @Test
  void showsValuesOfAColumnThatStatisticsSettled() throws IOException, SQLException {
    parquet("a.parquet", "1 x");
    parquet("b.parquet", "2 x");
    Run run = filter(path("in"), "x > 5");
    assertThat(run.result().waterfall().initialCount()).isEqualTo(2);
    assertThat(run.result().steps().getFirst().heldValues().get("x")).contains("1");
  }
}
