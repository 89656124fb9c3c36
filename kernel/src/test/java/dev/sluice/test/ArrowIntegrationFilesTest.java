package dev.sluice.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.internal.Vectors;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Batches;
import dev.sluice.test.support.Cells;
import dev.sluice.test.support.IntegrationJson;
import dev.sluice.test.support.VectorReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Batches that Arrow C++ wrote give the cells of their JSON, under several selections. */
class ArrowIntegrationFilesTest extends ArrowTest {
  /** Arrow Java has no vectors for 32-bit and 64-bit decimals. */
  private static final Set<String> UNLOADABLE =
      Set.of("generated_decimal32", "generated_decimal64");

  @TestFactory
  Stream<DynamicTest> everyFile() throws IOException {
    Path folder = Path.of(System.getProperty("sluice.testData", ""), "arrow-ipc");
    Assumptions.assumeTrue(
        Boolean.getBoolean("sluice.testData.required") || Files.isDirectory(folder),
        "no test data in " + folder);
    try (Stream<Path> all = Files.walk(folder)) {
      List<Path> files =
          all.filter(file -> file.toString().matches(".*\\.(stream|arrow_file)")).sorted().toList();
      assertThat(files).isNotEmpty();
      return files.stream()
          .map(
              file ->
                  DynamicTest.dynamicTest(folder.relativize(file).toString(), () -> check(file)));
    }
  }

  private void check(Path file) throws IOException {
    String name = file.getFileName().toString().replaceFirst("\\..*", "");
    IntegrationJson json = new IntegrationJson(file.resolveSibling(name + ".json.gz"));
    if (name.equals("generated_duplicate_fieldnames")) {
      checkRepeatedNames(file, json);
      return;
    }
    try (ArrowReader reader =
        file.toString().endsWith(".stream")
            ? new ArrowStreamReader(
                Files.newByteChannel(file), allocator, CommonsCompressionFactory.INSTANCE)
            : new ArrowFileReader(
                Files.newByteChannel(file), allocator, CommonsCompressionFactory.INSTANCE)) {
      if (UNLOADABLE.contains(name)) {
        assertThat(catchThrowable(() -> Batches.drain(reader))).isNotNull();
        return;
      }
      int batches = 0;
      while (reader.loadNextBatch()) {
        checkBatch(reader.getVectorSchemaRoot(), reader, json.batch(batches++));
      }
      assertThat(batches).isEqualTo(json.batchCount());
    }
  }

  /** Arrow's readers make structs that drop a child whose name is repeated. */
  private void checkRepeatedNames(Path file, IntegrationJson json) throws IOException {
    int magic = file.toString().endsWith(".stream") ? 0 : 8;
    try (ReadChannel channel = new ReadChannel(Files.newByteChannel(file).position(magic));
        VectorSchemaRoot batch =
            Vectors.create(MessageSerializer.deserializeSchema(channel), 0, allocator);
        ArrowRecordBatch buffers = MessageSerializer.deserializeRecordBatch(channel, allocator)) {
      new VectorLoader(batch).load(buffers);
      checkBatch(batch, null, json.batch(0));
    }
  }

  private void checkBatch(
      VectorSchemaRoot batch, ArrowReader dictionaries, List<List<Object>> columns) {
    int length = batch.getRowCount();
    List<IntPredicate> selections =
        List.of(
            _ -> true,
            _ -> false,
            row -> row % 2 == 1,
            row -> row % 7 != 2,
            row -> row >= 3,
            row -> row == length - 1);
    for (IntPredicate selected : selections) {
      int[] rows = IntStream.range(0, length).filter(selected).toArray();
      for (Filter filter : List.of(Filter.of(), Filter.of().withSharedBuffers())) {
        try (Filtered result =
            filter
                .select(batch, Selection.fromIndices(rows, length))
                .gather(batch, dictionaries, allocator)) {
          assertThat(result.rows().getSchema()).isEqualTo(batch.getSchema());
          assertColumns(
              VectorReader.read(result.rows(), result.dictionaries()),
              columns.stream()
                  .map(cells -> Arrays.stream(rows).mapToObj(cells::get).toList())
                  .toList());
        }
      }
    }
    for (int i = 0; i < columns.size(); i++) {
      List<Object> cells = columns.get(i);
      assertThat(
              Filter.of(Step.of(Condition.isNull(Column.at(i))))
                  .select(batch, dictionaries)
                  .toIndices())
          .isEqualTo(
              IntStream.range(0, length).filter(row -> Cells.isNull(cells.get(row))).toArray());
    }
  }
}
