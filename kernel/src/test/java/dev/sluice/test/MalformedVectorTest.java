package dev.sluice.test;

import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.TEXT_VIEW;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static dev.sluice.test.support.Types.runs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.DataException;
import dev.sluice.DisplayText;
import dev.sluice.Filter;
import dev.sluice.KeySet;
import dev.sluice.Op;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.Types;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Buffers that break the format raise an error that names the column, and never crash the JVM. */
@Tag("kernels")
class MalformedVectorTest extends ArrowTest {
  private static final String LONG_TEXT = "longer than a view can hold";
  private static final List<String> TEXT_TESTS =
      List.of("x = 'abc'", "x > 'abc'", "x contains zz", "x in [abc, de, f]", "x = 5");

  @ParameterizedTest
  @ValueSource(ints = {3, 700, 20_000})
  void stringOffsetsPastTheEnd(int length) {
    for (int offset : new int[] {Integer.MAX_VALUE, 1 << 24, -8}) {
      Table table = column(TEXT, cells(length, _ -> "abc"));
      ArrowBuf offsets = table.vector(0).getOffsetBuffer();
      // The last cell keeps its length, so that a test must look at its bytes.
      offsets.setInt(4L * length - 4, offset - 3);
      offsets.setInt(4L * length, offset);
      assertRefused(table, TEXT_TESTS);
    }
  }

  @Test
  void stringOffsetsThatDescend() {
    Table table = column(TEXT, "abc", "abc", "abc");
    ArrowBuf offsets = table.vector(0).getOffsetBuffer();
    offsets.setInt(4, offsets.getInt(8) + 1);
    // A slice that shares these offsets never reads them.
    assertRefused(table, List.of("x > 'abc'", "x = 5"), List.of(Filter.of()));
  }

  @ParameterizedTest
  @CsvSource({"0, 100000", "0, -1", "8, 9", "8, -1", "12, 100000", "12, -1"})
  void viewsThatPointNowhere(int field, int value) {
    Table table = column(TEXT_VIEW, LONG_TEXT, LONG_TEXT);
    table.vector(0).getDataBuffer().setInt(16L + field, value);
    assertRefused(table, List.of("x contains zz", "x = 5"));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 700, 20_000})
  void dictionaryIndicesOutOfRange(int length) {
    for (int beyond : new int[] {0, 1 << 30, Integer.MIN_VALUE}) {
      Field field = dictionary(field("x", TEXT), INT32);
      Table table = table().with(field, List.of(cells(length, _ -> "abc")));
      int size =
          table.dictionaries().lookup(field.getDictionary().getId()).getVector().getValueCount();
      table.vector(0).getDataBuffer().setInt(4L * (length - 1), size + beyond);
      assertRefused(table, Stream.concat(TEXT_TESTS.stream(), Stream.of("x is null")).toList());
    }
  }

  @Test
  void listOffsetsPastTheItems() {
    for (ArrowType type : List.of(ArrowType.List.INSTANCE, ArrowType.ListView.INSTANCE)) {
      Table table =
          table().with(field("x", type, field("item", INT32)), List.of(List.of(1), List.of(2, 3)));
      table.vector(0).getOffsetBuffer().setInt(4, 1000);
      assertRefused(table, List.of("x contains 9"));
    }
  }

  @Test
  void runsThatEndTooSoon() {
    Table table = table().with(runs(field("x", TEXT), INT32), List.of("a", "b", "b"));
    table.vector(0).getChildrenFromFields().getFirst().getDataBuffer().setInt(4, 2);
    assertRefused(table, TEXT_TESTS);
  }

  @Test
  void aColumnShorterThanItsBatch() {
    assertRefused(table().with("y", INT8, 1, 2, 3).with("x", TEXT, "a"), List.of("x = a"));
  }

  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void randomDamageGivesRowsOrAnError(Field field) {
    Dice.trials(
        field + " damaged",
        8,
        dice -> {
          int length = dice.pick(5, 70, 600);
          try (Table table = Table.random(List.of(field), length, allocator, dice)) {
            List<ArrowBuf> buffers =
                buffers(table.vector(0)).filter(buffer -> buffer.capacity() >= 4).toList();
            for (int i = 0; i < 3 && !buffers.isEmpty(); i++) {
              ArrowBuf buffer = dice.pick(buffers);
              buffer.setInt(
                  4L * dice.below((int) buffer.capacity() / 4),
                  dice.pick(
                      -1, 0, 1000, Integer.MAX_VALUE, Integer.MIN_VALUE, (int) dice.anyLong()));
            }
            Selection some = selection(dice.rows(length), length);
            Stream.of(
                    catchThrowable(
                        () -> some.gather(table.batch(), table.dictionaries(), allocator).close()),
                    catchThrowable(() -> kept(table, "x is null")),
                    catchThrowable(() -> kept(table, "x contains 1")),
                    catchThrowable(
                        () ->
                            IntStream.range(0, length)
                                .forEach(
                                    DisplayText.of(table.vector(0), table.dictionaries())::get)),
                    catchThrowable(() -> readAsKeys(table)),
                    catchThrowable(() -> kept(table, Step.column("x", Op.GE, "a"))))
                .filter(Objects::nonNull)
                .forEach(thrown -> assertThat(thrown).isInstanceOf(DataException.class));
          }
        });
  }

  private static void readAsKeys(Table table) {
    if (!Types.valueType(table.fields().getFirst()).isComplex()) {
      KeySet keys =
          KeySet.builder()
              .allowDuplicates()
              .add(List.of(table.vector(0)), table.dictionaries())
              .build();
      kept(table, Step.keys("x", keys));
    }
  }

  private static Stream<ArrowBuf> buffers(FieldVector vector) {
    return Stream.concat(
        vector.getFieldBuffers().stream(),
        vector.getChildrenFromFields().stream().flatMap(MalformedVectorTest::buffers));
  }

  private void assertRefused(Table table, List<String> tests) {
    assertRefused(
        table, tests, List.of(Filter.of(), Filter.of().withThreads(3).withSharedBuffers()));
  }

  private void assertRefused(Table table, List<String> tests, List<Filter> gathers) {
    for (String where : tests) {
      assertThat(catchThrowable(() -> kept(table, where)))
          .as(where)
          .isInstanceOf(DataException.class)
          .hasMessageContaining("'x'");
    }
    for (Filter filter : gathers) {
      assertThat(
              catchThrowable(
                  () -> filter.apply(table.batch(), table.dictionaries(), allocator).close()))
          .as("gather")
          .isInstanceOf(DataException.class)
          .hasMessageContaining("'x'");
    }
  }
}
