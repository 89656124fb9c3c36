package dev.sluice.formats.json;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Filter;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.Output;
import dev.sluice.formats.Source;
import dev.sluice.formats.job.FilterJob;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that each have few of the file's keys. */
class SparseJsonTest extends FileTestBase {
  /** Each key has one type, and a share of the objects that may change part way. */
  private static String object(Random random, int row, int depth) {
    return IntStream.range(0, depth == 0 ? 24 : 7)
        .filter(key -> random.nextInt(key % 4 == row / 500 % 4 ? 2 : 40) == 0)
        .mapToObj(key -> "\"k" + key + "\":" + value(random, row, key, depth))
        .collect(joining(",", depth == 0 ? "{\"id\":" + row + "," : "{\"id\":0,", "}"))
        .replace(",}", "}");
  }

  private static String value(Random random, int row, int key, int depth) {
    return switch (random.nextInt(10) == 0 ? -1 : key % (depth < 2 ? 7 : 5)) {
      case 0 -> "" + random.nextInt();
      case 1 -> "\"t" + random.nextInt(99) + "\"";
      case 2 -> random.nextInt(99) + ".5";
      case 3 -> "" + random.nextBoolean();
      case 4 -> "[" + random.nextInt(9) + ",null]";
      case 5 -> object(random, row, depth + 1);
      case 6 ->
          IntStream.range(0, random.nextInt(4))
              .mapToObj(_ -> object(random, row, depth + 1))
              .collect(joining(",", "[", "]"));
      default -> "null";
    };
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void rareKeysAtAnyDepthReachParquetAsDuckDbReadsThem(int seed) throws Exception {
    Random random = new Random(seed);
    String file = write("rare.jsonl", lines(3_000, row -> object(random, row, 0)));
    String kept = path("kept.parquet");
    run(file, Filter.where("id >= 700", "k3 is null"), job -> job.to(Output.file(kept)));
    String columns =
        duckDb("DESCRIBE FROM '" + kept + "'").stream()
            .map(column -> column.get(0) + ": '" + column.get(1) + "'")
            .collect(joining(", "));
    assertThat(duckDb("SELECT r::VARCHAR FROM '" + kept + "' r"))
        .hasSizeGreaterThan(1_000)
        .isEqualTo(
            duckDb(
                "SELECT r::VARCHAR FROM read_json('%s', columns = {%s}) r WHERE id >= 700 AND k3 IS NULL"
                    .formatted(file, columns)));
  }

  private static String twoKeys(int row) {
    return "{\"id\":%d,\"k%d\":%d}".formatted(row, row % 1_000, row);
  }

  /** As one batch, the first block's six million cells would take 48 MB. */
  @Test
  void aThousandColumnsAreConvertedSomeRowsAtATime() throws Exception {
    String file = write("wide.jsonl", lines(6_000, SparseJsonTest::twoKeys));
    try (BufferAllocator small = allocator.newChildAllocator("small", 0, 24 << 20);
        Source source = new Inputs(small).open(file)) {
      new FilterJob(source, Filter.where("id != 4007"), small)
          .threads(1)
          .to(Output.file(path("kept.parquet")))
          .run();
    }
    assertThat(
            duckDb(
                "SELECT count(*), list(k7) FILTER (k7 IS NOT NULL), list(id) FILTER (k7 IS NOT NULL) FROM '"
                    + path("kept.parquet")
                    + "'"))
        .containsExactly(
            List.of("5999", "[7, 1007, 2007, 3007, 5007]", "[7, 1007, 2007, 3007, 5007]"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"id\":1,\"k5\":1,\"k5\":2}", "{\"k5\":1,\"new\":[1,"})
  void aBadRecordAfterThePartsOfItsBlockIsNamed(String bad) throws IOException {
    String file = write("wide.jsonl", lines(3_000, SparseJsonTest::twoKeys) + bad + "\n");
    assertThatThrownBy(() -> values(file)).hasMessageContaining("line 3001");
  }
}
