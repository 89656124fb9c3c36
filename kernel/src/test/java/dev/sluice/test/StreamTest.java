package dev.sluice.test;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static dev.sluice.test.support.Types.runs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.DataException;
import dev.sluice.Explanation;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.FilteredReader;
import dev.sluice.InvalidStepException;
import dev.sluice.KeySet;
import dev.sluice.KeyStep;
import dev.sluice.OnMiss;
import dev.sluice.OutputClearedException;
import dev.sluice.Step;
import dev.sluice.Waterfall;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Batches;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Rule;
import dev.sluice.test.support.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.roaringbitmap.RoaringBitmap;

/** Rows, counts, misses and errors are the same for any batch size and number of threads. */
class StreamTest extends ArrowTest {
  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void streamsEveryLayout(Field field) {
    Dice.trials(
        field + " streamed",
        4,
        dice -> {
          int length = dice.below(400);
          BitSet rows = dice.rows(length);
          Filter filter = Filter.where("keep = true");
          try (Table table =
                  Table.random(List.of(field), length, allocator, dice)
                      .with("keep", BOOL, cells(length, rows::get));
              Batches source = new Batches(table, dice.pick(7, 64, 150), allocator);
              FilteredReader kept =
                  (dice.oneIn(3) ? filter.withSharedBuffers() : filter).stream(source, allocator)) {
            assertColumns(Batches.drain(kept), table.cells(rows));
            assertThat(kept.waterfall()).isEqualTo(filter.select(table.batch()).waterfall());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  @Test
  void onlyDroppingTheStepThatClearsReturnsRows() {
    Table table = column(INT32, 1, 2, 3, 4);
    KeyStep keys = Step.keys("x", KeySet.of(RoaringBitmap.bitmapOf(1, 2, 3)));
    Explanation explanation =
        Filter.of(Step.where("x > 1"), keys.onMiss(OnMiss.CLEAR), Step.where("x != 2"))
            .bind(table.schema())
            .explain(table.batch(), null, null);
    assertThat(IntStream.range(0, 3).mapToLong(explanation::returnedWithout))
        .containsExactly(0L, 2L, 0L);
  }

  @Test
  void neverReadsOnPastABatchThatFailed() throws IOException {
    try (var source = new Batches(column(TEXT, "1", "n/a", "3"), 2, allocator);
        var out = Filter.where("x > 0").stream(source, allocator)) {
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(out::loadNextBatch)
            .isInstanceOf(DataException.class)
            .hasMessageContaining("row 2");
      }
    }
  }

  @Test
  void anEmptySourceHasASchemaAndAWaterfall() throws IOException {
    Table table = column(INT32);
    try (Batches source = new Batches(table, 1, allocator)) {
      try (FilteredReader kept = Filter.where("x > 1").stream(source, allocator)) {
        assertThat(kept.loadNextBatch()).isFalse();
        assertThat(kept.getVectorSchemaRoot().getSchema()).isEqualTo(table.schema());
        assertThat(kept.waterfall())
            .isEqualTo(new Waterfall(0, List.of(new Waterfall.StepCount("x > 1", 0, 0, 0, null))));
      }
      assertThat(source.isClosed()).isFalse();
    }
  }

  @Test
  void anErrorNamesTheFirstRowThatFails() {
    Dice.trials(
        "first error",
        30,
        dice -> {
          int length = 1 + dice.length();
          BitSet skipped = dice.rows(length);
          BitSet[] bad = {scattered(length, dice), scattered(length, dice)};
          int row =
              IntStream.range(0, length)
                  .filter(i -> !skipped.get(i) && (bad[0].get(i) || bad[1].get(i)))
                  .findFirst()
                  .orElse(-1);
          Filter filter =
              Filter.of(
                      Step.where("skip = false"),
                      Step.where("a > 0").lenient(),
                      Step.where("b > 0"))
                  .withThreads(dice.pick(1, 4));
          try (Table table =
              new Table(allocator, dice).with("skip", BOOL, cells(length, skipped::get))) {
            for (int column = 0; column < 2; column++) {
              BitSet rows = bad[column];
              Field text = field(column == 0 ? "a" : "b", TEXT);
              table.with(
                  dice.pick(List.of(text, dictionary(text, INT32), runs(text, INT32))),
                  List.of(cells(length, i -> rows.get(i) ? "bad" + i : "1")));
            }
            for (Throwable thrown :
                Arrays.asList(
                    catchThrowable(() -> filter.select(table.batch(), table.dictionaries())),
                    catchThrowable(() -> stream(filter, table, batchRows(length, dice))))) {
              if (row < 0) {
                assertThat(thrown).isNull();
              } else {
                assertThat(thrown)
                    .hasMessageContainingAll(
                        "row " + (row + 1) + ":",
                        "'bad" + row + "'",
                        bad[0].get(row) ? "a > 0" : "b > 0");
                assertThat(((DataException) thrown).rowIndex()).isEqualTo(row);
              }
            }
          }
        });
  }

  @ParameterizedTest
  @EnumSource(OnMiss.class)
  void aMissDropsClearsOrStops(OnMiss action) {
    KeyStep lookup = Step.keys("id", KeySet.of(RoaringBitmap.bitmapOf(1))).onMiss(action);
    Dice.trials(
        action,
        25,
        dice -> {
          int length = dice.length();
          BitSet first = dice.rows(length);
          BitSet misses = scattered(length, dice);
          BitSet last = dice.rows(length);
          IntFunction<Object> id =
              row -> !misses.get(row) ? (Object) 1 : row % 2 == 0 ? null : -row;
          List<Rule> rules =
              List.of(
                  new Rule(Step.where("first = true"), null, first::get),
                  new Rule(lookup, null, row -> id.apply(row) == null ? null : !misses.get(row)),
                  new Rule(Step.where("last = true"), null, last::get));
          int miss =
              action == OnMiss.DROP
                  ? -1
                  : misses.stream().filter(first::get).findFirst().orElse(-1);
          int end = miss < 0 ? length : miss + 1;
          BitSet rows = new BitSet();
          rows.set(0, end);
          List<Waterfall.StepCount> counts = new ArrayList<>(Rule.run(rules, rows, end).filters());
          boolean cleared = miss >= 0 && action == OnMiss.CLEAR;
          if (cleared) {
            rows.clear();
            counts.set(
                1,
                new Waterfall.StepCount(
                    lookup.expression(),
                    counts.get(1).beforeCount(),
                    0,
                    counts.get(1).nullCount(),
                    null));
            counts.set(2, new Waterfall.StepCount("last = true", 0, 0, 0, null));
          }
          Waterfall expected =
              new Waterfall(
                  end,
                  counts,
                  end,
                  miss < 0
                      ? null
                      : new Waterfall.KeyMiss(
                          1, miss, Objects.toString(id.apply(miss), "NULL"), action));
          Filter filter = Rule.filter(rules).withThreads(dice.pick(1, 4));

          try (Table table =
                  new Table(allocator, dice)
                      .with("first", BOOL, cells(length, first::get))
                      .with("id", INT32, cells(length, id))
                      .with("last", BOOL, cells(length, last::get));
              Filtered whole = filter.apply(table.batch(), allocator)) {
            assertHolds(whole, table, rows);
            assertThat(whole.waterfall()).isEqualTo(expected);
            Explanation explanation =
                filter.bind(table.schema()).explain(table.batch(), null, null);
            assertThat(
                    IntStream.range(0, 3)
                        .mapToLong(
                            step ->
                                IntStream.range(0, length)
                                    .filter(row -> explanation.removedBy(row) == step)
                                    .count()))
                .isEqualTo(counts.stream().map(Waterfall.StepCount::removedCount).toList());
            int batchRows = batchRows(length, dice);
            if (cleared) {
              assertThat(
                      catchThrowableOfType(
                              OutputClearedException.class, () -> stream(filter, table, batchRows))
                          .waterfall())
                  .isEqualTo(expected);
            } else {
              Streamed streamed = stream(filter, table, batchRows);
              assertColumns(streamed.columns(), table.cells(rows));
              assertThat(streamed.waterfall()).isEqualTo(expected);
              assertThat(streamed.rowsRead()).isLessThan(end + batchRows);
            }
          }
        });
  }

  @Test
  void rowsAfterAStopRaiseNoError() {
    Table table = table().with("n", TEXT, "1", "1", "bad").with("id", INT32, 1, 2, 1);
    KeyStep stop = Step.keys("id", KeySet.of(RoaringBitmap.bitmapOf(1))).onMiss(OnMiss.STOP);
    assertThat(kept(table, Step.where("n > 0"), stop)).containsExactly(0);
  }

  @Test
  void excludingAllowsOnlyDrop() {
    KeyStep step = Step.keys("id", KeySet.of(new RoaringBitmap()));
    assertThatThrownBy(() -> step.exclude().onMiss(OnMiss.STOP))
        .isInstanceOf(InvalidStepException.class);
    assertThatThrownBy(() -> step.onMiss(OnMiss.CLEAR).exclude())
        .isInstanceOf(InvalidStepException.class);
  }

  private record Streamed(List<List<Object>> columns, Waterfall waterfall, int rowsRead) {}

  private Streamed stream(Filter filter, Table table, int batchRows) {
    try (Batches source = new Batches(table, batchRows, allocator);
        FilteredReader kept = filter.stream(source, allocator)) {
      return new Streamed(Batches.drain(kept), kept.waterfall(), source.rowsRead());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int batchRows(int length, Dice dice) {
    return 1 + length / dice.pick(2, 7, 50);
  }

  private static BitSet scattered(int length, Dice dice) {
    BitSet rows = new BitSet();
    for (int i = dice.pick(0, 1, 3, 12); i > 0 && length > 0; i--) {
      rows.set(dice.below(length));
    }
    return rows;
  }
}
