package dev.sluice.test;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.VectorReader;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

class SelectionTest extends ArrowTest {
  @Test
  void convertsAndCombines() {
    Dice.trials(
        "selections",
        50,
        dice -> {
          int length = dice.oneIn(20) ? 140_000 : dice.length();
          BitSet left = dice.rows(length);
          BitSet right = dice.rows(length);
          Selection a = selection(left, length);
          RoaringBitmap bitmap = RoaringBitmap.bitmapOf(right.stream().toArray());
          bitmap.runOptimize();
          Selection b = Selection.fromRoaring(bitmap, length);

          assertSelects(a.and(b), length, row -> left.get(row) && right.get(row));
          assertSelects(a.or(b), length, row -> left.get(row) || right.get(row));
          assertSelects(a.andNot(b), length, row -> left.get(row) && !right.get(row));
          assertSelects(a.not(), length, row -> !left.get(row));
          assertSelects(Selection.all(length), length, _ -> true);
          assertThat(b.toRoaring()).isEqualTo(bitmap);
          try (BitVector mask = a.toBitVector("mask", allocator);
              Table nullable =
                  new Table(allocator, dice)
                      .with(
                          "x", BOOL, cells(length, row -> right.get(row) ? null : left.get(row)))) {
            assertColumns(
                List.of(VectorReader.read(mask, null)), List.of(List.of(cells(length, left::get))));
            assertThat(Selection.fromBitVector(mask)).isEqualTo(a).hasSameHashCodeAs(a);
            assertThat(Selection.fromBitVector((BitVector) nullable.vector(0)))
                .isEqualTo(a.andNot(b));
          }
        });
  }

  @Test
  void refusesRowsAndBatchesThatDoNotFit() {
    VectorSchemaRoot three = column(INT32, 1, 2, 3).batch();
    Selection two = Selection.all(2);
    assertThatThrownBy(() -> Selection.fromIndices(new int[] {3}, 3))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> Selection.fromIndices(new int[] {-1}, 3))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> Selection.fromRoaring(RoaringBitmap.bitmapOf(0, -1), 3))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatIllegalArgumentException().isThrownBy(() -> two.and(Selection.all(3)));
    assertThatIllegalArgumentException().isThrownBy(() -> two.gather(three, allocator));
    assertThatIllegalArgumentException().isThrownBy(() -> Filter.where("x > 1").select(three, two));
  }

  @Test
  void gathersSomeColumnsOfAnotherBatch() {
    Selection kept = Filter.where("x > 1").select(column(INT32, 1, 2, 3).batch());
    Table other =
        table()
            .with("a", TEXT, "p", "q", "r")
            .with("b", BOOL, true, false, null)
            .with("c", INT8, 0, 0, 0);
    try (Filtered result = kept.gather(other.batch(), null, List.of("b", "a"), allocator)) {
      assertColumns(
          VectorReader.read(result.rows(), null),
          List.of(Arrays.asList(false, null), List.of("q", "r")));
      assertThat(result.rows().getSchema().getCustomMetadata())
          .isEqualTo(other.schema().getCustomMetadata());
      assertThat(result.waterfall()).isEqualTo(kept.waterfall());
    }
  }

  @Test
  void aBatchWithNoColumnsStillHasRows() {
    VectorSchemaRoot batch = new VectorSchemaRoot(new Schema(List.of()), List.of(), 70);
    try (Filtered all = Filter.of(Step.of(Condition.Constant.TRUE)).apply(batch, allocator);
        Filtered some = Selection.fromIndices(new int[] {69, 3, 3}, 70).gather(batch, allocator)) {
      assertThat(all.rows().getRowCount()).isEqualTo(70);
      assertThat(some.rows().getRowCount()).isEqualTo(2);
    }
  }

  private static void assertSelects(Selection selection, int length, IntPredicate rows) {
    int[] expected = IntStream.range(0, length).filter(rows).toArray();
    assertThat(selection.toIndices()).isEqualTo(expected);
    assertThat(selection.toRoaring().toArray()).isEqualTo(expected);
    assertThat(IntStream.range(0, length).filter(selection::contains).toArray())
        .isEqualTo(expected);
    assertThat(selection.count()).isEqualTo(expected.length);
    assertThat(selection.rowCount()).isEqualTo(length);
  }
}
