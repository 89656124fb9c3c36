package dev.sluice.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest extends TableFixture {
  @BeforeEach
  void fill() {
    ints("age", 7, 99_999, -1, null);
    texts("name", "7", "x", "9999", null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          age >                         => 5  => ends too soon
          age > 1 name                  => 8  => syntax error at 'name'
          age > 1 AND AND               => 12 => 'AND'
          name = 'x                     => 7  => quote is never closed
          age > 1 /* note               => 8  => comment is never closed
          name = '😀' AND agee > 1      => 16 => did you mean 'age'
          uper(name) = 'X'              => 0  => did you mean upper
          age > sum(age)                => 6  => function sum is not supported
          substring(name) = 'x'         => 0  => write substring(text, start[, length])
          age + 1                       => 0  => must be BOOLEAN, but this is INT
          age = DATE '2024-01-01'       => 4  => INT cannot be compared with DATE
          age = 'abc'                   => 4  => 'abc' cannot be cast to BIGINT
          age > 1 / 0                   => 8  => division by zero
          date(name) > DATE '2023-02-29' => 13 => '2023-02-29' cannot be cast to DATE
          age > 200Y                    => 6  => out of range for TINYINT
          name RLIKE '('                => 5  => not a valid regular expression
          age IN (SELECT 1)             => 8  => a subquery is not supported
          soundex(name) = 'A'           => 0  => sluice run --master
          age > ?                       => 6  => a parameter is not supported
          name COLLATE UTF8_LCASE = 'x' => 5  => COLLATE is not supported
          abs(age) OVER () > 1          => 0  => window
          NULL                          => 0  => must be BOOLEAN, but this is VOID
          "name" IS NOT NULL            => 0  => in backticks
          age > 1 AND "Age" > 5         => 12 => in backticks
          age > 1 OR NOT contains("name", 'x') => 24 => in backticks
          'X' = upper("name")           => 12 => in backticks
          CASE "name" WHEN 'x' THEN age END > 1 => 5 => in backticks
          if(contains("name", 'x'), age, 0) > 1 => 12 => in backticks
          age::VARIANT IS NULL          => 5  => type VARIANT is not supported
          """)
  void anErrorPointsAtItsPlace(String sql, int position, String reason) {
    assertThatThrownBy(() -> kept(sql))
        .isInstanceOfSatisfying(
            InvalidStepException.class, e -> assertThat(e.position()).isEqualTo(position))
        .hasMessageContaining(reason);
  }

  @Test
  void doubleQuotesStillMakeAStringBesideAColumn() {
    assertThat(kept("name IN (\"name\", \"x\")")).containsExactly(1);
    assertThat(kept("CASE name WHEN \"age\" THEN 0 ELSE age END = 7")).containsExactly(0);
    assertThat(kept("\"other\" IS NOT NULL AND age = 7")).containsExactly(0);
  }

  @Test
  void aLenientStepWithBadSyntaxIsSkipped() {
    var kept = Filter.of(SparkSql.step("age >").lenient()).select(table());
    assertThat(kept.count()).isEqualTo(4);
    assertThat(kept.waterfall().filters().getFirst().error()).contains("ends too soon");
  }

  private static String chain(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }

  @Test
  void longListsWork() {
    String numbers = chain(100_000, ", ", Integer::toString);
    assertThat(kept("age IN (" + numbers + ")")).containsExactly(0, 1);
    assertThat(kept("age + 1L NOT IN (" + numbers + ")")).containsExactly(1);
  }

  @Test
  void longChainsWork() {
    assertThat(kept(chain(10_000, " OR ", n -> "age = " + n))).containsExactly(0);
    assertThat(kept(chain(10_000, " OR ", n -> "trim(name) = '" + n + "'"))).containsExactly(0, 2);
    assertThat(kept(chain(10_000, " AND ", n -> "age != " + n))).containsExactly(1, 2);
    assertThat(kept("CASE age " + chain(2000, " ", n -> "WHEN " + n + " THEN " + n) + " END = 7"))
        .containsExactly(0);
  }

  @Test
  void nestingUpToTheLimitsWorks() {
    assertThat(kept("(".repeat(100) + "age = 7" + ")".repeat(100))).containsExactly(0);
    assertThat(kept("abs(".repeat(100) + "age" + ")".repeat(100) + " = 1")).containsExactly(2);
    assertThat(kept("CASE WHEN age > 0 THEN ".repeat(100) + "true" + " END".repeat(100)))
        .containsExactly(0, 1);
    assertThat(kept("NOT ".repeat(496) + "age = 7")).containsExactly(0);
    assertThat(kept("age" + " + 1".repeat(495) + " = 502")).containsExactly(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "(|)",
        "abs(|)",
        "'CASE WHEN true THEN '|' END'",
        "'NOT '|''",
        "'- '|''",
        "''|' + 1'",
        "''|[0]",
        "''|.x",
        "''|::int",
        "'/* '|' */'",
        "''|' = true'",
        "'x -> '|''",
        "'(end + '|)"
      })
  void deeperNestingIsRefused(String before, String after) {
    assertThatThrownBy(() -> kept(before.repeat(20_000) + "age" + after.repeat(20_000)))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageContaining("deep");
  }

  static Stream<Arguments> costlyTexts() {
    return Stream.of(
        arguments("struct(age." + "a.".repeat(20_000) + "*) IS NULL", "deep"),
        arguments("-- it's\n" + "/*".repeat(20_000), "deep"),
        arguments("r'\\' = " + "/*".repeat(20_000), "deep"),
        arguments("age = " + "1".repeat(1_000_000), "2000 digits"),
        arguments("date_format(now(), '" + "[".repeat(20_000) + "') = ''", "1000 characters"),
        arguments("base64(repeat('a', 60000000)) = ''", "64 MB"),
        arguments("hex(repeat('a', 40000000)) = ''", "64 MB"),
        arguments("array_join(split(space(99999), ''), space(99999)) = ''", "64 MB"),
        arguments("levenshtein(space(1000000), space(1000000)) = 0", "too long"),
        arguments("DATE '\\U00110000' IS NULL", "no Unicode character"),
        arguments("'a' LIKE 'a' ESCAPE '\\UFFFFFFFF'", "no Unicode character"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("costlyTexts")
  void whatWouldExhaustTheMachineIsRefused(String sql, String reason) {
    assertThatThrownBy(() -> kept(sql))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aSubjectThatSeveralTestsShareIsBoundOnce() {
    assertThat(
            kept(
                "CASE ".repeat(60)
                    + "2"
                    + " WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(60)
                    + " + 5 = age"))
        .containsExactly(0);
    assertThat(
            kept("(".repeat(60) + "'a'" + " LIKE ANY ('a', 'true'))".repeat(60) + " AND age = 7"))
        .containsExactly(0);
  }

  @Test
  void deepTypesAreRefused() {
    assertThatThrownBy(() -> kept("age::" + "array<".repeat(20_000) + "int" + ">".repeat(20_000)))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageContaining("deep");
  }

  @Test
  void anExpressionThatDoublesAtEveryLevelIsRefused() {
    assertThatThrownBy(() -> kept("nullif(".repeat(60) + "age" + ", 1)".repeat(60) + " = 7"))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageContaining("250000 operations");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "^(.*a){25}[bc]",
        "^(a|a?)+\\1[bc]",
        "(?:(?:(?:){9999}){9999}){9999}[bc]",
        "(?:(?:^{2000000000}){9}){9}[bc]",
        "(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(?!)"
      })
  void aRunawayRegexFailsItsFirstRow(String regex) {
    columns.forEach(column -> column.setValueCount(2000));
    texts("s", Collections.nCopies(2000, "a".repeat(50)).toArray(String[]::new));
    assertThatThrownBy(() -> kept("regexp_count(s, r'" + regex + "') > 0"))
        .isInstanceOfSatisfying(DataException.class, e -> assertThat(e.rowIndex()).isZero())
        .hasMessageContaining("too many steps");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLongLiteralIsFoundInLinearTime() {
    String half = "a".repeat(400_000);
    String needle = half + "b" + half;
    texts("s", half.repeat(20), half.repeat(3) + needle, "", "");
    for (String test :
        List.of(
            "s LIKE '%?%'", "s RLIKE '?'", "instr(s, '?') = 1200001", "contains(lower(s), '?')")) {
      assertThat(kept(test.replace("?", needle))).as(test).containsExactly(1);
    }
  }

  @Test
  void hardPatternsOnLongTextEnd() {
    texts("s", "a".repeat(200_000), "", "", "");
    assertThat(kept("s LIKE '" + "%a".repeat(500) + "%b_'")).isEmpty();
    assertThat(kept("s RLIKE '.*[bc]'")).isEmpty();
    assertThat(kept("s RLIKE '^(a|b|cd)+$'")).containsExactly(0);
    // The emoji leaves the text to Java, which runs out of steps.
    assertThat(kept("'😀' || left(s, 50) RLIKE '^(.*a){25}[bc]'")).isEmpty();
    assertThatThrownBy(() -> kept("s RLIKE '^(a|b|cd)*$(?!x)'"))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("repeats a group");
  }

  @Test
  void aHugeResultIsAnErrorOfItsRow() {
    assertThatThrownBy(() -> kept("repeat(name, age * 1000) = ''"))
        .isInstanceOfSatisfying(DataException.class, e -> assertThat(e.rowIndex()).isOne())
        .hasMessageContaining("longer than 64 MB");
  }

  /** Spark's own rewriting of this comparison loses the NULL. */
  @Test
  void aNullStaysNullAgainstADecimalBeyondBigint() {
    assertThat(kept("bigint(age) < 99999999999999999999")).containsExactly(0, 1, 2);
  }
}
