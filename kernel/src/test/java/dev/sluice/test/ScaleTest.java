package dev.sluice.test;

import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.FilteredReader;
import dev.sluice.KeySet;
import dev.sluice.OnMiss;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.Waterfall.KeyMiss;
import dev.sluice.Waterfall.StepCount;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Replay;
import dev.sluice.test.support.Table;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/** Sizes at which an {@code int} overflows, or a cost for each column, step or batch shows. */
class ScaleTest extends ArrowTest {
  @Test
  void tenThousandColumns() {
    Table wide = table();
    for (int i = 0; i < 10_000; i += 2) {
      wide.with("c" + i, INT32, i, i + 1, null).with("c" + (i + 1), TEXT, "a", "b" + i, "c");
    }
    Filter filter = Filter.where("c9998 > 9998", "C1 != a");

    try (Filtered result = filter.withThreads(2).apply(wide.batch(), allocator)) {
      assertHolds(result, wide, BitSet.valueOf(new long[] {0b010}));
    }
  }

  @Test
  void aThousandSteps() {
    int length = 2 * Dice.MORSEL + 1;
    Table table = column(INT32, cells(length, row -> row));
    Filter filter =
        Filter.of(IntStream.range(0, 1000).mapToObj(i -> Step.where("x != " + 31 * i)).toList());

    var why = filter.withThreads(2).bind(table.schema()).explain(table.batch(), null, null);

    for (int i = 0; i < 1000; i++) {
      assertThat(why.kept().waterfall().filters().get(i).afterCount()).isEqualTo(length - i - 1);
      assertThat(why.removedBy(31 * i)).isEqualTo(i);
    }
  }

  @Test
  @Tag("heavy")
  void aMillionTinyBatchesLeaveNothingBehind() throws IOException {
    Table table = table().with("n", INT32, 1, 2, null).with("s", TEXT, "a", "b", "c");
    Filter filter = Filter.where("n > 1", "s contains b").withThreads(2);

    try (var source = new Replay(table.batch(), 1_000_000, _ -> {}, allocator);
        FilteredReader kept = filter.stream(source, allocator)) {
      assertThat(drain(kept, 100_000)).isEqualTo(100_000);
      long heap = liveHeap();
      long peak = allocator.getPeakMemoryAllocation();

      assertThat(drain(kept, Long.MAX_VALUE)).isEqualTo(900_000);
      assertThat(liveHeap()).isLessThan(heap + (2 << 20));
      assertThat(allocator.getPeakMemoryAllocation()).isEqualTo(peak);
      assertThat(kept.waterfall().filters().getFirst().nullCount()).isEqualTo(1_000_000);
    }
  }

  @Test
  @Tag("heavy")
  void aStreamCountsAndNamesRowsPastTwoToThe31() throws IOException {
    int length = 1 << 22;
    int batches = 520;
    long last = (long) length * batches - 1;
    Step known = Step.keys("x", KeySet.of(RoaringBitmap.bitmapOf(0))).onMiss(OnMiss.STOP);
    try (var x = new TinyIntVector("x", allocator)) {
      x.allocateNew(length);
      x.getValidityBuffer().setOne(0L, length / 8L);
      x.setValueCount(length);
      try (var source =
              new Replay(
                  batch(x), batches, i -> x.set(length - 1, i == batches - 1 ? 7 : 0), allocator);
          FilteredReader kept = Filter.of(Step.where("x >= 0"), known).stream(source, allocator)) {

        assertThat(drain(kept, Long.MAX_VALUE)).isEqualTo(last).isGreaterThan(1L << 31);
        assertThat(kept.waterfall().filters())
            .extracting(StepCount::afterCount)
            .containsExactly(last + 1, last);
        assertThat(kept.waterfall().miss()).isEqualTo(new KeyMiss(1, last, "7", OnMiss.STOP));
      }
    }
  }

  @Test
  @Tag("heavy")
  void aBatchOfTheMostRowsThatArrowJavaHolds() {
    int length = Integer.MAX_VALUE;
    try (var x = new BitVector("x", allocator);
        ArrowBuf ones = ones(1L << 28);
        ArrowBuf bits = allocator.buffer(1L << 28)) {
      bits.setZero(0, bits.capacity());
      bits.setByte(0, 1);
      bits.setByte((length - 1) / 8, 1 << (length - 1) % 8);
      x.loadFieldBuffers(new ArrowFieldNode(length, 0), List.of(ones, bits));

      Selection ends = Filter.where("x = true").withThreads(2).select(batch(x));

      assertThat(ends.toIndices()).containsExactly(0, length - 1);
      assertThat(Selection.fromRoaring(ends.toRoaring(), length).count()).isEqualTo(2);
      assertThat(ends.not().toRoaring().getLongCardinality()).isEqualTo(length - 2);
      for (Selection rows : List.of(ends, ends.not())) {
        try (Filtered result = rows.gather(batch(x), allocator)) {
          assertThat(Filter.where("x = " + (rows.count() == 2)).select(result.rows()).count())
              .isEqualTo(rows.count());
        }
      }
    }
  }

