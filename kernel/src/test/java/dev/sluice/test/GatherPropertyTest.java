package dev.sluice.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Op;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Cells;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Layouts;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Any selection of any layout gathers the cells that a loop over the rows does. */
@Tag("kernels")
class GatherPropertyTest extends ArrowTest {
  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void gathersTheSelectedCells(Field field) {
    Dice.trials(
        field,
        4,
        dice -> {
          int length = dice.length();
          try (Table table = Table.random(List.of(field), length, allocator, dice)) {
            for (int i = 0; i < 4; i++) {
              check(table, dice);
            }
          }
        });
  }

  @Test
  void keepsTheColumnsOfAWideBatchAligned() {
    Dice.trials(
        "wide",
        12,
        dice -> {
          List<Field> fields = new ArrayList<>(Layouts.all());
          dice.shuffle(fields);
          try (Table table =
              Table.random(
                  fields.subList(0, 8),
                  dice.oneIn(3) ? 2 * Dice.MORSEL + 65 : dice.length(),
                  allocator,
                  dice)) {
            check(table, dice);
          }
        });
  }

  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void nullTestsTakeAnyLayout(Field field) {
    Dice.trials(
        field + " is null",
        3,
        dice -> {
          try (Table table = Table.random(List.of(field), dice.below(300), allocator, dice)) {
            BitSet nulls = new BitSet();
            for (int row = 0; row < table.rowCount(); row++) {
              nulls.set(row, Cells.isNull(table.cells(0).get(row)));
            }
            assertThat(kept(table, "x is null")).isEqualTo(nulls.stream().toArray());
            nulls.flip(0, table.rowCount());
            assertThat(kept(table, Step.column("x", Op.NOT_NULL)))
                .isEqualTo(nulls.stream().toArray());
          }
        });
  }

  @Test
  void gathersRunsWithShortEnds() {
    Dice.trials(
        "short ends",
        10,
        dice -> {
          try (Table table =
              Table.random(
                  List.of(Types.runs(Types.field("x", Types.BOOL), Types.INT16)),
                  dice.pick(100, Short.MAX_VALUE),
                  allocator,
                  dice)) {
            check(table, dice);
          }
        });
  }

  /** Small buffers share a block, and large ones come from the pool. */
  @ParameterizedTest
  @ValueSource(ints = {1, 63, 255, 257, 40_000, 300_000, 600_000, 1_048_575})
  void outputsOfEverySizeAreExactAndAligned(int kept) {
    try (BigIntVector ids = new BigIntVector("id", allocator)) {
      ids.allocateNew(kept + 1);
      IntStream.rangeClosed(0, kept).forEach(row -> ids.set(row, row));
      ids.setValueCount(kept + 1);
      try (Filtered result = Filter.where("id > 0").apply(VectorSchemaRoot.of(ids), allocator)) {
        BigIntVector out = (BigIntVector) result.rows().getVector(0);
        assertThat(out.getDataBuffer().capacity()).isEqualTo(8L * kept);
        assertThat(out.getDataBufferAddress() % 16).isZero();
        assertThat(IntStream.range(0, kept).filter(row -> out.get(row) != row + 1)).isEmpty();
      }
    }
  }

  private void check(Table table, Dice dice) {
    BitSet rows = dice.rows(table.rowCount());
    Filter filter = Filter.of().withThreads(dice.pick(1, 1, 2, 5));
    Selection selection =
        (dice.oneIn(4) ? filter.withSharedBuffers() : filter)
            .select(table.batch(), table.dictionaries(), selection(rows, table.rowCount()));
    try (Filtered result = selection.gather(table.batch(), table.dictionaries(), allocator)) {
      assertHolds(result, table, rows);
    }
  }
}
