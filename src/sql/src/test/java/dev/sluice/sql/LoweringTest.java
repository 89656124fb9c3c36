package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.Step;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** That the kernel's own tests run where they can. The oracle checks their results. */
class LoweringTest {
  private static final Schema SCHEMA =
      SparkSql.schema("n INT, s STRING, d DATE, t TIMESTAMP, x DOUBLE, m DECIMAL(15,2), b BOOLEAN");

  private static String plan(Step step) {
    return Filter.of(step).bind(SCHEMA).conditions().getFirst().toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      quoteCharacter = '"',
      textBlock =
          """
          n > 18 -> #0 > 18
          18 < n -> #0 > 18
          n <= 2.5 -> #0 <= 2.5
          m BETWEEN 0.05 AND 1 -> #5 >= 0.05 and #5 <= 1.00
          x > 1 -> not #4 <= 1.0
          b -> #6 = true
          s != 'a' -> not #1 = 'a'
          s <=> 'a' -> not #1 is null and #1 = 'a'
          s IS NOT NULL -> not #1 is null
          d >= '2024-01-01' -> #2 >= 2024-01-01
          n IN (1, 2, NULL) -> #0 in [1, 2] or NULL
          s = 'a' OR n = 1 OR s = 'b' OR s IN ('c', 'd') -> #1 in ['a', 'b', 'c', 'd'] or #0 = 1
          s LIKE 'a%' -> #1 starts with 'a'
          s LIKE '%a' -> #1 ends with 'a'
          s LIKE '%a%' -> #1 contains 'a'
          s LIKE 'a' -> #1 = 'a'
          s RLIKE 'abc' -> #1 contains 'abc'
          s RLIKE 'gr(a|e)y' -> #1 contains 'gray' or #1 contains 'grey'
          year(d) = 2024 -> #2 >= 2024-01-01 and #2 < 2025-01-01
          to_date(t) > '2024-01-01' -> #3 >= 2024-01-02T00:00:00Z
          substring(s, 1, 2) = 'Jo' -> #1 starts with 'Jo'
          substr(s, 1, 2) = 'Jo' -> #1 starts with 'Jo'
          coalesce(x, 0) < 1 -> #4 is null or #4 < 1.0
          CASE WHEN n < 18 THEN b ELSE s = 'a' END -> (not #0 is null and #0 < 18 and #6 = true) or (not (not #0 is null and #0 < 18) and #1 = 'a')
          s LIKE 'a%bc%' -> #1 starts with 'a' and #1 contains 'bc' and computed from #1
          s RLIKE 'fur[a-z]+ly (bold|even)' -> (#1 contains 'ly bold' or #1 contains 'ly even') and #1 contains 'fur' and computed from #1
          ln(x) > 0 -> computed from #4
          round(x, 1) > 2 -> not #4 < 2.05
          n div 10 = 3 -> #0 >= 30 and #0 < 40
          if(b, s, 'x') = 'a' -> (not #6 is null and #6 = true and #1 = 'a') or (not (not #6 is null and #6 = true) and FALSE)
          n % 7 BETWEEN 1 AND 3 -> computed from #0
          n > 0 AND n % 2 = 0 -> #0 > 0 and computed from #0
          """)
  void lowers(String sql, String expected) {
    assertThat(plan(SparkSql.step(sql))).isEqualTo(expected);
  }
}
