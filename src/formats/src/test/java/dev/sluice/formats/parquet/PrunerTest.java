package dev.sluice.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BoundFilter;
import dev.sluice.Filter;
import dev.sluice.Waterfall;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.FormatTest;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A waterfall from statistics must be the one that reading the rows gives. */
class PrunerTest extends FormatTest {
  /** Four row groups of 2,048 rows, in which g is 0 to 3. */
  private Source table() throws Exception {
    Path file = folder.resolve("sorted.parquet");
    duckDb(
        """
        COPY (SELECT i, i // 2048 AS g, CASE WHEN i %% 10 > 0 THEN g END holes, CASE WHEN g != 1 THEN g END gap,
          CASE WHEN i = 5000 THEN 'NaN'::DOUBLE WHEN i %% 7 > 0 THEN g + i %% 2 / 2 END::DOUBLE f, g::VARCHAR s,
          (4294967295 - g * 1431655765)::UINTEGER u, (g - 1.5)::DECIMAL(6, 1) d,
          TIMESTAMP '2024-01-01' + INTERVAL (i * 42) SECOND t
        FROM range(8192) r(i)) TO '%s' (ROW_GROUP_SIZE 2048)"""
            .formatted(file));
    return new ParquetSource(input(file), allocator);
  }

  /** How many chunks statistics settle. */
  private static int settled(Source source, String... steps) throws IOException {
    BoundFilter filter = Filter.where(steps).bind(source.schema(), source.dictionaries());
    Waterfall read = filter.emptyWaterfall();
    Waterfall skipping = read;
    int settled = 0;
    try (Scan scan = source.scan(false)) {
      for (Chunk next = scan.next(); next != null; next = scan.next()) {
        try (Chunk chunk = next;
            Batch batch = chunk.read(filter.columns())) {
          Waterfall exact = filter.select(batch.rows(), batch.dictionaries()).waterfall();
          Waterfall known = chunk.settle(filter);
          settled += known == null ? 0 : 1;
          read = read.plus(exact);
          skipping = skipping.plus(known == null ? exact : known);
        }
      }
    }
    assertThat(skipping).as(String.join("; ", steps)).isEqualTo(read);
    return settled;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "i < 100 | 3",
        "holes = 2 | 3",
        "gap >= 2 | 2",
        "gap is null | 3",
        "g >= 0; g in [0, 7] | 3",
        "s = '1' | 3",
        "u < 2000000000 | 2",
        "d > 0 | 2",
        "t = 2024-01-01 | 2",
        "holes >= 0; g > 5 | 0", // Which rows reach the second step is not known.
        "f > -1; g > 5 | 0",
        "f = NaN | 0",
        "f != 9; g > 5 | 0", // The bounds say nothing of NaN.
        "s > 5 | 0" // Text as numbers has another order.
      })
  void skipsJustWhatItCanCount(String steps, int expected) throws Exception {
    try (Source source = table()) {
      assertThat(settled(source, steps.split("; "))).isEqualTo(expected);
    }
  }

  @Test
  void randomFiltersCountAlike() throws Exception {
    Random random = new Random(6);
    List<String> columns = List.of("i", "g", "holes", "gap", "f", "s", "u", "d");
    List<String> tests =
        List.of(
            "= #",
            "!= #",
            "< #",
            "<= #",
            "> #",
            ">= #",
            "in [#, 3]",
            "not in [#, 0]",
            "is null",
            "is not null");
    List<String> values = List.of("-1", "0", "0.5", "1", "2", "3", "4", "2047", "1e30");
    try (Source duck = table();
        Source ours =
            new ParquetSource(
                input(
                    save(
                        copy(
                            duck,
                            n -> n / 2048 == 2,
                            out -> new ParquetSink(out, duck.schema(), duck.dictionaries())),
                        "parquet")),
                allocator)) {
      int settled = 0;
      for (int trial = 0; trial < 400; trial++) {
        String[] steps =
            Stream.generate(
                    () ->
                        pick(columns, random)
                            + " "
                            + pick(tests, random).replace("#", pick(values, random)))
                .limit(1 + random.nextInt(3))
                .toArray(String[]::new);
        settled += settled(duck, steps) + settled(ours, steps);
      }
      assertThat(settled).isGreaterThan(400);
    }
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  @ParameterizedTest
  @CsvSource({
    "nan_in_stats, x",
    "single_nan, mycol",
    "floating_orders_nan_count, double_ieee754",
    "floating_orders_nan_count, float_typedef"
  })
  void publicFilesWithNaNCountAlike(String name, String column) throws IOException {
    try (Source source =
        new ParquetSource(input(publicData("parquet/" + name + ".parquet")), allocator)) {
      for (String test :
          List.of("> 0", "< 0", "= 0", "!= 1", "<= 100", "> 100", "= NaN", "!= NaN")) {
        settled(source, column + " " + test);
        settled(source, column + " " + test, column + " is null");
      }
    }
  }
}
