package dev.sluice.test;

import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Filter;
import dev.sluice.KeySet;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Table;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large key sets stay small. Their sizes are such that quadratic work would never end. */
@Timeout(120)
class KeySetScaleTest extends ArrowTest {
  @Test
  void tenMillionIntegersTakeAtMost32BytesEach() {
    int count = 10_000_000;
    try (BigIntVector ids = integers(count, row -> row * 0x9E3779B97F4A7C15L)) {
      long before = usedHeap();
      KeySet keys = KeySet.of(ids);
      assertThat(usedHeap() - before).isLessThanOrEqualTo(32L * count);
      assertThat(keys.size()).isEqualTo(count);
      assertThat(kept(column(INT64, ids.get(count - 1), 1, 0), Step.keys("x", keys)))
          .containsExactly(0, 2);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1L << 10, 1L << 20, 1L << 32, 1L << 44, 0xFFFF_FFFFL, 1_000_000_007L})
  void keysInAStride(long stride) {
    try (BigIntVector ids = integers(500_000, row -> row * stride)) {
      assertFindsAll(ids);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s",
        "https://example.org/a/rather/long/path/that/every/key/shares/%s",
        "%s and a long suffix that every key shares"
      })
  void textThatDiffersLittle(String pattern) {
    try (VarCharVector ids = new VarCharVector("x", allocator)) {
      for (int row = 0; row < 200_000; row++) {
        ids.setSafe(row, pattern.replace("%s", String.valueOf(row)).getBytes(UTF_8));
      }
      ids.setValueCount(200_000);
      assertFindsAll(ids);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void allowedDuplicatesTakeNoMemory(int columns) {
    try (BigIntVector ids = integers(100_000, row -> row % 100 * 0x9E3779B97F4A7C15L)) {
      long before = usedHeap();
      KeySet.Builder builder = KeySet.builder().allowDuplicates();
      for (int batch = 0; batch < 100; batch++) {
        builder.add(Collections.nCopies(columns, ids), null);
      }
      assertThat(usedHeap() - before).isLessThan(20 << 20);
      KeySet keys = builder.build();
      assertThat(keys.size()).isEqualTo(100);
      Filter filter = Filter.of(Step.keys(Collections.nCopies(columns, "x"), keys));
      assertThat(filter.select(VectorSchemaRoot.of(ids)).count()).isEqualTo(100_000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"n", "s", "n s"})
  void threadsBuildTheSameSetAndFindTheSameRepeat(String key) {
    int count = 150_001;
    IntToLongFunction id = row -> row * 0x9E3779B97F4A7C15L;
    IntFunction<Table> rows =
        period ->
            table()
                .with(
                    "n",
                    INT64,
                    cells(count, r -> r % 1000 == 7 ? null : id.applyAsLong(r % period)))
                .with(
                    "s",
                    TEXT,
                    cells(count, r -> r % 1000 == 7 ? null : "x".repeat(r % 20) + r % period));
    Table all = rows.apply(count);
    Table repeating = rows.apply(100_000);
    List<String> names = List.of(key.split(" "));
    List<FieldVector> reference = names.stream().map(repeating.batch()::getVector).toList();

    assertThatThrownBy(() -> KeySet.builder().threads(3).add(reference, null).build())
        .hasMessageContaining("rows 1 and 100001");
    KeySet keys = KeySet.builder().threads(3).allowDuplicates().add(reference, null).build();
    assertThat(keys.size()).isEqualTo(99_900);
    assertThat(kept(all, Step.keys(names, keys)))
        .isEqualTo(IntStream.range(0, 100_000).filter(row -> row % 1000 != 7).toArray());
  }

  @Test
  void aLongInList() {
    String list =
        IntStream.range(0, 100_000)
            .mapToObj(i -> String.valueOf((long) i << 24))
            .collect(Collectors.joining(", "));
    try (BigIntVector ids = integers(400_000, row -> (long) row << 23)) {
      assertThat(Filter.where("x in [" + list + "]").select(VectorSchemaRoot.of(ids)).count())
          .isEqualTo(100_000);
    }
  }

  private static void assertFindsAll(FieldVector ids) {
    assertThat(Filter.of(Step.keys("x", KeySet.of(ids))).select(VectorSchemaRoot.of(ids)).count())
        .isEqualTo(ids.getValueCount());
  }

  private BigIntVector integers(int count, IntToLongFunction value) {
    BigIntVector ids = new BigIntVector("x", allocator);
    ids.allocateNew(count);
    for (int row = 0; row < count; row++) {
      ids.set(row, value.applyAsLong(row));
    }
    ids.setValueCount(count);
    return ids;
  }

  private static long usedHeap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
