package dev.sluice.bench.engine;

import static java.util.stream.Collectors.joining;

import dev.sluice.bench.data.Table;
import dev.sluice.bench.suite.Case;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;

/** DuckDB by JDBC, on its own in-memory tables, with the result drained as Arrow. */
public final class DuckDbEngine extends JvmEngine {
  private static final int RESULT_BATCH_ROWS = 16_384;

  DuckDbEngine(Job job, BufferAllocator allocator) {
    super(job, allocator);
  }

  /** An empty in-memory database, which fetches no extensions. */
  public static DuckDBConnection connect() throws SQLException {
    var settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");

    return (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  public static String version(DuckDBConnection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductVersion() + " (JDBC)";
  }

  @Override
  Session open(Table table) throws SQLException, IOException {
    return new Database(table);
  }

  private final class Database implements Session {
    private final DuckDBConnection connection = connect();
    private final Table table;
    private String loadedKeys = "";
    private boolean streaming;

    Database(Table table) throws SQLException, IOException {
      this.table = table;
      copy(table, connection, "t", allocator);
      execute(connection, "SET jdbc_stream_results = false");
    }

    @Override
    public Measurement measure(Case c, int threads) throws Exception {
      if (c.keys().isPresent() && !c.keys().get().table().equals(loadedKeys)) {
        loadedKeys = c.keys().get().table();
        copy(keyTable(loadedKeys), connection, "k", allocator);
      }
      execute(connection, "SET threads = " + threads);
      boolean counts = c.work() == Case.Work.COUNT;
      List<Callable<Long>> forms = new ArrayList<>();
      for (String query : SqlDialect.DUCKDB.queries(c, table.rows().getSchema())) {
        // Small results are faster held whole, and large ones streamed.
        if (!counts) {
          forms.add(() -> run(query, false, true));
        }
        forms.add(() -> run(query, counts, false));
      }
      Budget.Timing timing = job.budget().of(c).fastest(forms);
      return result(c, threads, version(connection), timing, Map.of());
    }

    @Override
    public void close() throws SQLException {

      connection.close();
    }

    private long run(String query, boolean counts, boolean stream)
        throws SQLException, IOException {
      // Only a form's first run, which is its warm-up, pays for the switch.
      if (stream != streaming) {
        streaming = stream;
        execute(connection, "SET jdbc_stream_results = " + stream);
      }
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery(query)) {
        if (counts) {
          result.next();
          return result.getLong(1);
        }
        try (var batches =
            (ArrowReader)
                ((DuckDBResultSet) result).arrowExportStream(allocator, RESULT_BATCH_ROWS)) {
          return BatchReader.drain(batches);
        }
      }
    }
  }

  /** Copies a table into one of DuckDB's own. */
  public static void copy(
      Table source, DuckDBConnection connection, String name, BufferAllocator allocator)
      throws SQLException, IOException {
    var columns = new StringJoiner(", ");
    for (Field field : source.rows().getSchema().getFields()) {
      String column = SqlDialect.quote(field.getName());
      columns.add(column + enumCast(field, source) + " AS " + column);
    }
    try (var batches = new BatchReader.Batches(source, Integer.MAX_VALUE);
        var stream = ArrowArrayStream.allocateNew(allocator)) {
      Data.exportArrayStream(allocator, new BatchReader(batches, allocator), stream);
      connection.registerArrowStream("source", stream);
      execute(connection, "RESET threads");
      execute(
          connection, "CREATE OR REPLACE TABLE " + name + " AS SELECT " + columns + " FROM source");
      execute(connection, "DROP VIEW source");
    }
  }

  /** An ENUM is DuckDB's dictionary column. */
  private static String enumCast(Field field, Table source) {
    if (field.getDictionary() == null) {
      return "";
    }
    FieldVector values = source.dictionaries().lookup(field.getDictionary().getId()).getVector();
    return IntStream.range(0, values.getValueCount())
        .mapToObj(i -> SqlDialect.text(String.valueOf(values.getObject(i))))
        .collect(joining(", ", "::ENUM(", ")"));
  }

  private static void execute(DuckDBConnection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
