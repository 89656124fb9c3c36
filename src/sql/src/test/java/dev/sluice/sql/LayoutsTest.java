package dev.sluice.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Condition;
import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.ExpressionTest;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Operation;
import dev.sluice.internal.expression.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeStampNanoVector;
import org.apache.arrow.vector.TimeStampSecTZVector;
import org.apache.arrow.vector.TimeStampSecVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Arrow layouts and batch sizes that Spark's own table does not have. */
class LayoutsTest extends TableFixture {
  private static final ArrowType.Int INT = new ArrowType.Int(32, true);
  private static final String[] WORDS = {
    "", "pending", "PENDING", "Größe", "a text too long to be inline", null
  };

  private void dictionary(String name, String[] values, int... codes) {
    DictionaryEncoding encoding = new DictionaryEncoding(columns.size(), false, INT);
    dictionaries.put(new Dictionary(newTexts(name, values), encoding));
    IntVector vector = add(new IntVector(name, new FieldType(true, INT, encoding), allocator));
    for (int row = 0; row < codes.length; row++) {
      if (codes[row] >= 0) {
        vector.setSafe(row, codes[row]);
      }
    }
    vector.setValueCount(codes.length);
  }

  private static void fill(VariableWidthFieldVector vector, String[] values) {
    for (int row = 0; row < values.length; row++) {
      if (values[row] != null) {
        vector.setSafe(row, values[row].getBytes(UTF_8));
      }
    }
    vector.setValueCount(values.length);
  }

