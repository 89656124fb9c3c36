package dev.sluice.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.FormatTest;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.ipc.IpcSource;
import dev.sluice.formats.parquet.ParquetSink.Codec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest extends FormatTest {
  /**
   * Part of the copy of each file that DuckDB refuses or reads otherwise. The values are those of
   * Arrow C++, but the last, which both peers overflow: that is the one which Spark was given.
   */
  private static final Map<String, String> KNOWN_VALUES =
      Map.of(
          "byte_stream_split_extended.gzip.parquet",
          "'flba5_plain': 03795, 'flba5_byte_stream_split': 03795, 'decimal_plain': 1003.858, 'decimal_byte_stream_split': 1003.858}",
          "nested_structs.rust.parquet",
          "'ul_observation_date': {'min': '52951-07-27 10:00:00+00'",
          "map_no_value.parquet",
          "'my_map_no_v': [7, 8, 9], 'my_list': [7, 8, 9]}",
          "int96_from_spark.parquet",
          "'9999-12-31 03:00:00+00'}, {'a': '2024-12-30 23:00:00+00'}, {'a': NULL}, {'a': '290000-12-30 23:00:00+00'}");

  private ParquetSource open(Path file) throws IOException {
    return new ParquetSource(input(file), allocator);
  }

  private Path rewrite(Source source, LongPredicate keep) throws IOException {
    return save(
        copy(source, keep, out -> new ParquetSink(out, source.schema(), source.dictionaries())),
        "parquet");
  }

  private Path writtenByDuckDb(String query, String options) throws SQLException {
    Path file = folder.resolve("duck.parquet");
    duckDb("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(query, file, options));
    return file;
  }

  /** {@code rows} is a test of n, the row's number. */
  private static List<String> readByDuckDb(Path file, String rows) throws SQLException {
    return duckDb(
        "SELECT text FROM (SELECT whole_row::VARCHAR AS text, row_number() OVER () - 1 AS n FROM '%s' whole_row) WHERE %s"
            .formatted(file, rows));
  }

  static List<Path> files() throws IOException {
    return publicFiles("parquet", ".parquet");
  }

  @ParameterizedTest
  @MethodSource("files")
  void aPublicFileAndItsCopyReadAlikeInDuckDb(Path file) throws Exception {
    try (Source source = open(file)) {
      Path all = rewrite(source, _ -> true);
      try (Source again = open(all)) {
        assertThat(rows(again)).isEqualTo(rows(source));
      }
      String known = KNOWN_VALUES.get(file.getFileName().toString());
      if (known != null) {
        assertThat(readByDuckDb(all, "true").toString()).contains(known);
        return;
      }
      assertThat(readByDuckDb(all, "true")).isEqualTo(readByDuckDb(file, "true"));
      assertThat(readByDuckDb(rewrite(source, n -> n % 3 == 1), "true"))
          .isEqualTo(readByDuckDb(file, "n % 3 = 1"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "zstd", "gzip", "brotli", "lz4_raw", "uncompressed"})
  void everyDuckDbTypeSurvivesInEveryCodec(String codec) throws Exception {
    Path file =
        writtenByDuckDb(
            """
            SELECT i::TINYINT t, i::USMALLINT us, (4000000000 + i)::UINTEGER ui,
              18446744073709551615::UBIGINT - i::UBIGINT ul, (i / 7)::FLOAT f, i % 2 = 0 b,
              (-i * 1.25)::DECIMAL(8, 2) d8, (i * -1e9)::DECIMAL(17, 3) d17, (-1e25 * i)::DECIMAL(38, 5) d38,
              (1e25 * nullif(i % 4 - 2, 0))::DECIMAL(38, 5) d38_in_a_dictionary,
              DATE '1960-01-01' + i::INT AS day, TIME '01:02:03.000004' tm, TIMESTAMP_NS '2020-01-01 00:00:00.000000001' ns,
              TIMESTAMPTZ '2020-01-01 00:00:00+02' tz, INTERVAL (i) DAY + INTERVAL 5 SECOND iv, md5(i::VARCHAR)::UUID u,
              encode('x' || i) bytes, nullif(i % 4, 0)::VARCHAR "a.b",
              CASE WHEN i % 5 > 0 THEN [{'k.k': nullif(i % 3, 0), 'l': [[], NULL, [i]]}, NULL] END nested,
              CASE WHEN i % 3 > 0 THEN MAP {'k' || i: {'v': nullif(i % 2, 0)}} END m
            FROM range(100) r(i)""",
            ", COMPRESSION " + codec);
    try (Source source = open(file)) {
      assertThat(readByDuckDb(rewrite(source, n -> n % 4 != 2), "true"))
          .isEqualTo(readByDuckDb(file, "n % 4 != 2"));
    }
  }

  @Test
  void aLargeRowGroupIsCutIntoChunksAndWrittenAsSeveral() throws Exception {
    Path file =
        writtenByDuckDb(
            "SELECT i, nullif(i % 7, 0)::VARCHAR s, range(i % 3) l, 'x' || i t FROM range(280001) r(i)",
            ", ROW_GROUP_SIZE 1000000");
    String digest =
        "SELECT md5(string_agg(t::VARCHAR || s || l::VARCHAR, '' ORDER BY i)) || count(*) FROM '%s' WHERE %s";
    try (Source source = open(file)) {
      Path most = rewrite(source, n -> n % 50 != 0);
      assertThat(duckDb(digest.formatted(most, "true")))
          .isEqualTo(duckDb(digest.formatted(file, "i % 50 != 0")));
      assertThat(duckDb("SELECT num_row_groups FROM parquet_file_metadata('" + most + "')"))
          .containsExactly("2");
      // The copy has many pages, most of which hold no kept row.
      try (Source paged = open(most)) {
        assertThat(rows(paged, n -> n % 98_000 == 0))
            .containsExactly("1|1|[0]|x1", "100001|6|[0,1]|x100001", "200001|4|[]|x200001");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Codec.class)
  void writesEachCodec(Codec codec) throws Exception {
    try (Source source = open(writtenByDuckDb("SELECT i FROM range(1000) r(i)", ""))) {
      Path file =
          save(
              copy(
                  source,
                  _ -> true,
                  out -> new ParquetSink(out, source.schema(), source.dictionaries(), codec)),
              "parquet");
      assertThat(
              duckDb(
                  "SELECT compression || (SELECT sum(i) FROM '%s') FROM parquet_metadata('%s')"
                      .formatted(file, file)))
          .containsExactly(codec + "499500");
    }
  }

  @Test
  void longTextInADictionaryMakesSmallChunks() throws Exception {
    long rows = 0;
    try (Source source =
            open(writtenByDuckDb("SELECT repeat('x', 4000) AS w FROM range(20000)", ""));
        Scan scan = source.scan(true)) {
      for (Chunk next = scan.next(); next != null; next = scan.next()) {
        try (ParquetChunk chunk = (ParquetChunk) next) {
          assertThat(chunk.firstRow()).isEqualTo(rows);
          assertThat(chunk.rowCount()).isLessThan(8000);
          rows += chunk.rowCount();
        }
      }
    }
    assertThat(rows).isEqualTo(20000);
  }

  @Test
  void stepsSeeTheFilesDictionary() throws Exception {
    try (Source source =
            open(writtenByDuckDb("SELECT 'w' || i % 3 AS w FROM range(1000) r(i)", ""));
        Scan scan = source.scan(true);
        Chunk chunk = scan.next();
        Batch batch = chunk.read(List.of(0))) {
      assertThat(source.schema().getFields().getFirst().getType())
          .isEqualTo(ArrowType.Utf8.INSTANCE);
      long id = batch.rows().getVector(0).getField().getDictionary().getId();
      assertThat(batch.dictionaries().lookup(id).getVector()).hasToString("[w0, w1, w2]");
    }
  }

  @Test
  void zonesMetadataFieldIdsAndDictionariesCarryOver() throws Exception {
    var encoding = new DictionaryEncoding(1, false, new ArrowType.Int(32, true));
    var zoned = new ArrowType.Timestamp(TimeUnit.MICROSECOND, "Europe/Oslo");
    Schema schema =
        new Schema(
            List.of(
                new Field(
                    "at",
                    new FieldType(
                        false, zoned, null, Map.of("unit", "x", ParquetSource.FIELD_ID, "41")),
                    null),
                new Field("kind", new FieldType(true, encoding.getIndexType(), encoding), null)),
            Map.of("owner", "lab"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator);
        VarCharVector words = new VarCharVector("words", allocator)) {
      words.setSafe(0, "only".getBytes(UTF_8));
      words.setValueCount(1);
      ((TimeStampVector) root.getVector(0)).setSafe(0, 0);
      ((IntVector) root.getVector(1)).setSafe(0, 0);
      root.setRowCount(1);
      var dictionaries = new MapDictionaryProvider(new Dictionary(words, encoding));
      try (ParquetSink sink = new ParquetSink(Channels.newChannel(bytes), schema, dictionaries)) {
        write(new Batch(root, dictionaries, () -> {}), sink);
        sink.finish();
      }
    }
    Path file = save(bytes.toByteArray(), "parquet");
    try (Source source = open(file)) {
      assertThat(source.schema()).isEqualTo(schema);
      assertThat(rows(source)).containsExactly("1970-01-01 01:00:00+01:00|only");
    }
    assertThat(duckDb("SELECT field_id FROM parquet_schema('" + file + "') WHERE name = 'at'"))
        .containsExactly("41");
  }

  @Test
  void reportsTheFilesStatistics() throws Exception {
    String query =
        "SELECT nullif(i, 3) - 5 i, {'s': 'é' || i} o, (i * 1.5)::DECIMAL(30, 1) d, CASE i WHEN 1 THEN 'NaN'::DOUBLE ELSE i END f, [i] l FROM range(10) r(i)";
    try (Source source = open(writtenByDuckDb(query, ""));
        ParquetSink sink =
            new ParquetSink(
                Channels.newChannel(new ByteArrayOutputStream()),
                source.schema(),
                source.dictionaries())) {
      take(source, _ -> true, batch -> write(batch, sink));
      sink.finish();
      assertThat(sink.rowCount()).isEqualTo(10);
      assertThat(sink.statistics())
          .containsExactly(
              new ColumnStatistics(List.of("i"), 1, -5L, 4L),
              new ColumnStatistics(List.of("o", "s"), 0, "é0", "é9"),
              new ColumnStatistics(List.of("d"), 0, new BigDecimal("0.0"), new BigDecimal("13.5")),
              new ColumnStatistics(List.of("f"), 0, null, null));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "primitive",
        "primitive_no_batches",
        "binary",
        "binary_view",
        "large_binary",
        "decimal",
        "decimal256",
        "dictionary",
        "dictionary_unsigned",
        "duplicate_fieldnames",
        "duration",
        "extension",
        "list_view",
        "map",
        "nested",
        "nested_dictionary",
        "nested_large_offsets",
        "null",
        "recursive_nested",
        "run_end_encoded"
      })
  void everyArrowLayoutIsWritten(String name) throws Exception {
    Path arrow = publicData("arrow-ipc/cpp-21.0.0/generated_" + name + ".stream");
    try (Source source = new IpcSource(input(arrow), allocator)) {
      Path file = rewrite(source, _ -> true);
      try (Source again = open(file)) {
        assertThat(rows(again)).isEqualTo(rows(source));
      }
      assertThat(readByDuckDb(file, "true")).hasSameSizeAs(rows(source));
    }
  }

  @Test
  void whatParquetCannotHoldIsRefusedBeforeAByteIsWritten() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Source source =
        new IpcSource(
            input(publicData("arrow-ipc/cpp-21.0.0/generated_union.stream")), allocator)) {
      assertThatThrownBy(
              () ->
                  new ParquetSink(
                      Channels.newChannel(bytes), source.schema(), source.dictionaries()))
          .isInstanceOf(InvalidOptionException.class)
          .hasMessageContainingAll("Parquet cannot hold", "Union", "'sparse_1'", "--select");
    }
    assertThat(bytes.size()).isZero();
  }

  @Test
  void aValueThatWouldChangeIsAnError() throws IOException {
    try (Source source =
        new IpcSource(
            input(publicData("arrow-ipc/cpp-21.0.0/generated_interval_mdn.stream")), allocator)) {
      assertThatThrownBy(() -> rewrite(source, _ -> true))
          .isInstanceOf(DataException.class)
          .hasMessageContainingAll("column 'f1' has an interval", "Parquet cannot hold");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alltypes_plain.snappy",
        "nullable.impala",
        "datapage_v2.snappy",
        "delta_length_byte_array",
        "list_columns",
        "hadoop_lz4_compressed"
      })
  void damageIsAnErrorAndNeverACrash(String name) throws IOException {
    byte[] sound = Files.readAllBytes(publicData("parquet/" + name + ".parquet"));
    assertThat(
            refusalsOfDamage(
                sound,
                Integer.getInteger("sluice.trials", 150),
                file -> new ParquetSource(file, allocator)))
        .isPositive();
    for (int length : new int[] {0, 4, sound.length / 2, sound.length - 1}) {
      Path cut = save(Arrays.copyOf(sound, length), "parquet");
      assertThatThrownBy(() -> open(cut))
          .hasMessageStartingWith(cut + ": it is not Parquet data, or is damaged or cut short")
          .hasMessageNotContaining("[]");
    }
  }
}
