package dev.sluice.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.DisplayText;
import dev.sluice.Filter;
import dev.sluice.formats.job.FilterJob;
import dev.sluice.formats.job.JobResult;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder to work in, an allocator that must end empty, and short ways to run a job. */
public abstract class FileTestBase {
  @TempDir protected Path folder;
  protected final BufferAllocator allocator = new RootAllocator();
  protected ReadOptions.Builder options = ReadOptions.builder();

  /** A job's result, and the CSV that it wrote. */
  public record Run(JobResult result, String text) {}

  @AfterEach
  void closeAllocator() {
    allocator.close();
  }

  protected String write(String name, String text) throws IOException {
    return write(name, text.getBytes(UTF_8));
  }

  protected String write(String name, byte[] bytes) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes).toString();
  }

  protected String path(String name) {
    return folder.resolve(name).toString();
  }

  protected static String lines(int count, IntFunction<String> line) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(line.apply(i)).append('\n');
    }
    return text.toString();
  }

  protected Inputs inputs() {
    return new Inputs(allocator).options(options.build());
  }

  protected Run filter(String input, String... conditions) throws IOException {
    return run(input, Filter.where(conditions), job -> job);
  }

  protected Run run(String input, Filter filter, UnaryOperator<FilterJob> settings)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Source source = inputs().open(input)) {
      FilterJob job =
          new FilterJob(source, filter, allocator).threads(3).to(Output.stream(out, Format.CSV));
      return new Run(settings.apply(job).run(), out.toString(UTF_8));
    }
  }

  /** Each column as {@code name: type}, once all rows are known. */
  protected List<String> columns(String input) throws IOException {
    try (ArrowReader reader = inputs().reader(input)) {
      return reader.getVectorSchemaRoot().getSchema().getFields().stream()
          .map(Object::toString)
          .toList();
    }
  }

  /** The values as display text, row by row. */
  protected List<List<String>> values(String input) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    try (ArrowReader reader = inputs().reader(input)) {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot batch = reader.getVectorSchemaRoot();
        List<DisplayText> texts =
            batch.getFieldVectors().stream().map(vector -> DisplayText.of(vector, reader)).toList();
        for (int row = 0; row < batch.getRowCount(); row++) {
          List<String> cells = new ArrayList<>();
          for (DisplayText text : texts) {
            cells.add(text.get(row));
          }
          rows.add(cells);
        }
      }
    }
    return rows;
  }

  protected static List<List<String>> duckDb(String query) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        Statement statement = connection.createStatement();
        ResultSet result = statement.execute(query) ? statement.getResultSet() : null) {
      List<List<String>> rows = new ArrayList<>();
      while (result != null && result.next()) {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          cells.add(result.getString(column));
        }
        rows.add(cells);
      }
      return rows;
    }
  }

  protected static Path publicData(String name) {
    Path path = Path.of(System.getProperty("sluice.testData", "absent"), name);
    assumeTrue(
        Files.exists(path) || Boolean.getBoolean("sluice.testData.required"),
        "no public test data at " + path);
    return path;
  }
}