  @Test
  @Tag("heavy")
  void numbersOfOverTwoGibibytesInAndOut() {
    int length = (1 << 28) + (1 << 20);
    try (var x = new BigIntVector("x", allocator);
        ArrowBuf validity = ones(length / 8);
        ArrowBuf data = allocator.buffer(8L * length)) {
      IntStream.range(0, length).forEach(row -> data.setLong(8L * row, row));
      x.loadFieldBuffers(new ArrowFieldNode(length, 0), List.of(validity, data));
      Filter filter = Filter.where("x != 5", "x not in [100, " + (length - 2) + "]");

      try (Filtered result = filter.withThreads(2).apply(batch(x), allocator)) {
        BigIntVector kept = (BigIntVector) result.rows().getVector(0);
        assertThat(kept.getValueCount()).isEqualTo(length - 3);
        assertThat(IntStream.range(99, length - 4).allMatch(row -> kept.get(row) == row + 2))
            .isTrue();
        assertThat(kept.get(length - 4)).isEqualTo(length - 1);
      }
    }
  }

  @Test
  @Tag("heavy")
  void textOfOverTwoGibibytesInOneMorselInAndOut() {
    int length = 9000;
    int width = 250_000;
    try (LargeVarCharVector x = numberedText(length, width)) {
      Filter filter = Filter.where("x contains #", "x > '#00000z'");

      try (Filtered result = filter.apply(batch(x), allocator)) {
        LargeVarCharVector kept = (LargeVarCharVector) result.rows().getVector(0);
        assertThat(kept.getValueCount()).isEqualTo(length - 1);
        assertThat(kept.get(length - 2)).isEqualTo(x.get(length - 1));
      }
      assertThat(Filter.where("x contains 08998").select(batch(x)).toIndices())
          .containsExactly(8998);
    }
  }

  @Test
  @Tag("heavy")
  void oneCellOfOverTwoGibibytesIsCarriedButNotTested() {
    try (LargeVarCharVector x = numberedText(1, (1L << 31) + 10)) {
      try (Filtered result = Filter.where("x is not null").apply(batch(x), allocator)) {
        assertThat(result.rows().getVector(0).getOffsetBuffer().getLong(8))
            .isEqualTo((1L << 31) + 10);
      }
      assertThatThrownBy(() -> Filter.where("x contains 00").select(batch(x)))
          .isInstanceOf(DataException.class)
          .hasMessageContaining("a cell of 2 GB or more");
      assertThatThrownBy(() -> KeySet.of(x)).hasMessageContaining("a cell of 2 GB or more");
    }
  }

  /** Cells of equal width that start with #00000, #00001 and so on. */
  private LargeVarCharVector numberedText(int length, long width) {
    var vector = new LargeVarCharVector("x", allocator);
    try (ArrowBuf validity = ones(length / 8 + 1);
        ArrowBuf offsets = allocator.buffer(8L * (length + 1));
        ArrowBuf data = allocator.buffer(length * width)) {
      data.setZero(0, length * width);
      IntStream.rangeClosed(0, length).forEach(row -> offsets.setLong(8L * row, row * width));
      for (int row = 0; row < length; row++) {
        data.setBytes(row * width, "#%05d".formatted(row).getBytes(UTF_8));
      }
      vector.loadFieldBuffers(new ArrowFieldNode(length, 0), List.of(validity, offsets, data));
    }
    return vector;
  }

  private ArrowBuf ones(long bytes) {
    return allocator.buffer(bytes).setOne(0L, bytes);
  }

  private static VectorSchemaRoot batch(FieldVector x) {
    return new VectorSchemaRoot(List.of(x.getField()), List.of(x), x.getValueCount());
  }

  /** Counts the rows of the next batches. */
  private static long drain(FilteredReader reader, long batches) throws IOException {
    long rows = 0;
    for (long i = 0; i < batches && reader.loadNextBatch(); i++) {
      rows += reader.getVectorSchemaRoot().getRowCount();
    }
    return rows;
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