  private void runs(String name, String[] values) {
    List<Field> children =
        List.of(
            Field.notNullable("run_ends", INT), Field.nullable("values", ArrowType.Utf8.INSTANCE));
    Field field = new Field(name, FieldType.nullable(ArrowType.RunEndEncoded.INSTANCE), children);
    RunEndEncodedVector vector = add((RunEndEncodedVector) field.createVector(allocator));
    int[] ends =
        IntStream.rangeClosed(1, values.length)
            .filter(end -> end == values.length || !Objects.equals(values[end], values[end - 1]))
            .toArray();
    for (int run = 0; run < ends.length; run++) {
      ((IntVector) vector.getRunEndsVector()).setSafe(run, ends[run]);
    }
    vector.getRunEndsVector().setValueCount(ends.length);
    fill(
        (VarCharVector) vector.getValuesVector(),
        Arrays.stream(ends).mapToObj(end -> values[end - 1]).toArray(String[]::new));
    vector.setValueCount(values.length);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.002, 0.1, 0.6, 1})
  void everyTextLayoutGivesTheSameRowsAtAnyDensity(double share) {
    int rows = 40_003;
    Random random = new Random(7);
    int[] codes = random.ints(rows, -1, WORDS.length).toArray();
    String[] words =
        Arrays.stream(codes).mapToObj(code -> code < 0 ? null : WORDS[code]).toArray(String[]::new);
    Integer[] numbers =
        random.ints(rows, -1, 30).mapToObj(n -> n < 0 ? null : n).toArray(Integer[]::new);
    ints("n", numbers);
    ints("id", IntStream.range(0, rows).boxed().toArray(Integer[]::new));
    texts("plain", words);
    fill(add(new LargeVarCharVector("large", allocator)), words);
    fill(add(new ViewVarCharVector("view", allocator)), words);
    dictionary("coded", WORDS, codes);
    runs("runs", words);
    int[] live = IntStream.range(0, rows).filter(_ -> random.nextDouble() < share).toArray();

    check(
        "id - n * 1000 > 5000",
        live,
        row -> numbers[row] == null,
        row -> row - numbers[row] * 1000 > 5000);
    for (String column : List.of("plain", "large", "view", "coded", "runs")) {
      check(
          "upper(" + column + ") IN ('PENDING', 'GRÖSSE')",
          live,
          row -> words[row] == null,
          row -> List.of("PENDING", "GRÖSSE").contains(words[row].toUpperCase(Locale.ROOT)));
      check(
          "substring(" + column + ", 1, 2) IN ('pe', 'a ', 'Gx')",
          live,
          row -> words[row] == null,
          row -> words[row].startsWith("pe") || words[row].startsWith("a "));
      check(
          "length(nvl(" + column + ", '1234567')) = 7",
          live,
          _ -> false,
          row -> words[row] == null || words[row].length() == 7);
      check(
          "length(" + column + ") < n",
          live,
          row -> words[row] == null || numbers[row] == null,
          row -> words[row].length() < numbers[row]);
      assertThat(evaluate(column)).isEqualTo(Arrays.asList(words));
    }
  }

  private void check(String sql, int[] live, IntPredicate isNull, IntPredicate isTrue) {
    Selection start = Selection.fromIndices(live, table().getRowCount());
    Selection kept =
        Filter.of(SparkSql.step(sql)).withThreads(2).select(table(), dictionaries, start);
    assertThat(kept.toIndices())
        .as(sql)
        .isEqualTo(Arrays.stream(live).filter(isNull.negate().and(isTrue)).toArray());
    assertThat(kept.waterfall().filters().getFirst().nullCount())
        .as(sql)
        .isEqualTo(Arrays.stream(live).filter(isNull).count());
  }

  @Test
  void onlyALiveRowRaisesAnError() {
    dictionary("s", new String[] {"unused", "1", "bad", "5"}, 1, 2, 3, 2, -1);
    ints("n", 1, 0, Integer.MAX_VALUE, 0, 1);
    assertThat(kept("n > 0 AND int(s) > 2")).containsExactly(2);
    assertThat(kept("n = 0 OR int(s) > 2")).containsExactly(1, 2, 3);
    assertThat(kept("n < 5 AND n + 1 > 1")).containsExactly(0, 4);
    assertThat(
            Filter.of(SparkSql.step("n != 0"), SparkSql.step("int(s) / n = 1"))
                .select(table(), dictionaries)
                .count())
        .isOne();
    assertThatThrownBy(() -> kept("int(s) > 2"))
        .isInstanceOfSatisfying(DataException.class, e -> assertThat(e.rowIndex()).isOne())
        .hasMessageContaining("'bad' cannot be cast to INT");
  }

  @Test
  void aDictionaryValueIsComputedOnce() {
    dictionary("s", WORDS, new Random(3).ints(5000, -1, 3).toArray());
    int[] computed = {0};
    Expr.Input column = new Expr.Input(Type.STRING, 0, List.of());
    Kernel counting =
        (in, out) -> computed[0] += (int) IntStream.range(0, out.count).filter(out::has).count();
    Expr test =
        Expr.Apply.of("count", Type.BOOLEAN, List.of(column), Operation.of(counting, false));
    Filter.of(Step.of(Condition.computed(new ExpressionTest(test)))).select(table(), dictionaries);
    assertThat(computed[0]).as("three values and NULL").isEqualTo(4);
  }

  @Test
  void typesThatSparkLacksAreReadAsTheNearestThatHoldsThem() {
    add(new UInt1Vector("u8", allocator)).setSafe(0, 255);
    add(new UInt8Vector("u64", allocator)).setSafe(0, -1L);
    add(new Float2Vector("half", allocator)).setSafeWithPossibleTruncate(0, 1.5f);
    add(new Decimal256Vector("wide", allocator, 30, 2))
        .setSafe(0, new BigDecimal("-1234567890123456789012.50"));
    add(new DateMilliVector("day", allocator)).setSafe(0, -86_400_000L);
    add(new TimeStampSecTZVector("zoned", allocator, "Asia/Tokyo")).setSafe(0, 3600);
    FixedSizeBinaryVector pair = add(new FixedSizeBinaryVector("pair", allocator, 2));
    pair.setSafe(0, new byte[] {1, 2});
    FixedSizeListVector list = add(FixedSizeListVector.empty("list", 2, allocator));
    IntVector items = list.<IntVector>addOrGetVector(FieldType.nullable(INT)).getVector();
    list.allocateNew();
    list.setNotNull(0);
    items.setSafe(1, 9);
    columns.forEach(vector -> vector.setValueCount(1));

    assertThat(
            evaluate(
                "concat_ws(' ', u8 + 1, u64 + 1, half * 2, abs(wide), day, zoned, hex(pair), string(list))"))
        .containsExactly(
            "256 18446744073709551616 3.0 1234567890123456789012.50 1969-12-31 1970-01-01 01:00:00 0102 [null, 9]");
  }

  @Test
  void columnsOfNanosecondsAreComparedByAllTheirDigits() {
    TimeStampNanoVector a = add(new TimeStampNanoVector("a", allocator));
    TimeStampNanoVector b = add(new TimeStampNanoVector("b", allocator));
    TimeStampSecVector s = add(new TimeStampSecVector("s", allocator));
    long[][] rows = {{1, 2, 0}, {2, 1, 0}, {-1, -1, 0}, {0, 1, 0}, {5, 5, Long.MAX_VALUE}};
    for (int row = 0; row < rows.length; row++) {
      a.setSafe(row, rows[row][0]);
      b.setSafe(row, rows[row][1]);
      s.setSafe(row, rows[row][2]);
    }
    columns.forEach(column -> column.setValueCount(rows.length));
    assertThat(kept("a < b")).containsExactly(0, 3);
    assertThat(kept("a = b")).containsExactly(2, 4);
    assertThat(kept("a > s")).containsExactly(0, 1);
    assertThat(kept("a BETWEEN s AND b")).containsExactly(0, 3);
  }

  @Test
  void nanosecondsAreComparedExactlyAndNeverDroppedFromAProjection() {
    TimeStampNanoVector times = add(new TimeStampNanoVector("t", allocator));
    times.setSafe(0, 0);
    times.setSafe(1, 500);
    times.setValueCount(2);
    assertThat(kept("t > '1970-01-01'")).containsExactly(1);
    assertThat(kept("second(t) = 0")).containsExactly(0, 1);
    assertThatThrownBy(() -> evaluate("t"))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("row 2")
        .hasMessageContaining("more precise");
  }

  @Test
  void aForeignTypeCanOnlyBeTestedForNull() {
    IntervalDayVector spans = add(new IntervalDayVector("span", allocator));
    spans.setSafe(1, 1, 1);
    spans.setValueCount(2);
    assertThat(kept("span IS NULL")).containsExactly(0);
    assertThat(evaluate("isnull(span)")).containsExactly("true", "false");
    for (String sql :
        List.of(
            "span",
            "span = span",
            "string(span)",
            "span IN (span)",
            "greatest(span, span) IS NULL")) {
      assertThatThrownBy(() -> evaluate(sql))
          .isInstanceOf(InvalidStepException.class)
          .hasMessageContaining("Spark lacks");
    }
  }

  @Test
  void offsetsThatPointOutsideTheDataAreAnError() {
    texts("s", "a", "b", "c").getOffsetBuffer().setInt(4, 1 << 30);
    assertThatThrownBy(() -> kept("length(s) = 1"))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("malformed");
  }
}
