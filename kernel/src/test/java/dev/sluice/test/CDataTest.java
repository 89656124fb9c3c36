package dev.sluice.test;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.CData;
import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.Waterfall;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Batches;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Layouts;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.VectorReader;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.CDataDictionaryProvider;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CDataTest extends ArrowTest {
  private static final boolean ARROW_IGNORES_OFFSETS =
      Data.class.getPackage().getImplementationVersion().startsWith("19.");

  /** Arrow Java cuts the members of a dense union short on import if they have unused values. */
  static Stream<Field> layouts() {
    return Layouts.all().stream().filter(field -> !field.toString().contains("Dense"));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void filtersABatchOfAnyLayout(Field field) {
    Dice.trials(
        field + " exported",
        3,
        dice -> {
          BitSet rows = dice.rows(100);
          try (Table table =
              Table.random(List.of(field), 100, allocator, dice)
                  .with("keep", BOOL, cells(100, rows::get))) {
            assertColumns(apply(Filter.where("keep = true"), table, _ -> {}), table.cells(rows));
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"true, 3", "true, 64", "false, 3", "false, 64"})
  void aSliceGivesItsOwnRowsOrIsRefused(boolean ofColumns, int offset) {
    Table table =
        table()
            .with("x", INT32, cells(100, row -> row % 5 == 0 ? null : row))
            .with("s", TEXT, cells(100, row -> "row " + row))
            .with("b", BOOL, cells(100, row -> row % 3 == 0))
            .with(dictionary(field("d", TEXT), INT8), List.of(cells(100, row -> "v" + row % 4)));
    Consumer<ArrowArray> slice =
        array -> {
          slice(array, ofColumns ? 0 : offset, 20);
          for (long i = 0; ofColumns && i < 4; i++) {
            slice(
                ArrowArray.wrap(MemoryUtil.getLong(array.snapshot().children + 8 * i)), offset, 20);
          }
        };
    BitSet rows = new BitSet();
    IntStream.range(offset, offset + 20).filter(row -> row % 5 != 0 && row > 10).forEach(rows::set);

    if (ARROW_IGNORES_OFFSETS) {
      assertThatThrownBy(() -> apply(Filter.where("x > 10"), table, slice))
          .isInstanceOf(DataException.class)
          .hasMessageContaining("Arrow 20");
    } else {
      assertColumns(apply(Filter.where("x > 10"), table, slice), table.cells(rows));
    }
  }

  @Test
  void aSliceFromTheStartEndsWhereItShould() {
    Table table = column(INT32, 1, 2, 3, 4);
    assertColumns(
        apply(Filter.where("x > 1"), table, array -> slice(array, 0, 3)),
        table.cells(BitSet.valueOf(new long[] {0b0110})));
  }

  @Test
  void anInvalidStepReleasesTheInput() {
    Table table = column(INT32, 1);
    assertThatThrownBy(() -> apply(Filter.where("y > 1"), table, _ -> {}))
        .isInstanceOf(InvalidStepException.class);
    Batches source = new Batches(table, 1, allocator);
    try (ArrowArrayStream input = exported(source);
        ArrowArrayStream output = ArrowArrayStream.allocateNew(allocator)) {
      assertThatThrownBy(() -> CData.stream(Filter.where("y > 1"), input, output, allocator))
          .isInstanceOf(InvalidStepException.class);
    }
    assertThat(source.isClosed()).isTrue();
  }

  @Test
  void theInputIsNotCopied() {
    Table table = column(INT64, cells(100_000, row -> row));
    try (ArrowArray input = ArrowArray.allocateNew(allocator);
        ArrowSchema inputSchema = ArrowSchema.allocateNew(allocator);
        ArrowArray output = ArrowArray.allocateNew(allocator);
        ArrowSchema outputSchema = ArrowSchema.allocateNew(allocator)) {
      Data.exportVectorSchemaRoot(allocator, table.batch(), null, input, inputSchema);
      CData.apply(
          Filter.where("x >= 10").withSharedBuffers(),
          input,
          inputSchema,
          output,
          outputSchema,
          allocator);
      try (VectorSchemaRoot kept =
          Data.importVectorSchemaRoot(allocator, output, outputSchema, null)) {
        assertThat(kept.getVector(0).getDataBufferAddress())
            .isEqualTo(table.vector(0).getDataBufferAddress() + 10 * 8);
      }
    }
  }

  @Test
  void aStreamCarriesRowsDictionariesAndErrors() throws IOException {
    Table table =
        table().with(dictionary(field("x", TEXT), INT8), List.of("1", "5", "7", "2", "9", "bad"));
    Batches source = new Batches(table, 2, allocator);
    try (ArrowArrayStream input = exported(source);
        ArrowArrayStream output = ArrowArrayStream.allocateNew(allocator)) {
      Supplier<Waterfall> counts = CData.stream(Filter.where("x > 4"), input, output, allocator);
      try (ArrowReader kept = Data.importArrayStream(allocator, output)) {
        for (String expected : List.of("5", "7")) {
          assertThat(kept.loadNextBatch()).isTrue();
          assertThat(VectorReader.read(kept.getVectorSchemaRoot().getVector(0), kept))
              .containsExactly(expected);
        }
        assertThatThrownBy(kept::loadNextBatch).hasMessageContainingAll("row 6", "'bad'");
      }
      assertThat(counts.get().finalCount()).isEqualTo(2);
    }
    assertThat(source.isClosed()).isTrue();
  }

  @Test
  void duckDbIntoSluiceIntoDuckDb() throws Exception {
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    try (DuckDBConnection producer =
            (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:", offline);
        DuckDBConnection consumer = producer.duplicate();
        Statement source = producer.createStatement();
        Statement sink = consumer.createStatement();
        ArrowArrayStream output = ArrowArrayStream.allocateNew(allocator)) {
      source.execute(
          """
          CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');
          CREATE TABLE t AS SELECT i AS id, nullif(i % 90, 50)::INT AS age, 'name ' || i AS name,
            (['sad', 'fine', 'glad', NULL][i % 4 + 1])::mood AS mood, (i / 8)::DECIMAL(12, 3) AS price,
            DATE '2024-01-01' + (i % 400)::INT AS day, [i, NULL] AS pair, {'a': i % 3 = 0} AS nested,
            MAP {'k': i} AS tags, to_days(i::INT) AS wait
          FROM range(100000) r(i)
          """);
      Filter filter =
          Filter.where(
                  "age > 18",
                  "mood != sad",
                  "name contains 7",
                  "price <= 9000.125",
                  "day >= 2024-03-01")
              .withThreads(2);
      Supplier<Waterfall> counts;
      try (ArrowArrayStream input =
          exported(
              (ArrowReader)
                  source
                      .executeQuery("FROM t")
                      .unwrap(DuckDBResultSet.class)
                      .arrowExportStream(allocator, 40_000))) {
        counts = CData.stream(filter, input, output, allocator);
      }
      consumer.registerArrowStream("kept", output);
      sink.execute("CREATE TABLE actual AS FROM kept");
      sink.execute(
          """
          CREATE TABLE expected AS FROM t WHERE age > 18 AND mood != 'sad' AND contains(name, '7')
            AND price <= 9000.125 AND day >= '2024-03-01'
          """);

      assertThat(count(sink, "FROM actual"))
          .isPositive()
          .isEqualTo(count(sink, "FROM expected"))
          .isEqualTo(counts.get().finalCount());
      assertThat(count(sink, "FROM expected EXCEPT ALL FROM actual")).isZero();
      assertThat(counts.get().initialCount()).isEqualTo(100_000);
    }
  }

  private static long count(Statement statement, String query) throws SQLException {
    try (ResultSet result = statement.executeQuery("SELECT count(*) FROM (" + query + ")")) {
      result.next();
      return result.getLong(1);
    }
  }

  private ArrowArrayStream exported(ArrowReader reader) {
    ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
    Data.exportArrayStream(allocator, reader, stream);
    return stream;
  }

  private static void slice(ArrowArray array, int offset, int length) {
    ArrowArray.Snapshot fields = array.snapshot();
    fields.offset = offset;
    fields.length = length;
    fields.null_count = fields.null_count == 0 ? 0 : -1;
    array.save(fields);
  }

  private List<List<Object>> apply(Filter filter, Table table, Consumer<ArrowArray> alter) {
    try (ArrowArray input = ArrowArray.allocateNew(allocator);
        ArrowSchema inputSchema = ArrowSchema.allocateNew(allocator);
        ArrowArray output = ArrowArray.allocateNew(allocator);
        ArrowSchema outputSchema = ArrowSchema.allocateNew(allocator);
        CDataDictionaryProvider dictionaries = new CDataDictionaryProvider()) {
      Data.exportVectorSchemaRoot(
          allocator, table.batch(), table.dictionaries(), input, inputSchema);
      alter.accept(input);
      Waterfall waterfall =
          CData.apply(filter, input, inputSchema, output, outputSchema, allocator);
      try (VectorSchemaRoot kept =
          Data.importVectorSchemaRoot(allocator, output, outputSchema, dictionaries)) {
        assertThat(waterfall.finalCount()).isEqualTo(kept.getRowCount());
        return VectorReader.read(kept, dictionaries);
      }
    }
  }
}
