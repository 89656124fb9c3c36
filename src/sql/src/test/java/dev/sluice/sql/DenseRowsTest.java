package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.BoundFilter;
import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.Selection;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.util.Text;
import org.junit.jupiter.api.Test;

/**
 * The ways that a step takes only with many live rows, against a projection, which takes none of
 * them and which the oracle holds against Spark.
 */
class DenseRowsTest extends TableFixture {
  private static final int ROWS = 70_003;
  private static final List<String> COMPARISONS = List.of("=", "!=", "<", "<=", ">", ">=");

  private final Random random = new Random(11);

  /** Small numbers and NULLs, and from some row on also the extremes. */
  private void numbers(BaseIntVector vector, int tameRows, long... extremes) {
    add(vector);
    for (int row = 0; row < ROWS; row++) {
      if (row >= tameRows && random.nextBoolean()) {
        vector.setWithPossibleTruncate(row, extremes[random.nextInt(extremes.length)]);
      } else if (random.nextInt(20) > 0) {
        vector.setWithPossibleTruncate(row, random.nextInt(-120, 120));
      }
    }
    vector.setValueCount(ROWS);
  }

  private void words(String name, IntFunction<String> word) {
    texts(name, IntStream.range(0, ROWS).mapToObj(word).toArray(String[]::new));
  }

  private void check(String sql) {
    List<String> values = evaluate(sql);
    BoundFilter filter = Filter.of(SparkSql.step(sql)).withThreads(2).bind(table().getSchema());
    for (int step : new int[] {1, 2}) {
      int[] live = IntStream.range(0, ROWS).filter(row -> row % step == 0).toArray();
      Selection kept = filter.select(table(), dictionaries, Selection.fromIndices(live, ROWS));
      assertThat(kept.toIndices())
          .as(sql)
          .isEqualTo(IntStream.of(live).filter(row -> "true".equals(values.get(row))).toArray());
      assertThat(kept.waterfall().filters().getFirst().nullCount())
          .as(sql)
          .isEqualTo(IntStream.of(live).filter(row -> values.get(row) == null).count());
    }
  }

  @Test
  void columnsAreComparedAndSubtracted() {
    for (String n : List.of("1", "2")) {
      numbers(new IntVector("i" + n, allocator), 40_000, Integer.MIN_VALUE, Integer.MAX_VALUE);
      numbers(new BigIntVector("l" + n, allocator), 40_000, Long.MIN_VALUE, Long.MAX_VALUE);
      numbers(new IntVector("tame" + n, allocator), ROWS);
      numbers(new BigIntVector("long" + n, allocator), ROWS);
      numbers(new UInt4Vector("u" + n, allocator), ROWS);
      DateDayVector days = add(new DateDayVector("d" + n, allocator));
      TimeStampMicroVector times = add(new TimeStampMicroVector("t" + n, allocator));
      for (int row = 1; row < ROWS; row++) {
        days.setSafe(row, random.nextInt(-30, 30));
        times.setSafe(row, random.nextInt(-30, 30));
      }
      days.setValueCount(ROWS);
      times.setValueCount(ROWS);
    }
    for (String form :
        List.of(
            "i1 ? i2",
            "l1 ? l2",
            "i1 ? l2",
            "u1 ? u2",
            "d1 ? d2",
            "t1 ? t2",
            "tame1 - tame2 ? -3",
            "tame1 - tame2 ? 2147483647",
            "long1 - long2 ? 7",
            "datediff(d1, d2) ? 28")) {
      COMPARISONS.forEach(operator -> check(form.replace("?", operator)));
    }
    assertThatThrownBy(() -> kept("i1 - i2 > 0")).isInstanceOf(DataException.class);
    assertThatThrownBy(() -> kept("l1 - l2 > 0")).isInstanceOf(DataException.class);
  }

  @Test
  void aCaseGivesEachRowToOneBranch() {
    numbers(new IntVector("a", allocator), ROWS);
    numbers(new BigIntVector("b", allocator), ROWS);
    check("CASE WHEN a < 18 THEN b > 9 ELSE b < 0 END");
    check("CASE WHEN a IN (1, 2) THEN b > 9 AND a < b WHEN NOT b > 3 THEN a > 0 END");
    check("NOT if(a != 0, b div a > 1, b > 0 OR NULL)");
  }

