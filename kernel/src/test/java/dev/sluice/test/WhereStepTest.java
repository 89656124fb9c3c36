package dev.sluice.test;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.DATE;
import static dev.sluice.test.support.Types.FLOAT32;
import static dev.sluice.test.support.Types.INT16;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.decimal;
import static dev.sluice.test.support.Types.timestamp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.InvalidStepException;
import dev.sluice.KeySet;
import dev.sluice.Op;
import dev.sluice.Step;
import dev.sluice.Waterfall;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** What the text of a where step means. */
class WhereStepTest extends ArrowTest {
  @Test
  void namesANoBreakSpaceBesideAnOperator() {
    Table table = column(TEXT, "a", "\u00A0a");
    for (String step : List.of("x\u00A0= a", "x =\u00A0a", "x in [b,\u00A0a]")) {
      assertThatThrownBy(() -> kept(table, step)).hasMessageContaining("no-break space");
    }
    assertThat(kept(table, "x = '\u00A0a'")).containsExactly(1);
  }

  @Test
  void givesTheWaterfallOfTheManual() {
    Table people =
        table()
            .with("age", INT32, cells(100, row -> row < 82 ? 35 : 18))
            .with("status", TEXT, cells(100, row -> row < 45 || row > 90 ? "active" : "closed"))
            .with(
                "region",
                TEXT,
                cells(
                    100,
                    row ->
                        row < 38
                            ? List.of("North", "South", "East").get(row % 3)
                            : row < 40 ? null : "West"))
            .with(
                "name",
                TEXT,
                cells(100, row -> row == 0 || row == 3 || row > 60 ? "Jo Smith" : "Jo Smit"));
    Filter filter =
        Filter.where(
            "age > 18", "status = active", "region in [North, South, East]", "name contains Smith");

    try (Filtered result = filter.apply(people.batch(), allocator)) {
      assertHolds(result, people, BitSet.valueOf(new long[] {0b1001}));
      assertThat(result.waterfall().toJson())
          .isEqualToIgnoringWhitespace(
              """
          {"initial_count": 100, "filters": [
            {"expression": "age > 18",
             "before_count": 100, "after_count": 82, "removed_count": 18, "null_count": 0},
            {"expression": "status = active",
             "before_count": 82, "after_count": 45, "removed_count": 37, "null_count": 0},
            {"expression": "region in [North, South, East]",
             "before_count": 45, "after_count": 38, "removed_count": 7, "null_count": 2},
            {"expression": "name contains Smith",
             "before_count": 38, "after_count": 2, "removed_count": 36, "null_count": 0}],
           "final_count": 2}
          """);
    }
  }

