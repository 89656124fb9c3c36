package dev.sluice.test;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.DATE;
import static dev.sluice.test.support.Types.FLOAT64;
import static dev.sluice.test.support.Types.INT16;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.ORDERED;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.TEXT_VIEW;
import static dev.sluice.test.support.Types.UINT64;
import static dev.sluice.test.support.Types.UINT8;
import static dev.sluice.test.support.Types.decimal;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static dev.sluice.test.support.Types.runs;
import static dev.sluice.test.support.Types.scalars;
import static dev.sluice.test.support.Types.timestamp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.InvalidStepException;
import dev.sluice.KeySet;
import dev.sluice.KeyStep;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Batches;
import dev.sluice.test.support.Cells;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Oracle;
import dev.sluice.test.support.RandomCells;
import dev.sluice.test.support.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** Which cells match which keys. */
class KeySetTest extends ArrowTest {
  private KeySet keys(ArrowType type, Object... cells) {
    try (Table reference = new Table(allocator, new Dice(0)).with("key", type, cells)) {
      return KeySet.of(reference.vector(0));
    }
  }

  @Test
  void nullMatchesNothing() {
    KeySet keys = keys(INT32, 1, null, 3, null);
    Table master = column(INT32, 3, null, 2, 1);
    assertThat(keys.size()).isEqualTo(2);
    assertThat(kept(master, Step.keys("x", keys))).containsExactly(0, 3);
    assertThat(kept(master, Step.keys("x", keys).exclude())).containsExactly(1, 2);
  }

  @Test
  void testsIntegersOneAtATime() {
    for (long stride : new long[] {1, 1L << 40}) {
      for (int count : new int[] {0, 5, 500}) {
        Object[] evens = IntStream.range(0, count).mapToObj(i -> 2L * i * stride).toArray();
        var test = keys(INT64, evens).asIntegerTest();
        assertThat(IntStream.range(-5, 1005).filter(i -> test.test(i * stride)).toArray())
            .isEqualTo(IntStream.range(0, count).map(i -> 2 * i).toArray());
      }
    }
    var spelled = keys(TEXT, "7", "0012").asIntegerTest();
    assertThat(IntStream.range(0, 10).filter(spelled::test)).containsExactly(7);
  }

  @Test
  void numbersMatchByExactValueAcrossTypes() {
    List<ArrowType> numbers =
        ORDERED.stream()
            .filter(
                type ->
                    type instanceof ArrowType.Int
                        || type instanceof ArrowType.Decimal
                        || type instanceof ArrowType.FloatingPoint)
            .toList();
    for (ArrowType from : numbers) {
      for (ArrowType to : numbers) {
        Dice.trials(
            from + " to " + to,
            1,
            dice -> {
              Object[] reference = cells(100, _ -> RandomCells.value(field("x", from), dice));
              Object[] master = cells(100, _ -> RandomCells.value(field("x", to), dice));
              Set<Object> values =
                  Stream.of(reference)
                      .map(cell -> Oracle.exactValue(from, cell))
                      .collect(Collectors.toSet());
              KeySet keys =
                  KeySet.builder()
                      .allowDuplicates()
                      .add(List.of(column(from, reference).vector(0)), null)
                      .build();
              assertThat(keys.size()).isEqualTo(values.size());
              assertThat(kept(column(to, master), Step.keys("x", keys)))
                  .isEqualTo(
                      IntStream.range(0, 100)
                          .filter(row -> values.contains(Oracle.exactValue(to, master[row])))
                          .toArray());
            });
      }
    }
  }

  @Test
  void anIntegerMatchesItsPlainSpelling() {
    Object[] spellings = {"7", "009", "+7", "7.0", " 7", "-8", "-0", "18446744073709551615", "x"};
    assertThat(kept(column(TEXT, spellings), Step.keys("x", keys(INT8, 7, -8, 0))))
        .containsExactly(0, 5);
    assertThat(kept(column(TEXT_VIEW, spellings), Step.keys("x", keys(UINT64, -1L))))
        .containsExactly(7);
    assertThat(kept(column(INT64, 7, -8, 0, -1), Step.keys("x", keys(TEXT, spellings))))
        .containsExactly(0, 1);
  }

