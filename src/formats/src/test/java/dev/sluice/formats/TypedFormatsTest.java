package dev.sluice.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.formats.job.FilterJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrow IPC, Parquet and JSON through the calls that library users make. */
class TypedFormatsTest extends FormatTest {
  private static final List<String> EXTENSIONS =
      List.of("arrow", "arrows", "parquet", "json", "jsonl.gz");

  private static final String ORDERS =
      """
      {"id": 1, "total": 250.5, "day": "2024-02-29", "lines": [{"sku": "é", "n": 2}, null]}
      {"id": 2, "total": 99.0}
      {"id": 3, "total": 100.25, "lines": []}
      """;

  private void pipe(Path from, Filter filter, Path to) throws IOException {
    try (ArrowReader all = new Inputs(allocator).reader(from.toString());
        TableWriter out =
            TableWriter.open(
                Output.file(to.toString()), all.getVectorSchemaRoot().getSchema(), all, allocator);
        ArrowReader kept = filter.stream(all, allocator)) {
      out.write(kept);
      out.publish();
    }
  }

  private List<String> rows(Path file) throws IOException {
    try (Source source = new Inputs(allocator).open(file.toString())) {
      return rows(source);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"arrow", "arrows", "parquet", "json", "jsonl.gz"})
  void eachIsAReaderAndAWriter(String extension) throws IOException {
    Path orders = folder.resolve("orders." + extension);
    pipe(save(ORDERS.getBytes(UTF_8), "jsonl"), Filter.where(), orders);
    for (String other : EXTENSIONS) {
      Path large = folder.resolve("large." + other);
      pipe(orders, Filter.where("total > 100"), large);
      assertThat(rows(large))
          .as(other)
          .containsExactly("1|250.5|2024-02-29|[{\"sku\":\"é\",\"n\":2},null]", "3|100.25|null|[]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"arrow", "parquet"})
  void aTableWithNoRowsKeepsItsColumns(String extension) throws IOException {
    Path none = folder.resolve("none." + extension);
    pipe(save(ORDERS.getBytes(UTF_8), "jsonl"), Filter.where("id > 9"), none);
    try (Source source = new Inputs(allocator).open(none.toString())) {
      assertThat(source.schema().getFields())
          .extracting("name")
          .containsExactly("id", "total", "day", "lines");
      assertThat(rows(source)).isEmpty();
    }
  }

  @Test
  void aFolderOfMixedFilesIsOneTable() throws IOException {
    Path parts = Files.createDirectory(folder.resolve("parts"));
    pipe(save(ORDERS.getBytes(UTF_8), "jsonl"), Filter.where("id = 1"), parts.resolve("a.parquet"));
    Files.writeString(
        parts.resolve("b.jsonl"),
        "{\"total\": 7, \"id\": 4, \"lines\": [{\"sku\": \"b\", \"n\": 1}]}");
    Path all = folder.resolve("all.arrow");
    try (Source source =
        new Inputs(allocator)
            .open(parts.resolve("a.parquet").toString(), parts.resolve("b.jsonl").toString())) {
      new FilterJob(source, Filter.where("total > 0"), allocator)
          .to(Output.file(all.toString()))
          .run();
    }
    assertThat(rows(all))
        .containsExactly(
            "1|250.5|2024-02-29|[{\"sku\":\"é\",\"n\":2},null]",
            "4|7.0|null|[{\"sku\":\"b\",\"n\":1}]");
  }
}