  private Table sample() {
    long paris = Instant.parse("2024-03-31T00:00:00+01:00").getEpochSecond();
    long day = LocalDate.parse("2024-03-31").toEpochDay();
    return table()
        .with("age", INT32, 1, 2, 40, null)
        .with("big", INT64, 1L << 53, (1L << 53) + 1, Long.MAX_VALUE, null)
        .with("price", decimal(9, 2), 110, 199, -5, null)
        .with("f", FLOAT32, 0.1, -0.0, Double.NaN, null)
        .with("status", TEXT, "active", "Active", "", null)
        .with("maker", TEXT, "Black and Decker", "a, b", "O'Neil", "null")
        .with("code", TEXT, "007", "7.0", "10", null)
        .with("mixed", TEXT, "5", "n/a", "5e0", null)
        .with("Body Mass (g)", INT16, 3000, 4000, 5000, null)
        .with("a>b", BOOL, true, false, true, null)
        .with("Total", INT8, 1, 0, 0, 0)
        .with("total", INT8, 0, 1, 0, 0)
        .with(" padded ", INT8, 0, 0, 1, 0)
        .with("word", TEXT, "\uffee", "😀", "z", "age")
        .with("day", DATE, day - 1, day, day + 1, null)
        .with(
            "at",
            timestamp(TimeUnit.SECOND, "Europe/Paris"),
            paris - 1,
            paris,
            paris + 23 * 3600 - 1,
            paris + 23 * 3600);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      age>1                              | 12
      age == 2                           | 1
      age <> 2                           | 02
      age != 2                           | 02
      age NOT  In [1, 40]                | 1
      age IS NULL                        | 3
      age Is Not Null                    | 012
      age in []                          |
      age not in []                      | 012
      age in [1.99]                      |
      age in [1.0, '40']                 | 02
      age < 1.5                          | 0
      age < 1e30                         | 012
      age > -1e999999999                 | 012
      age > 1e-999999999                 | 012
      age CONTAINS 4                     | 2
      big = 9007199254740993             | 1
      big >= 9223372036854775807         | 2
      big >= 9223372036854775808         |
      price = 1.1                        | 0
      price > 1.989999999999999999999    | 1
      price contains .10                 | 0
      f = 0.1                            | 0
      f <= 0.1                           | 01
      f in [0.1, 0]                      | 01
      f = 0                              | 1
      f < 0                              |
      f = NaN                            | 2
      f != 0.1                           | 12
      f > -Infinity                      | 01
      f < 1e300                          | 01
      f contains 0.1                     | 0
      status = active                    | 0
      status = "active"                  | 0
      STATUS = 'Active'                  | 1
      status != active                   | 12
      status = ''                        | 2
      status contains ''                 | 012
      status not in [active]             | 12
      maker = Black and Decker           | 0
      maker in ['a, b', Black and Decker]| 01
      maker = O'Neil                     | 2
      maker = 'O''Neil'                  | 2
      maker = 'null'                     | 3
      code = 7                           | 01
      code = 007                         | 0
      code = '7'                         |
      code > 9                           | 2
      code > '9'                         |
      code in [10, 007]                  | 02
      mixed = 5                          | 02
      mixed != 5                         | 1
      mixed not in [5, 6]                | 1
      Body Mass (g) > 4000               | 2
      `Body Mass (g)`<=4000              | 01
      "body mass (G)" in [3000]          | 0
      `a>b` = true                       | 02
      a>b = FALSE                        | 1
      Total = 1                          | 0
      total = 1                          | 1
      padded = 1                         | 2
      word > \uffee                      | 1
      word = 'age'                       | 3
      day >= 2024-03-31                  | 12
      day contains -03-                  | 01
      at = 2024-03-31                    | 12
      at <= 2024-03-31                   | 012
      at > 2024-03-31                    | 3
      at < 2024-03-31                    | 0
      at != 2024-03-31                   | 03
      at in [2024-03-30, 2024-04-01]     | 03
      at = 2024-03-31 00:00              | 1
      at = 2024-03-30T23:00:00Z          | 1
      at > 2024-03-31 23:59:58.5+02:00   | 23
      at = 2024-03-31T00:00:00+0100      | 1
      at = 2024-03-31T00:00:00 +01:00    | 1
      at = 2024-03-31 00:00:00 +0100     | 1
      at = 2024-03-31 00:00+01           | 1
      maker = Black & Decker (UK)        |
      maker = [deleted]                  |
      maker=*                            |
      maker = <b>                        |
      at contains 23:59:59               | 02
      """)
  void keeps(String where, String rows) {
    assertThat(
            Arrays.stream(kept(sample(), where))
                .mapToObj(String::valueOf)
                .collect(Collectors.joining()))
        .isEqualTo(Objects.requireNonNullElse(rows, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      age > abc                      | 6  | 'abc'
      age in [1, x]                  | 11 | 'x'
      age = null                     | 6  | is null
      age in [1, NULL]               | 11 | is null
      status != null                 | 10 | is null
      age >                          | 5  | missing
      status !=~ ^A                  | 7  | unknown operator '!=~'
      status=~A                      | 6  | unknown operator '=~'
      status =! A                    | 7  | unknown operator '=!'
      status =* A                    | 7  | unknown operator '=*'
      status != ~ ^A                 | 7  | unknown operator
      status != [a, b]               | 10 | in [a, b]
      status = ('a', 'b')            | 9  | in [a, b]
      status = ANY (a, b)            | 9  | in [a, b]
      status != not null             | 10 | is not null
      status > 1,000                 | 9  | quote it
      status > 03/04/2024            | 9  | 2024-03-31
      status >= 2024-02-30           | 10 | quote it
      status < 25:30                 | 9  | quote it
      status < €1.234                | 9  | quote it
      status < $1.5k                 | 9  | quote it
      age => 1                       | 4  | operator
      age                            | 0  | operator
      ""                             | 0  | operator
      age in 1, 2                    | 7  | brackets
      age in [1, 2                   | 7  | closing
      age in [1] x                   | 11 | unexpected
      status = 'active               | 9  | never closed
      status = active and age > 18   | 9  | second condition
      status = active OR age is null | 9  | second condition
      status = 'a' and age > 18      | 13 | one condition
      status = active and(age > 18)  | 9  | second condition
      status = active & (age > 18)   | 9  | second condition
      status = a and b or not price  | 9  | second condition
      status = a and maker like 'B%' | 9  | second condition
      age is null or age > 18        | 12 | one condition
      status not contains x          | 7  | NOT LIKE
      code > = 7                     | 5  | '>='
      code < > 7                     | 5  | '<>'
      maker in [‘a, b’]              | 10 | curly
      status = „active“              | 9  | curly
      status = maker                 | 9  | quote it
      day > 2008                     | 6  | date
      day = 2024-02-30               | 6  | date
      at > 2008                      | 5  | date
      `a>b` = maybe                  | 8  | true or false
      """)
  void refusesOrSkips(String where, int position, String advice) {
    VectorSchemaRoot batch = sample().batch();
    Step first = Step.where("age > 1");

    var error =
        catchThrowableOfType(
            InvalidStepException.class, () -> Filter.of(first, Step.where(where)).select(batch));
    Waterfall skipped = Filter.of(first, Step.where(where).lenient()).select(batch).waterfall();

    assertThat(error)
        .hasMessageContainingAll("step 2", where, "position " + (position + 1), advice);
    assertThat(error.position()).isEqualTo(position);
    assertThat(error.expression()).isEqualTo(where);
    assertThat(skipped.filters().getLast())
        .isEqualTo(new Waterfall.StepCount(where, 2, 2, 0, error.reason()));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 200})
  void aListOfDaysHoldsTheirFirstAndLastInstants(int days) {
    // Rows 2d and 2d + 1 are the two ends of day d - 1.
    Table table =
        column(
            timestamp(TimeUnit.SECOND, null),
            cells(1000, row -> (row / 2 - 1L) * 86_400 + row % 2 * 86_399L));
    List<LocalDate> everyOther =
        IntStream.range(0, days).mapToObj(i -> LocalDate.ofEpochDay(2L * i)).toList();
    assertThat(kept(table, "x in " + everyOther.reversed()))
        .isEqualTo(IntStream.range(0, 4 * days).filter(row -> row % 4 >= 2).toArray());
  }

  @Test
  void aTimeThatTheClocksSkipLiesBetweenItsNeighbours() {
    long three = Instant.parse("2024-03-31T03:00:00+02:00").getEpochSecond();
    Table table =
        column(timestamp(TimeUnit.SECOND, "Europe/Paris"), three - 1, three, three + 1800);
    assertThat(kept(table, "x < 2024-03-31 02:30")).containsExactly(0);
    assertThat(kept(table, "x <= 2024-03-31 02:00")).containsExactly(0);
    assertThat(kept(table, "x >= 2024-03-31 02:30")).containsExactly(1, 2);
    assertThat(kept(table, "x > 2024-03-31 02:30")).containsExactly(1, 2);
    assertThat(kept(table, "x in [2024-03-31 02:00, 2024-03-31 02:30]")).isEmpty();
  }

  @Test
  void textThatGrowsInUpperCaseIsNoInterval() {
    Table table = column(new ArrowType.Interval(IntervalUnit.DAY_TIME));
    assertThatThrownBy(() -> kept(table, "x = Maßstraßt"))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageContaining("P2DT12H");
  }

  static List<Arguments> badColumns() {
    return List.of(
        Arguments.of(Step.where("stauts = active"), "did you mean 'status'"),
        Arguments.of(Step.where("Body Mass > 1"), "did you mean 'Body Mass (g)'"),
        Arguments.of(Step.where("TOTAL = 1"), "ambiguous"),
        Arguments.of(Step.column("aeg", Op.GT, "1"), "did you mean 'age'"),
        Arguments.of(Step.column("99", Op.IS_NULL), "99"),
        Arguments.of(Step.keys("prize", KeySet.of(new RoaringBitmap())), "did you mean 'price'"),
        Arguments.of(Step.of(Condition.isNull(Column.named("zzzzzzzz"))), "the columns are 'age'"));
  }

  @ParameterizedTest
  @MethodSource("badColumns")
  void anUnknownOrAmbiguousColumnIsAnErrorEvenWhenLenient(Step step, String advice) {
    Schema schema = sample().schema();
    for (Step each : List.of(step, step.lenient())) {
      assertThatThrownBy(() -> Filter.of(each).bind(schema))
          .isInstanceOf(InvalidStepException.class)
          .hasMessageContaining(advice);
    }
  }

  @Test
  void anyTextIsAStepOrAClearError() {
    VectorSchemaRoot batch = sample().batch();
    List<String> columns = batch.getSchema().getFields().stream().map(Field::getName).toList();
    List<String> pieces =
        List.of(
            " ",
            " ",
            "=",
            "<",
            ">",
            "!",
            " in ",
            " not ",
            " is ",
            "null",
            " contains ",
            " and ",
            "[",
            "]",
            "(",
            ")",
            ",",
            "'",
            "\"",
            "`",
            "1",
            "-",
            ".",
            "e9",
            "2024-03-31",
            "age",
            "😀",
            "\n",
            "\u00a0",
            "İ");
    Dice.trials(
        "where text",
        5000,
        dice -> {
          String where =
              dice.pick(columns)
                  + Stream.generate(() -> dice.pick(pieces))
                      .limit(dice.below(7))
                      .collect(Collectors.joining());
          switch (catchThrowable(() -> Filter.where(where).select(batch))) {
            case null -> {}
            case InvalidStepException invalid ->
                assertThat(invalid.position()).as(where).isBetween(-1, where.length());
            case Throwable other -> assertThat(other).as(where).isInstanceOf(DataException.class);
          }
        });
  }
}
