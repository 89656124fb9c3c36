package dev.sluice.test;

import static dev.sluice.test.support.Types.INT16;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.TEXT_VIEW;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.KeySet;
import dev.sluice.OnMiss;
import dev.sluice.Step;
import dev.sluice.internal.gather.PagePool;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.VectorReader;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/**
 * A batch that is large enough to be gathered while it is selected, however wrong the estimates.
 */
@Tag("kernels")
class FusedGatherTest extends ArrowTest {
  private static final int ROWS = 17 * Dice.MORSEL + 77;

  /** The sample takes the odd morsels. */
  private static boolean isUnsampled(int row) {
    return row / Dice.MORSEL % 2 == 0 && row < 16 * Dice.MORSEL;
  }

  @ParameterizedTest
  @ValueSource(strings = {"even", "more rows", "fewer rows", "longer text", "sorted"})
  void gathersTheKeptCells(String skew) {
    Dice dice = new Dice(skew.hashCode());
    IntUnaryOperator score =
        switch (skew) {
          case "more rows" -> row -> dice.below(isUnsampled(row) ? 100 : 1000);
          case "fewer rows" -> row -> isUnsampled(row) ? 999 : dice.below(1000);
          case "sorted" -> row -> row / 280;
          default -> _ -> dice.below(1000);
        };
    int[] scores = IntStream.range(0, ROWS).map(score).toArray();
    Object[] texts =
        cells(
            ROWS,
            row -> {
              int most = dice.oneIn(3000) ? 2000 : dice.oneIn(100) ? 60 : 12;
              boolean longer = skew.equals("longer text") && isUnsampled(row);
              return (row + "-".repeat(most)).substring(0, dice.below(most))
                  + (longer ? "and some twenty more" : "");
            });
    Table table =
        table()
            .with("score", INT32, cells(ROWS, row -> row % 97 == 0 ? null : scores[row]))
            .with("text", TEXT, texts)
            .with("large", ArrowType.LargeUtf8.INSTANCE, texts)
            .with("view", TEXT_VIEW, texts)
            .with(
                dictionary(field("code", TEXT), INT16), List.of(cells(ROWS, r -> "s" + scores[r])))
            .with(
                field("list", ArrowType.List.INSTANCE, field("item", TEXT)),
                Arrays.stream(texts).map(t -> t.equals("") ? List.of() : List.of("item")).toList());
    for (int bound : new int[] {dice.pick(10, 30), dice.pick(200, 500, 995)}) {
      BitSet rows = new BitSet();
      IntStream.range(0, ROWS).filter(r -> r % 97 != 0 && scores[r] < bound).forEach(rows::set);
      for (int threads : new int[] {1, 4}) {
        Filter filter = Filter.where("score < " + bound).withThreads(threads);
        try (Filtered result = filter.apply(table.batch(), table.dictionaries(), allocator)) {
          assertHolds(result, table, rows);
        }
      }
    }
  }

  private Table numbers() {
    return table().with("n", INT32, cells(ROWS, row -> row % 10));
  }

  @Test
  void onlyTheNamedColumnsAreGathered() {
    Table table = numbers().with("odd", INT32, cells(ROWS, row -> row % 2 == 0 ? null : row));
    BitSet rows = new BitSet();
    IntStream.range(0, ROWS).filter(row -> row % 10 < 5).forEach(rows::set);
    try (Filtered result =
        Filter.where("n < 5").apply(table.batch(), null, List.of("odd"), allocator)) {
      assertColumns(VectorReader.read(result.rows(), null), table.cells(rows).subList(1, 2));
    }
  }

  @Test
  void aMissEndsTheInput() {
    Table table = numbers();
    table.vector(0).getDataBuffer().setInt(4L * 200_000, 77);
    Step known = Step.keys("n", KeySet.of(RoaringBitmap.bitmapOfRange(0, 10))).onMiss(OnMiss.STOP);
    try (Filtered result =
        Filter.of(known, Step.where("n < 5")).withThreads(2).apply(table.batch(), allocator)) {
      BitSet rows = new BitSet();
      IntStream.range(0, 200_000).filter(row -> row % 10 < 5).forEach(rows::set);
      assertHolds(result, table, rows);
    }
  }

  @Test
  void aRowThatCannotBeTestedComesBeforeAMalformedColumn() {
    Table table =
        table()
            .with("n", TEXT, cells(ROWS, row -> row == 250_000 ? "oops" : "" + row % 10))
            .with("x", TEXT, cells(ROWS, _ -> "abc"));
    table.vector(1).getOffsetBuffer().setInt(4 * 101, -5);
    assertThatThrownBy(() -> Filter.where("n < 5").apply(table.batch(), allocator))
        .isInstanceOfSatisfying(
            DataException.class, e -> assertThat(e.rowIndex()).isEqualTo(250_000));
    assertThatThrownBy(() -> Filter.where("n < '5'").apply(table.batch(), allocator))
        .hasMessageContaining("'x' is malformed");
  }

  @Test
  void aLimitThatTheResultMeetsIsEnough() {
    Table table = numbers();
    // Arrow rounds the values and their validity up to powers of two.
    try (BufferAllocator tight = allocator.newChildAllocator("tight", 0, (1 << 19) + (1 << 14));
        Filtered result = Filter.where("n < 4").apply(table.batch(), tight)) {
      assertThat(result.rows().getRowCount()).isEqualTo(111_444);
    }
  }

  @Test
  @Timeout(60)
  void pooledMemoryIsChargedWhileInUseAndGivenBackWhenIdle() throws InterruptedException {
    assumeTrue(System.getProperty("os.name").equals("Linux"));
    Table table = numbers();
    try (BufferAllocator own = allocator.newChildAllocator("own", 0, Long.MAX_VALUE)) {
      for (int warmUp = 0; warmUp < 20; warmUp++) {
        Filter.where("n > 0").apply(table.batch(), own).close();
      }
      try (Filtered result = Filter.where("n > 0").apply(table.batch(), own)) {
        assertThat(own.getAllocatedMemory()).isGreaterThan(4L * result.rows().getRowCount());
        assertThat(result.rows().getVector(0).getDataBufferAddress() % 4096).isZero();
      }
      assertThat(own.getAllocatedMemory()).isZero();
    }
    while (PagePool.idleBytes() > 0) {
      Thread.sleep(50);
    }
  }
}
