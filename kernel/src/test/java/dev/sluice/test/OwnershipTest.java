package dev.sluice.test;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.TEXT_VIEW;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.FilteredReader;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Batches;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** By default a result owns what it shows, and holds no more. */
class OwnershipTest extends ArrowTest {
  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void aResultHoldsNothingOfItsInputAndNothingThatNoRowShows(Field field) {
    Dice.trials(
        field + " owned",
        4,
        dice -> {
          try (BufferAllocator inputs = allocator.newChildAllocator("inputs", 0, Long.MAX_VALUE)) {
            Table table = Table.random(List.of(field), 300, inputs, dice);
            BitSet rows = dice.rows(300);
            try (Filtered result =
                selection(rows, 300).gather(table.batch(), table.dictionaries(), allocator)) {
              long owned = allocator.getAllocatedMemory() - inputs.getAllocatedMemory();
              table.close();
              assertThat(allocator.getAllocatedMemory()).isEqualTo(owned);
              assertHolds(result, table, rows);
              assertNothingHidden(result.rows(), result.dictionaries());
            }
          }
        });
  }

  private static void assertNothingHidden(VectorSchemaRoot rows, DictionaryProvider dictionaries) {
    Map<Long, BitSet> used = new HashMap<>();
    Stream.concat(
            rows.getFieldVectors().stream(),
            dictionaries.getDictionaryIds().stream().map(id -> dictionaries.lookup(id).getVector()))
        .forEach(vector -> inspect(vector, used));
    used.forEach(
        (id, values) ->
            assertThat(values.cardinality())
                .isEqualTo(dictionaries.lookup(id).getVector().getValueCount()));
  }

  private static void inspect(FieldVector vector, Map<Long, BitSet> used) {
    if (vector.getField().getDictionary() != null) {
      BitSet values =
          used.computeIfAbsent(vector.getField().getDictionary().getId(), _ -> new BitSet());
      for (int row = 0; row < vector.getValueCount(); row++) {
        if (!vector.isNull(row)) {
          values.set((int) ((BaseIntVector) vector).getValueAsLong(row));
        }
      }
    } else if (vector instanceof BaseVariableWidthViewVector views) {
      long shown = 0;
      for (int row = 0; row < views.getValueCount(); row++) {
        int length = views.getDataBuffer().getInt(16L * row);
        assertThat(length == 0 || !views.isNull(row)).isTrue();
        shown += length > 12 ? length : 0;
      }
      assertThat(views.getDataBuffers().stream().mapToLong(ArrowBuf::capacity).sum())
          .isEqualTo(shown);
    }
    vector.getChildrenFromFields().forEach(child -> inspect(child, used));
  }

  @Test
  void viewsThatOverlapStillShareTheirBytes() {
    byte[] text = new Dice(1).bytes(100_000);
    try (ViewVarCharVector views = new ViewVarCharVector("x", allocator)) {
      views.allocateNew(1000);
      views.setSafe(0, text);
      for (int row = 1; row < 1000; row++) {
        views.setSafe(row, "short".getBytes(UTF_8));
        int start = row % 2 == 0 ? row : 60_000 + row;
        views.getDataBuffer().setInt(16L * row, 10_000);
        views.getDataBuffer().setBytes(16L * row + 4, text, start, 4);
        views.getDataBuffer().setLong(16L * row + 8, (long) start << 32);
      }
      views.setValueCount(1000);
      BitSet rows = new BitSet();
      rows.set(1, 1000);
      try (Filtered result = selection(rows, 1000).gather(VectorSchemaRoot.of(views), allocator)) {
        ViewVarCharVector kept = (ViewVarCharVector) result.rows().getVector(0);
        assertThat(kept.getDataBuffers().stream().mapToLong(ArrowBuf::capacity).sum())
            .isEqualTo((10_998 - 2) + (70_999 - 60_001));
        rows.stream().forEach(row -> assertThat(kept.get(row - 1)).isEqualTo(views.get(row)));
      }
    }
  }

  @Test
  void aStreamGivesEachBatchTheDictionaryValuesThatItUses() throws IOException {
    Table table =
        table()
            .with(dictionary(field("x", TEXT), INT32), List.of(cells(300, row -> "v" + row % 50)))
            .with("v", TEXT_VIEW, cells(300, row -> "too long to be inline " + row))
            .with("keep", BOOL, cells(300, row -> row % 7 == 0));
    try (Batches source = new Batches(table, 100, allocator);
        FilteredReader kept = Filter.where("keep = true").stream(source, allocator)) {
      assertThat(kept.getDictionaryVectors()).hasSize(1);
      int batches = 0;
      for (; kept.loadNextBatch(); batches++) {
        assertNothingHidden(kept.getVectorSchemaRoot(), kept);
      }
      assertThat(batches).isEqualTo(3);
    }
  }

  @Test
  void aSharedSliceShowsNoBitOfARemovedRow() {
    Table table =
        table().with("n", INT32, cells(64, row -> row)).with("x", BOOL, cells(64, _ -> true));
    try (Filtered result =
        Filter.where("n < 3").withSharedBuffers().apply(table.batch(), allocator)) {
      assertThat(result.rows().getVector("x").getDataBuffer().getByte(0)).isEqualTo((byte) 7);
    }
  }
}
