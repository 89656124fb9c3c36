package dev.sluice.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.KeySet;
import dev.sluice.OnMiss;
import dev.sluice.Step;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.Format;
import dev.sluice.formats.Output;
import dev.sluice.formats.Source;
import dev.sluice.formats.job.FilterJob;
import dev.sluice.formats.job.JobResult;
import dev.sluice.formats.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.roaringbitmap.RoaringBitmap;

/** Pages that are read in slices and chunks that are read in parts give the same rows. */
class SplitReadingTest extends FileTestBase {
  private static final ReadSizes TINY = new ReadSizes(3, 37, 20_000);

  private Source open(String file, ReadSizes sizes, BufferAllocator memory) throws IOException {
    return new ParquetSource(Storage.anywhere().find(file).orElseThrow(), memory, sizes);
  }

  private String write(String name, String query, String options) throws SQLException {
    duckDb("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(query, path(name), options));
    return path(name);
  }

  private static void assertSameRows(String actual, String file, String condition)
      throws SQLException {
    String digest = "SELECT count(*), md5(string_agg(r::VARCHAR)) FROM (FROM '%s' WHERE %s) r";
    assertThat(duckDb("SET threads = 1; " + digest.formatted(actual, "true")))
        .isEqualTo(duckDb("SET threads = 1; " + digest.formatted(file, condition)))
        .isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"V1, snappy, 1", "V1, uncompressed, 4", "V2, zstd, 3"})
  void everyEncodingReadsAsInDuckDb(String version, String codec, int threads) throws Exception {
    String file =
        write(
            "all.parquet",
            """
            SELECT i, (hash(i) % 100)::INT k, nullif(i % 3, 0) = 1 b, (i / 7)::FLOAT f,
              CASE WHEN i % 11 > 0 THEN i / 3 END d, CASE WHEN i % 5 > 0 THEN md5(i::VARCHAR) END t,
              repeat('x', (i % 4 * 40)::INT) s, md5(i::VARCHAR)::UUID u, NULL::INT nothing,
              CASE WHEN i % 7 > 0 THEN range(i, i + CASE WHEN i % 997 = 1 THEN 3000 ELSE i % 4 END) END l,
              [{'a': nullif(i % 3, 0)::VARCHAR, 'b': [[], NULL, [i % 2 = 0]]}, NULL] nested
            FROM range(6000) r(i)""",
            ", PARQUET_VERSION " + version + ", COMPRESSION " + codec);
    try (Source source = open(file, TINY, allocator)) {
      new FilterJob(source, Filter.where("k < 30", "l is not null"), allocator)
          .threads(threads)
          .to(Output.file(path("kept.parquet")))
          .rejectedTo(Output.file(path("rejected.parquet")))
          .run();
    }
    assertSameRows(path("kept.parquet"), file, "k < 30 AND l IS NOT NULL");
    String rest =
        write(
            "rest.parquet",
            "SELECT * EXCLUDE _failed_step FROM '" + path("rejected.parquet") + "'",
            "");
    assertSameRows(rest, file, "k >= 30 OR l IS NULL");
  }

  static List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(publicData("parquet"))) {
      return all.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void aPublicFileReadsAsItDoesWhole(Path file) throws IOException {
    assertThat(text(file, new ReadSizes(1, 3, 2_000))).isEqualTo(text(file, ReadSizes.DEFAULT));
  }

  private String text(Path file, ReadSizes sizes) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Source source = open(file.toString(), sizes, allocator)) {
      new FilterJob(source, Filter.of(), allocator)
          .threads(1)
          .to(Output.stream(out, Format.CSV))
          .run();
    }
    return out.toString(UTF_8);
  }

  /** The dictionary's mean entry is short, so the footer foretells a hundredth of the 20 MB. */
  private String skewed(int rows) throws SQLException {
    return write(
        "skewed.parquet",
        "SELECT i::INT i, CASE WHEN i %% 10 = 0 THEN 'v' || i ELSE repeat('x', 10000) END s FROM range(%d) r(i)"
            .formatted(rows),
        ", DICTIONARY_SIZE_LIMIT 10000");
  }

  @Test
  void aLongCommonValueIsExpandedAFewRowsAtATime() throws Exception {
    String file = skewed(2_200);
    try (BufferAllocator small = allocator.newChildAllocator("small", 0, 2 << 20);
        Source source = open(file, new ReadSizes(1 << 20, 1 << 16, 1 << 20), small)) {
      new FilterJob(source, Filter.where("i >= 5"), small)
          .threads(2)
          .to(Output.file(path("kept.parquet")))
          .run();
    }
    assertSameRows(path("kept.parquet"), file, "i >= 5");
  }

  @Test
  void aReaderOfSeveralFilesGivesThePartsInOrder() throws Exception {
    String file = skewed(7_000);
    int rows = 0;
    int batches = 0;
    try (ArrowReader reader =
        inputs()
            .reader(file, Files.copy(Path.of(file), folder.resolve("again.parquet")).toString())) {
      for (; reader.loadNextBatch(); batches++) {
        assertThat(reader.getVectorSchemaRoot().getVector("i").getObject(0))
            .isEqualTo(rows % 7_000);
        rows += reader.getVectorSchemaRoot().getRowCount();
      }
    }
    assertThat(rows).isEqualTo(14_000);
    assertThat(batches).isGreaterThan(2);
  }

  @Test
  void aMissOrAnErrorInAPartNamesItsRowInTheFile() throws Exception {
    String file = skewed(500);
    KeySet keys = KeySet.of(RoaringBitmap.bitmapOfRange(0, 321));
    try (Source source = open(file, TINY, allocator)) {
      JobResult stopped =
          new FilterJob(source, Filter.of(Step.keys("i", keys).onMiss(OnMiss.STOP)), allocator)
              .to(Output.file(path("kept.parquet")))
              .run();
      assertThat(stopped.missPlace()).endsWith("row 322");
      assertSameRows(path("kept.parquet"), file, "i < 321");
      assertThatThrownBy(new FilterJob(source, Filter.where("i > 400", "s > 5"), allocator)::run)
          .isInstanceOf(DataException.class)
          .hasMessageContaining("row 402");
    }
  }
}
