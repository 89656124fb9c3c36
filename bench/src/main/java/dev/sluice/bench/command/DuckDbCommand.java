package dev.sluice.bench.command;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.bench.engine.DuckDbEngine;
import dev.sluice.bench.engine.SqlDialect;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;

/**
 * DuckDB from file to file. Its core reads and writes no Arrow IPC, so Arrow Java does that for it.
 */
public final class DuckDbCommand implements AutoCloseable {
  private static final int BATCH_ROWS = 65_536;

  private final DuckDBConnection connection = DuckDbEngine.connect();
  private final Statement statement = connection.createStatement();

  DuckDbCommand() throws SQLException {}

  /** Takes the input, the output, a predicate and a thread count. */
  public static void main(String[] args) throws SQLException, IOException {
    try (var duckdb = new DuckDbCommand()) {
      duckdb.statement.execute("SET threads = " + Integer.parseInt(args[3]));
      duckdb.copy(
          "SELECT * FROM " + duckdb.source(Path.of(args[0])) + " WHERE " + args[2],
          Path.of(args[1]));
    }
  }

  void execute(String sql) throws SQLException {
    statement.execute(sql);
  }

  /** Names a file for one query. */
  String source(Path file) throws IOException {
    if (!isArrow(file)) {
      return SqlDialect.text(file.toString());
    }
    // DuckDB closes the reader. The allocator holds only the stream's few bytes after that.
    BufferAllocator allocator = new RootAllocator();
    ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
    Data.exportArrayStream(
        allocator, new ArrowFileReader(FileChannel.open(file), allocator), stream);
    connection.registerArrowStream("source", stream);
    return "source";
  }

  /** Writes a query's rows in the format that the file's extension names. */
  void copy(String query, Path file) throws SQLException, IOException {
    if (!isArrow(file)) {
      statement.execute("COPY (" + query + ") TO " + SqlDialect.text(file.toString()));
      return;
    }
    statement.execute("SET jdbc_stream_results = true");
    try (var allocator = new RootAllocator();
        var result = (DuckDBResultSet) statement.executeQuery(query);
        var batches = (ArrowReader) result.arrowExportStream(allocator, BATCH_ROWS);
        var channel = FileChannel.open(file, CREATE, WRITE, TRUNCATE_EXISTING);
        var writer = new ArrowFileWriter(batches.getVectorSchemaRoot(), batches, channel)) {
      while (batches.loadNextBatch()) {
        writer.writeBatch();
      }
    }
  }

  /** Makes a file's rows the table {@code name}. */
  void load(Path file, String name) throws SQLException, IOException {
    statement.execute("CREATE TABLE " + name + " AS FROM " + source(file));
  }

  long countRows(Path file) throws SQLException, IOException {
    try (ResultSet result = statement.executeQuery("SELECT count(*) FROM " + source(file))) {
      result.next();
      return result.getLong(1);
    }
  }

  String version() throws SQLException {
    return DuckDbEngine.version(connection);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static boolean isArrow(Path file) {
    return file.toString().endsWith(".arrow");
  }
}
