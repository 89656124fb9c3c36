package dev.sluice.bench.generate;

import static java.util.stream.Collectors.joining;

import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.data.Table;
import dev.sluice.bench.engine.DuckDbEngine;
import dev.sluice.bench.suite.Term;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.duckdb.DuckDBConnection;

/** A small copy of a generated table, which DuckDB answers questions about. */
final class Sample implements AutoCloseable {
  private static final double SCALE = 0.01;

  /** Every tenth value in order stands for a thousandth of the rows. */
  private static final int QUANTILE_STEP = 10;

  private final String table;
  private final List<Field> fields;
  private final int rows;
  private final DuckDBConnection connection;
  private final Map<String, Quantiles> known = new HashMap<>();

  /**
   * Evenly spaced values of an expression in ascending order, without its NULLs.
   *
   * @param type DuckDB's name for their type
   * @param present the share of rows that are not NULL
   */
  record Quantiles(String type, List<String> values, double present) {}

  private interface Reader<T> {
    T read(ResultSet result) throws SQLException;
  }

  Sample(String table, DataFolder data) throws IOException, SQLException {
    this.table = table;
    connection = DuckDbEngine.connect();
    try (var allocator = new RootAllocator();
        Table small = new DataFolder(data.parent(), SCALE).load(table, allocator)) {
      fields = small.rows().getSchema().getFields();
      rows = small.rows().getRowCount();
      DuckDbEngine.copy(small, connection, "t", allocator);
    }
  }

  String table() {
    return table;
  }

  List<Field> fields() {
    return fields;
  }

  /** The value of a DuckDB expression in some row. */
  String anyValue(String expression, SplittableRandom random) {
    return Generator.pick(quantiles(expression).values(), random);
  }

  Quantiles quantiles(String expression) {
    return known.computeIfAbsent(
        expression,
        _ ->
            query(
                "SELECT x, x::VARCHAR FROM (SELECT "
                    + expression
                    + " AS x FROM t) WHERE x IS NOT NULL ORDER BY x",
                result -> {
                  String type = result.getMetaData().getColumnTypeName(1);
                  List<String> values = new ArrayList<>();
                  int present = 0;
                  while (result.next()) {
                    if (present++ % QUANTILE_STEP == 0) {
                      values.add(result.getString(2));
                    }
                  }
                  return new Quantiles(type, values, (double) present / rows);
                }));
  }

  /** The share of the rows that each condition keeps. */
  List<Double> shares(List<Term.Sql> conditions) {
    return query(
        conditions.stream()
            .map(condition -> "count_if(" + condition.duckdb().getFirst() + ")")
            .collect(joining(", ", "SELECT ", " FROM t")),
        result -> {
          result.next();
          List<Double> shares = new ArrayList<>();
          for (int i = 1; i <= conditions.size(); i++) {
            shares.add(result.getDouble(i) / rows);
          }
          return shares;
        });
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private <T> T query(String sql, Reader<T> reader) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      return reader.read(result);
    } catch (SQLException e) {
      throw new IllegalStateException("DuckDB failed on " + sql, e);
    }
  }
}