  @Test
  void aMatchThatOnlyLeadingZerosDecideIsAnError() {
    Step integers = Step.keys("x", keys(INT64, 1001, -8, 0));
    for (String cell : List.of("01001", "0".repeat(30) + "1001", "-08", "00")) {
      assertThatThrownBy(() -> kept(column(TEXT, "x", null, "0", "07", cell), integers))
          .isInstanceOfSatisfying(DataException.class, e -> assertThat(e.rowIndex()).isEqualTo(4))
          .hasMessageContainingAll("'" + cell + "'", "'" + Long.parseLong(cell) + "'", "--type");
    }
    KeySet texts = keys(TEXT, "x", "", "007", "08", "8");
    assertThatThrownBy(() -> kept(column(INT8, 8, 9, 7), Step.keys("x", texts).exclude()))
        .hasMessageContainingAll("row 3", "'7' differs from '007'");
    assertThat(kept(column(INT8, 8, 9, null), Step.keys("x", texts))).containsExactly(0);
    assertThat(kept(column(TEXT, "7", "08"), Step.keys("x", texts))).containsExactly(1);
    assertThat(texts.asIntegerTest().test(8)).isTrue();
    assertThat(texts.asIntegerTest().test(9)).isFalse();
    assertThatThrownBy(() -> texts.asIntegerTest().test(7)).hasMessageContaining("'007'");
  }

  @Test
  void leadingZerosAreFoundInAnyColumnOfAKey() {
    Dice.trials(
        "zeros",
        200,
        dice -> {
          IntFunction<Object> number = _ -> dice.below(4);
          IntFunction<Object> text = _ -> (dice.below(6) == 0 ? "0" : "") + dice.below(4);
          Object[][] known = {cells(4, number), cells(4, text)};
          Object[][] rows = {cells(5, text), cells(5, number)};
          Table reference = table().with("a", INT32, known[0]).with("b", TEXT, known[1]);
          Table master = table().with("a", TEXT, rows[0]).with("b", INT8, rows[1]);
          List<String> keys =
              IntStream.range(0, 4).mapToObj(i -> known[0][i] + " " + known[1][i]).toList();
          List<String> plainKeys = keys.stream().map(key -> key.replaceAll("0(.)$", "$1")).toList();
          List<Integer> matches = new ArrayList<>();
          int doubtful = -1;
          for (int row = 4; row >= 0; row--) {
            String key = rows[0][row] + " " + rows[1][row];
            if (keys.contains(key)) {
              matches.addFirst(row);
            } else if (plainKeys.contains(key.replaceAll("^0(\\d)", "$1"))) {
              doubtful = row;
            }
          }
          Step step =
              Step.keys(
                  List.of("a", "b"),
                  KeySet.builder()
                      .allowDuplicates()
                      .add(reference.batch().getFieldVectors(), null)
                      .build());
          if (doubtful < 0) {
            assertThat(IntStream.of(kept(master, step))).isEqualTo(matches);
          } else {
            assertThatThrownBy(() -> kept(master, step))
                .hasMessageContainingAll("row " + (doubtful + 1), "leading zeros");
          }
        });
  }

  @Test
  void datesAndTimesMatchAcrossUnits() {
    ArrowType millis = new ArrowType.Date(DateUnit.MILLISECOND);
    assertThat(kept(column(millis, 0, 86_400_000, -86_400_000), Step.keys("x", keys(DATE, -1, 1))))
        .containsExactly(1, 2);
    assertThat(kept(column(DATE, 0, 1), Step.keys("x", keys(millis, 86_400_000))))
        .containsExactly(1);
    KeySet instants = keys(timestamp(TimeUnit.MILLISECOND, "Asia/Tokyo"), 1000, 2500);
    assertThat(
            kept(
                column(timestamp(TimeUnit.SECOND, "UTC"), 1, 2, 3, 1000), Step.keys("x", instants)))
        .containsExactly(0);
  }

  @Test
  void typesThatCannotMatchAreAnError() {
    KeySet integers = keys(INT32, 1);
    for (Table master :
        List.of(
            column(DATE, 1),
            column(BOOL, true),
            column(ArrowType.Binary.INSTANCE, new Cells.Bytes("01")))) {
      assertThatThrownBy(() -> kept(master, Step.keys("x", integers)))
          .isInstanceOf(InvalidStepException.class)
          .hasMessageContainingAll("'x'", "cannot match");
    }
    assertThatThrownBy(() -> kept(column(TEXT, "1.5"), Step.keys("x", keys(FLOAT64, 1.5))))
        .isInstanceOf(InvalidStepException.class);
    assertThatThrownBy(() -> kept(column(INT32, 1), Step.keys(List.of("x", "x"), integers)))
        .isInstanceOf(InvalidStepException.class);
  }

