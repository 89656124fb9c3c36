package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.cli.DamageSweep.Tolerance;
import dev.sluice.delta.DeltaTable;
import dev.sluice.delta.DeltaWriter;
import dev.sluice.delta.TableDefinition;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.Output;
import dev.sluice.formats.Sink;
import dev.sluice.formats.TableWriter;
import dev.sluice.formats.ipc.Compression;
import dev.sluice.formats.ipc.IpcSink;
import dev.sluice.formats.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Cuts, flipped bits and false lengths end in a clear error, within little memory, with no output
 * and no leak. {@code -Dsluice.places=100000} damages every byte.
 */
@Timeout(600)
class DamagedFilesTest {
  private static final int PLACES = Integer.getInteger("sluice.places", 20);
  private static final Filter FILTER = Filter.where("id > 3", "kind != b");
  private static final String ROWS =
      """
      SELECT i AS id, ['a', 'b', 'c'][i % 3 + 1] AS kind, nullif('text ' || i * 7919, 'text 0') AS note,
        i / 7 AS ratio, (i * 1.25)::DECIMAL(20, 2) AS price, i % 2 = 0 AS even,
        TIMESTAMP '2024-03-01' + INTERVAL (i) HOUR AS seen, range(i % 4) AS items, {'x': i::INT} AS point
      FROM range(24) AS numbers(i)""";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uncompressed",
        "snappy",
        "zstd",
        "gzip",
        "lz4",
        "brotli",
        "uncompressed, PARQUET_VERSION V2"
      })
  void parquetFromDuckDb(String codec) throws IOException, SQLException {
    Path file = fromDuckDb(codec);
    sweep(file, file, Tolerance.CHANGED_BYTES);
  }

  @ParameterizedTest
  @CsvSource({"parquet, CHANGED_BYTES", "csv.gz, SAME_ROWS", "jsonl.gz, SAME_ROWS"})
  void ownOutput(String extension, Tolerance tolerance) throws IOException, SQLException {
    Path file = folder.resolve("own." + extension);
    Run.sluice("filter", fromDuckDb("snappy"), "-o", file).succeeds();
    sweep(file, file, tolerance);
  }

  @ParameterizedTest
  @CsvSource({"FILE, NONE", "STREAM, NONE", "FILE, LZ4", "STREAM, ZSTD"})
  void arrow(IpcSink.Form form, Compression compression) throws IOException, SQLException {
    Path file = folder.resolve("own.arrow");
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader reader = new Inputs(allocator).reader(fromDuckDb("snappy").toString());
        var channel = Channels.newChannel(Files.newOutputStream(file));
        TableWriter writer =
            TableWriter.open(
                layout ->
                    new IpcSink(channel, layout.schema(), reader, form, compression, allocator),
                reader.getVectorSchemaRoot().getSchema(),
                allocator)) {
      writer.write(reader);
      writer.publish();
    }
    sweep(
        file,
        file,
        form == IpcSink.Form.FILE
            ? Tolerance.CHANGED_BYTES
            : Tolerance.CHANGED_BYTES_OR_FEWER_RECORDS);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 0.json, CHANGED_BYTES_OR_FEWER_RECORDS",
    "2, 1.json, CHANGED_BYTES_OR_FEWER_RECORDS",
    "1, .parquet, CHANGED_BYTES",
    "3, checkpoint.parquet, CHANGED_BYTES",
    "3, _last_checkpoint, SAME_ROWS"
  })
  void delta(int commits, String ending, Tolerance tolerance) throws IOException, SQLException {
    Path table = table(commits);
    try (Stream<Path> files = Files.walk(table)) {
      Path file =
          files.filter(path -> path.toString().endsWith(ending)).sorted().findFirst().orElseThrow();
      sweep(table, file, tolerance);
    }
  }

  @Test
  void aFalseLengthInACheckpointIsNotAllocated() throws IOException, SQLException {
    Path table = table(3);
    Path checkpoint = table.resolve("_delta_log/%020d.checkpoint.parquet".formatted(2));
    byte[] sound = Files.readAllBytes(checkpoint);
    ByteBuffer tail =
        ByteBuffer.wrap(sound, sound.length - 8, 8).slice().order(ByteOrder.LITTLE_ENDIAN);
    int start = sound.length - 8 - tail.getInt(0);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(sound, start, tail.getInt(0)));
    footer
        .row_groups
        .getFirst()
        .columns
        .forEach(column -> column.meta_data.total_compressed_size = 1L << 36);
    var lying = new ByteArrayOutputStream();
    lying.write(sound, 0, start);
    Util.writeFileMetaData(footer, lying);
    tail.putInt(0, lying.size() - start);
    lying.write(sound, sound.length - 8, 8);
    Files.write(checkpoint, lying.toByteArray());

    Run.sluice("filter", table).fails(1, "checkpoint.parquet", "past the end of the file");
  }

  private Path table(int commits) throws IOException, SQLException {
    Path table = folder.resolve("table");
    String rows = fromDuckDb("snappy").toString();
    for (int commit = 0; commit < commits; commit++) {
      try (BufferAllocator allocator = new RootAllocator();
          ArrowReader reader = new Inputs(allocator).reader(rows);
          TableWriter writer =
              TableWriter.open(
                  layout -> append(table.toString(), layout),
                  reader.getVectorSchemaRoot().getSchema(),
                  allocator)) {
        writer.write(reader);
        writer.publish();
      }
    }
    return table;
  }

  private static Sink append(String path, Output.Layout layout) throws IOException {
    var definition =
        new TableDefinition(
            layout.schema(), null, List.of("kind"), Map.of("delta.checkpointInterval", "2"));
    var table = DeltaTable.find(Storage.local(), path);
    return table.isPresent()
        ? DeltaWriter.append(table.get(), definition, layout.allocator())
        : DeltaWriter.create(Storage.local(), path, definition, layout.allocator());
  }

  private void sweep(Path input, Path file, Tolerance tolerance) throws IOException {
    DamageSweep sweep = new DamageSweep(input, FILTER, folder.resolve("outputs"));
    sweep.sweep(file, PLACES, tolerance);
    assertThat(sweep.faults).as("of %d damaged files", sweep.trials).isEmpty();
    assertThat(sweep.refusals > 0 || tolerance == Tolerance.SAME_ROWS).isTrue();
  }

  private Path fromDuckDb(String codec) throws SQLException {
    Path file = folder.resolve("duck.parquet");
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        Statement statement = connection.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (COMPRESSION %s)".formatted(ROWS, file, codec));
    }
    return file;
  }
}
