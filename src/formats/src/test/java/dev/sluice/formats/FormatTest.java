package dev.sluice.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.DataException;
import dev.sluice.DisplayText;
import dev.sluice.Selection;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of single formats share. Each ends with its allocator empty. */
public abstract class FormatTest {
  /** Small, so that a damaged length which is believed fails the test. */
  protected final BufferAllocator allocator = new RootAllocator(256 << 20);

  @TempDir protected Path folder;
  private int files;

  @AfterEach
  void leavesNoMemory() {
    allocator.close();
  }

  /** Opens a file. */
  protected interface Opener {
    Source open(InputFile file) throws IOException;
  }

  /** Hears of the rows kept of each chunk, and closes them. */
  protected interface Taker {
    void take(Batch batch) throws IOException;
  }

  protected static Path publicData(String name) {
    Path path = Path.of(System.getProperty("sluice.testData", "absent")).resolve(name);
    if (Boolean.getBoolean("sluice.testData.required")) {
      assertThat(path).exists();
    }
    assumeTrue(Files.exists(path), "the public test files are absent: " + path);
    return path;
  }

  protected static List<Path> publicFiles(String name, String... endings) throws IOException {
    try (Stream<Path> all = Files.walk(publicData(name))) {
      return all.filter(p -> Arrays.stream(endings).anyMatch(p.toString()::endsWith))
          .sorted()
          .toList();
    }
  }

  protected static InputFile input(Path path) throws IOException {
    return Storage.local().find(path.toString()).orElseThrow();
  }

  /** A new file each time, as an old one may still be mapped. */
  protected Path save(byte[] bytes, String extension) throws IOException {
    return Files.write(folder.resolve("file" + files++ + "." + extension), bytes);
  }

  protected static List<Integer> allColumns(Source source) {
    return IntStream.range(0, source.schema().getFields().size()).boxed().toList();
  }

  /** Takes the rows whose numbers pass a test, after reading every other column as steps would. */
  protected static void take(Source source, LongPredicate keep, Taker taker) throws IOException {
    List<Integer> columns = allColumns(source);
    long rowsBefore = 0;
    try (Scan scan = source.scan(false)) {
      for (Chunk next = scan.next(); next != null; next = scan.next()) {
        try (Chunk chunk = next;
            Batch tested = chunk.read(columns.stream().filter(c -> c % 2 == 1).toList())) {
          long first = rowsBefore;
          int[] rows =
              IntStream.range(0, tested.rowCount()).filter(r -> keep.test(first + r)).toArray();
          taker.take(chunk.take(Selection.fromIndices(rows, tested.rowCount()), columns));
          rowsBefore += tested.rowCount();
          if (chunk.fault() != null) {
            throw chunk.fault();
          }
        }
      }
    }
  }

  protected static byte[] copy(
      Source source, LongPredicate keep, Function<WritableByteChannel, Sink> sinks)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Sink sink = sinks.apply(Channels.newChannel(bytes))) {
      take(source, keep, batch -> write(batch, sink));
      sink.finish();
    }
    return bytes.toByteArray();
  }

  protected static void write(Batch batch, Sink sink) throws IOException {
    if (batch.rowCount() == 0) {
      batch.close();
      return;
    }
    try (Sink.Encoded encoded = sink.encode(batch)) {
      encoded.write();
    }
  }

  /** Each row as its cells' display text, between bars. */
  protected static List<String> rows(Source source, LongPredicate keep) throws IOException {
    List<String> rows = new ArrayList<>();
    take(
        source,
        keep,
        batch -> {
          try (batch) {
            List<DisplayText> columns =
                batch.rows().getFieldVectors().stream()
                    .map(vector -> DisplayText.of(vector, batch.dictionaries()))
                    .toList();
            for (int i = 0; i < batch.rowCount(); i++) {
              int row = i;
              rows.add(
                  String.join("|", columns.stream().map(c -> String.valueOf(c.get(row))).toList()));
            }
          }
        });
    return rows;
  }

  protected static List<String> rows(Source source) throws IOException {
    return rows(source, _ -> true);
  }

  /**
   * Changes a few bytes at random, again and again, and counts the refusals. No other end is
   * allowed.
   */
  protected int refusalsOfDamage(byte[] sound, int trials, Opener opener) throws IOException {
    Random random = new Random(sound.length);
    int refusals = 0;
    for (int trial = 0; trial < trials; trial++) {
      byte[] damaged = sound.clone();
      for (int i = random.nextInt(3); i >= 0; i--) {
        damaged[random.nextInt(damaged.length)] =
            (byte) (random.nextBoolean() ? 0x7F : random.nextInt());
      }
      try (Source source = opener.open(input(save(damaged, "damaged")))) {
        take(source, row -> row % 3 != 0, Batch::close);
      } catch (DataException e) {
        refusals++;
      }
      assertThat(allocator.getAllocatedMemory()).as("trial %d", trial).isZero();
    }
    return refusals;
  }

  /** Runs statements in DuckDB, and gives the first column of the last. */
  protected static List<String> duckDb(String... statements) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("threads", "1");
    List<String> cells = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      for (String sql : statements) {
        if (statement.execute(sql)) {
          cells.clear();
          try (ResultSet result = statement.getResultSet()) {
            while (result.next()) {
              cells.add(result.getString(1));
            }
          }
        }
      }
    }
    return cells;
  }
}