  @Test
  void compositeKeysMatchAsWholeRows() {
    Dice.trials(
        "composite",
        80,
        dice -> {
          List<Field> fields = new ArrayList<>();
          for (int i = dice.pick(1, 2); i >= 0; i--) {
            Field field =
                field(
                    "k" + i,
                    dice.pick(
                        scalars().stream()
                            .filter(type -> !(type instanceof ArrowType.FloatingPoint))
                            .toList()));
            fields.add(
                dice.pick(List.of(field, field, dictionary(field, INT16), runs(field, INT32))));
          }
          try (Table master = Table.random(fields, dice.below(1500), allocator, dice);
              Table reference = new Table(allocator, dice)) {
            BitSet chosen = dice.rows(master.rowCount());
            List<List<Object>> columns = master.cells(chosen);
            IntStream.range(0, fields.size())
                .forEach(i -> reference.with(fields.get(i), columns.get(i)));
            IntFunction<List<Object>> key =
                row ->
                    IntStream.range(0, fields.size())
                        .<Object>mapToObj(i -> master.cells(i).get(row))
                        .toList();
            Set<List<Object>> expected =
                chosen.stream()
                    .mapToObj(key)
                    .filter(cells -> !cells.contains(null))
                    .collect(Collectors.toSet());

            KeySet keys =
                KeySet.builder()
                    .allowDuplicates()
                    .add(reference.batch().getFieldVectors(), reference.dictionaries())
                    .build();

            KeyStep step = Step.keys(fields.stream().map(Field::getName).toList(), keys);
            IntPredicate matches = row -> expected.contains(key.apply(row));
            assertThat(keys.size()).isEqualTo(expected.size());
            assertThat(kept(master, step))
                .isEqualTo(IntStream.range(0, master.rowCount()).filter(matches).toArray());
            assertThat(kept(master, step.exclude()))
                .isEqualTo(
                    IntStream.range(0, master.rowCount()).filter(matches.negate()).toArray());
          }
        });
  }

  @Test
  void compositeKeysOfWhichNoneCanMatchKeepNoRow() {
    Table master = table().with("s", TEXT, "a", null).with("n", INT8, 1, 1);
    for (Table reference :
        List.of(
            table().with("s", TEXT).with("n", INT8),
            table().with("s", TEXT, "a").with("n", INT64, 1000))) {
      KeyStep step =
          Step.keys(List.of("s", "n"), KeySet.of(reference.batch().getFieldVectors(), null));
      assertThat(kept(master, step)).isEmpty();
      assertThat(kept(master, step.exclude())).containsExactly(0, 1);
    }
  }