  @Test
  void aRemainderHasTheSignOfItsDividend() {
    numbers(new IntVector("i", allocator), 0, Integer.MIN_VALUE, Integer.MAX_VALUE);
    numbers(new BigIntVector("l", allocator), 0, Long.MIN_VALUE, Long.MAX_VALUE, -Long.MAX_VALUE);
    for (long divisor : new long[] {1, 2, -7, 100, 1L << 62, Long.MAX_VALUE}) {
      for (long rest : new long[] {0, 1, -1, 7, -8}) {
        check("i % " + divisor + " = " + rest);
        check("l % " + divisor + " != " + rest);
      }
    }
  }

  @Test
  void textsThatDifferInOneByteOrInLengthAreToldApart() {
    String[] alike = {
      null,
      "",
      "\0",
      "a",
      "a\0",
      "A",
      "ab",
      "é",
      "aaaaaaa",
      "aaaaaaaa",
      "aaaaaaab",
      "aaaaaaaaa",
      "aaaaaaaab",
      "aaaaaaaaaaaaaaaa",
      "aaaaaaaabaaaaaaa",
      "aaaaaaaaaaaaaaaaa",
      "aaaaaaaabaaaaaaaa"
    };
    words("s", row -> alike[random.nextInt(row < 35_000 ? 11 : alike.length)]);
    words("many", row -> Integer.toString(row < 50_000 ? random.nextInt() : row % 3));
    for (String column : List.of("s", "many")) {
      check("crc32(" + column + ") % 2 = 0");
      check("length(" + column + ") % 2 = 0");
      check("instr(nullif(" + column + ", 'a'), 'b') > 0");
      check("length(nvl(" + column + ", 'ab')) = 2");
      check("substring(" + column + ", 1, 2) IN ('aa', 'ab', '12', '-1')");
      check("substring(" + column + ", 1, 1) IN ('a', 'é')");
      check(column + " LIKE 'a%'");
    }
  }

  @Test
  void aChangeOfCaseMatchesJustItsLetters() {
    String[] alike = {
      null,
      "",
      "kiss@",
      "KISS@",
      "Kiss`",
      "kiss",
      "kiss@ ",
      "Mission-Site 1",
      "mission\rsite 1",
      "mission-site 2",
      "kiß@",
      "\u212aiss@",
      "kıſſ@"
    };
    words("s", row -> alike[random.nextInt(row < 50_000 ? 10 : alike.length)]);
    for (String text : List.of("", "kiss@", "KISS@", "KIß@", "mission-site 1", "MISSION-SITE 1")) {
      check("upper(s) = '" + text + "'");
      check("lower(s) != '" + text + "'");
      check("s ILIKE '" + text + "%'");
      check("endswith(upper(s), '" + text + "')");
    }
  }

  @Test
  void aFieldIsNullWhereverAStructAboveItIs() {
    StructVector outer = add(StructVector.empty("o", allocator));
    StructVector inner = outer.addOrGetStruct("i");
    VarCharVector field =
        inner.addOrGet("t", FieldType.nullable(ArrowType.Utf8.INSTANCE), VarCharVector.class);
    for (int row = 0; row < ROWS; row++) {
      if (row % 5 > 0) {
        outer.setIndexDefined(row);
      }
      if (row % 7 > 0) {
        inner.setIndexDefined(row);
      }
      if (row % 3 > 0) {
        field.setSafe(row, new Text(row % 5 > 0 && row % 7 > 0 ? "" + row % 13 : "hidden"));
      }
    }
    outer.setValueCount(ROWS);
    check("o.i.t != '1'");
    check("o.i.t IS NULL");
    check("o.i.t IS NOT NULL");
    check("o.i.t LIKE '%1%' OR o.i IS NULL");
    check("nvl(o.i.t, '3') IN ('3', '4')");
    check("int(o.i.t) BETWEEN 2 AND 9");
  }

  @Test
  void aValueThatFailedFailsAgain() {
    words("s", row -> row % 100 == 99 ? "bad" : "1");
    BoundFilter filter = Filter.of(SparkSql.step("int(s) > 0")).bind(table().getSchema());
    for (int run = 0; run < 3; run++) {
      assertThatThrownBy(() -> filter.select(table(), dictionaries))
          .isInstanceOfSatisfying(DataException.class, e -> assertThat(e.rowIndex()).isEqualTo(99));
    }
  }
}
