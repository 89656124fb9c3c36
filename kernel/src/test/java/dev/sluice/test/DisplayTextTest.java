package dev.sluice.test;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.DATE;
import static dev.sluice.test.support.Types.FLOAT16;
import static dev.sluice.test.support.Types.FLOAT32;
import static dev.sluice.test.support.Types.FLOAT64;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.UINT64;
import static dev.sluice.test.support.Types.decimal;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static dev.sluice.test.support.Types.map;
import static dev.sluice.test.support.Types.runs;
import static dev.sluice.test.support.Types.timestamp;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.DisplayText;
import dev.sluice.Op;
import dev.sluice.Step;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Cells;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DisplayTextTest extends ArrowTest {
  static List<Arguments> examples() {
    Field number = field("n", INT32);
    return List.of(
        scalar(UINT64, -1L, "18446744073709551615"),
        scalar(INT64, Long.MIN_VALUE, "-9223372036854775808"),
        scalar(BOOL, true, "true"),
        scalar(FLOAT16, 0.1, "0.1"),
        scalar(FLOAT32, 0.1, "0.1"),
        scalar(FLOAT64, 0.1 + 0.2, "0.30000000000000004"),
        scalar(FLOAT64, 12345678.0, "12345678.0"),
        scalar(FLOAT64, -0.0, "-0.0"),
        scalar(FLOAT64, Double.NaN, "NaN"),
        scalar(decimal(9, 2), -5, "-0.05"),
        scalar(decimal(38, 2), 110, "1.10"),
        scalar(DATE, -1, "1969-12-31"),
        scalar(new ArrowType.Time(TimeUnit.MICROSECOND, 64), 3_661_500_000L, "01:01:01.500"),
        scalar(timestamp(TimeUnit.NANOSECOND, null), -1, "1969-12-31 23:59:59.999999999"),
        scalar(timestamp(TimeUnit.SECOND, "Europe/Paris"), 0, "1970-01-01 01:00:00+01:00"),
        scalar(new ArrowType.Duration(TimeUnit.SECOND), 5400, "PT1H30M"),
        scalar(new ArrowType.Interval(IntervalUnit.YEAR_MONTH), 18, "P1Y6M"),
        scalar(ArrowType.Binary.INSTANCE, new Cells.Bytes("00ff"), "0x00ff"),
        Arguments.of(
            field("x", ArrowType.List.INSTANCE, field("s", TEXT)),
            Arrays.asList("a\"\n", null),
            "[\"a\\\"\\n\",null]"),
        Arguments.of(
            field("x", ArrowType.Struct.INSTANCE, number, field("d", DATE)),
            List.of(1, 0),
            "{\"n\":1,\"d\":\"1970-01-01\"}"),
        Arguments.of(map("x", number, number), List.of(List.of(1, 2)), "{\"1\":2}"),
        Arguments.of(dictionary(field("x", TEXT), INT8), "North", "North"),
        Arguments.of(runs(number, INT32), 7, "7"));
  }

  private static Arguments scalar(ArrowType type, Object cell, String text) {
    return Arguments.of(field("x", type), cell, text);
  }

  @ParameterizedTest
  @MethodSource("examples")
  void shows(Field field, Object cell, String expected) {
    Table table = table().with(field, Arrays.asList(cell, null));
    DisplayText text = DisplayText.of(table.vector(0), table.dictionaries());
    assertThat(text.get(0)).isEqualTo(expected);
    assertThat(text.get(1)).isNull();
  }

  @ParameterizedTest
  @MethodSource("dev.sluice.test.support.Layouts#all")
  void aColumnStepFindsACellByItsText(Field field) {
    Dice.trials(
        field + " by text",
        4,
        dice -> {
          try (Table table = Table.random(List.of(field), 40, allocator, dice)) {
            DisplayText display = DisplayText.of(table.vector(0), table.dictionaries());
            List<String> texts = IntStream.range(0, 40).mapToObj(display::get).toList();
            for (String text :
                texts.stream().filter(Objects::nonNull).distinct().limit(4).toList()) {
              // Bytes are found anywhere in a cell, but only whole.
              String sought =
                  text.startsWith("0x") ? "0x(..)*" + text.substring(2) : Pattern.quote(text);
              Predicate<String> holds = Pattern.compile(sought).asPredicate();
              assertThat(kept(table, Step.column("x", Op.CONTAINS, text)))
                  .as(text)
                  .isEqualTo(
                      IntStream.range(0, 40)
                          .filter(row -> texts.get(row) != null && holds.test(texts.get(row)))
                          .toArray());
              assertThat(kept(table, Step.column("x", Op.EQ, text)))
                  .as(text)
                  .contains(texts.indexOf(text));
            }
          }
        });
  }
}