  @Test
  void compositeKeysConvertEachColumnAndKeepThemApart() {
    Table reference =
        table().with("a", TEXT, "ab", "a").with("b", TEXT, "c", "x").with("n", INT64, 1, 1L << 40);
    Table master =
        table()
            .with("a", TEXT_VIEW, "a", "ab", "a")
            .with("b", TEXT, "bc", "c", "x")
            .with("n", INT8, 1, 1, 0);
    KeySet keys = KeySet.of(reference.batch().getFieldVectors(), null);
    assertThat(kept(master, Step.keys(List.of("a", "b", "n"), keys))).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100})
  void aDuplicateIsNamedWithBothRows(int batchRows) throws IOException {
    Table reference =
        table()
            .with("id", INT32, 5, null, 42, null, 6, 42, 5)
            .with("name", TEXT, "a", "b", "c", "d", "c", "c", "g");
    Map<List<String>, String> expected =
        Map.of(
            List.of("id"),
            "'42'.* 3 and 6",
            List.of("name"),
            "'c'.* 3 and 5",
            List.of("id", "name"),
            "'42', 'c'.* 3 and 6");
    expected.forEach(
        (columns, message) -> {
          try (Batches reader = new Batches(reference, batchRows, allocator)) {
            assertThatThrownBy(() -> KeySet.of(reader, columns.toArray(String[]::new)))
                .isInstanceOf(DataException.class)
                .hasMessageFindingMatch(message);
          }
        });
    try (Batches reader = new Batches(reference, batchRows, allocator)) {
      KeySet keys = KeySet.builder().allowDuplicates().add(reader, "id").build();
      assertThat(kept(column(INT32, 42, 7, 5), Step.keys("x", keys))).containsExactly(0, 2);
      assertThat(reader.isClosed()).isFalse();
    }
  }

  @Test
  void compositeNumbersMatchAcrossTypes() {
    Table reference =
        table().with("a", INT64, -3, 300, 5).with("b", DATE, 1, 2, 3).with("c", INT8, 10, 20, 30);
    Table master =
        table()
            .with("a", UINT8, 5, 44, 5, 253)
            .with("b", DATE, 3, 2, 3, 1)
            .with("c", FLOAT64, 30.0, 20.0, 30.5, 10.0);
    Table text =
        table()
            .with("a", TEXT, "300", "-3", "+5")
            .with("b", DATE, 2, 1, 3)
            .with("c", decimal(38, 1), 200, 100, 300);
    KeyStep step =
        Step.keys(List.of("a", "b", "c"), KeySet.of(reference.batch().getFieldVectors(), null));
    assertThat(kept(master, step)).containsExactly(0);
    assertThat(kept(text, step)).containsExactly(0, 1);
  }

  @Test
  void aReferenceMustBeScalarsOfOneType() {
    FieldVector lists =
        table()
            .with(field("x", ArrowType.List.INSTANCE, field("item", INT32)), List.of())
            .vector(0);
    KeySet.Builder integers = KeySet.builder().add(List.of(column(INT32, 1).vector(0)), null);
    assertThatThrownBy(() -> KeySet.of(lists)).hasMessageContaining("cannot be keys");
    assertThatThrownBy(() -> integers.add(List.of(column(DATE, 1).vector(0)), null))
        .isInstanceOf(InvalidStepException.class);
    assertThatThrownBy(() -> keys(FLOAT64, 0.0, -0.0)).hasMessageContaining("rows 1 and 2");
  }

  @Test
  void aBitmapHoldsUnsignedKeys() {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(0, 70_000, -1);
    KeySet keys = KeySet.of(bitmap);
    bitmap.add(5);
    assertThat(kept(column(INT64, 0, 5, -1, 4_294_967_295L, 70_000), Step.keys("x", keys)))
        .containsExactly(0, 3, 4);
    assertThat(kept(column(INT32, -1, 0), Step.keys("x", keys))).containsExactly(1);
  }

  @Test
  void aBuilderLeavesEarlierSetsAlone() {
    KeySet.Builder builder =
        KeySet.builder()
            .add(List.of(column(INT64, cells(50, row -> row * 1_000_003L)).vector(0)), null);
    KeySet first = builder.build();
    KeySet second = builder.add(List.of(column(INT64, 7).vector(0)), null).build();
    Table master = column(INT64, 7, 1_000_003);
    assertThat(kept(master, Step.keys("x", first))).containsExactly(1);
    assertThat(kept(master, Step.keys("x", second))).containsExactly(0, 1);
  }

  @Test
  @Tag("kernels")
  void setsOfEverySizeAndSpreadFindTheirKeys() {
    Dice.trials(
        "spread",
        60,
        dice -> {
          int size = dice.pick(1, 2, 4, 8, 16, 17, 33, 64, 500, 5000);
          long origin =
              dice.pick(List.of(0L, -100L, Long.MIN_VALUE, Long.MAX_VALUE - 50, dice.anyLong()));
          long stride = dice.pick(List.of(1L, 3L, 64L, 1L << 20, 1L << 32, dice.anyLong()));
          ArrowType type = dice.pick(List.of(INT64, INT64, UINT64, INT32, TEXT));
          String prefix = "p".repeat(dice.pick(0, 3, 40));
          IntFunction<Object> any =
              _ -> {
                long number = origin + stride * dice.below(3 * size);
                return type.equals(TEXT)
                    ? prefix + number
                    : (Object) (type.equals(INT32) ? (long) (int) number : number);
              };
          Set<Object> members = new LinkedHashSet<>(List.of(cells(size, any)));
          Object[] master = cells(dice.length(), any);
          assertThat(kept(column(type, master), Step.keys("x", keys(type, members.toArray()))))
              .isEqualTo(
                  IntStream.range(0, master.length)
                      .filter(row -> members.contains(master[row]))
                      .toArray());
        });
  }
}
