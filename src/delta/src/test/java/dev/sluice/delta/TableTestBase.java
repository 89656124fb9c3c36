package dev.sluice.delta;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.DisplayText;
import dev.sluice.Filter;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.job.FilterJob;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

abstract class TableTestBase {
  static final Storage STORAGE = Storage.local();

  final BufferAllocator allocator = new RootAllocator();
  @TempDir Path folder;

  @AfterEach
  void nothingLeaks() {
    allocator.close();
  }

  static Path publicTables() {
    Path path = Path.of(System.getProperty("sluice.testData", "absent"), "delta");
    assumeTrue(
        Files.exists(path) || Boolean.getBoolean("sluice.testData.required"),
        "no public test data at " + path);
    return path;
  }

  static DeltaTable table(Path path) throws IOException {
    return DeltaTable.require(STORAGE, path.toString());
  }

  Source csv(String text) throws IOException {
    Path file = Files.writeString(Files.createTempFile(folder, "in", ".csv"), text);
    var options = ReadOptions.builder().separator(',').header(true).build();
    return new Inputs(allocator).options(options).open(file.toString());
  }

  /** Takes over the source. */
  void copy(Source source, Path to, String... partitionColumns) throws IOException {
    try (source) {
      new FilterJob(source, Filter.of(List.of()), allocator)
          .to(new DeltaOutput(STORAGE, to.toString(), List.of(partitionColumns)))
          .run();
    }
  }

  /** Each row as its cells with bars between them. */
  List<String> rows(Path table) throws IOException {
    return rows(table(table).open(allocator));
  }

  /** Takes over the source. */
  List<String> rows(Source source) throws IOException {
    List<String> rows = new ArrayList<>();
    try (source) {
      new Workforce(2)
          .forEachBatch(
              source,
              IntStream.range(0, source.schema().getFields().size()).boxed().toList(),
              batch -> {
                List<DisplayText> columns =
                    batch.rows().getFieldVectors().stream()
                        .map(vector -> DisplayText.of(vector, batch.dictionaries()))
                        .toList();
                for (int row = 0; row < batch.rowCount(); row++) {
                  int at = row;
                  rows.add(columns.stream().map(c -> c.get(at)).collect(Collectors.joining("|")));
                }
              });
    }
    return rows;
  }

  /** A copy of a table that release 0.1.0 wrote. */
  Path released(String name) throws IOException {
    Path from = Path.of("src/test/resources/written-by-0.1.0", name);
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(name).resolve(from.relativize(file)));
      }
    }
    return folder.resolve(name);
  }
}
