package dev.sluice.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.sluice.BoundFilter;
import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Operation;
import dev.sluice.internal.expression.Program;
import dev.sluice.internal.expression.Type;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;

/** That packing, sharing, rewriting and reordering change no result, and take little memory. */
class EngineCornersTest extends TableFixture {
  private static final int ROWS = 40_000;

  private static String joined(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  private void ints(String name, int rows, IntFunction<Integer> value) {
    ints(name, IntStream.range(0, rows).mapToObj(value).toArray(Integer[]::new));
  }

  @Test
  void aDecimalNearTheEndOfALongKeepsAllItsBits() {
    DecimalVector vector = add(new DecimalVector("d", allocator, 38, 18));
    for (int quarters = -12; quarters <= 12; quarters++) {
      for (int nudge = -1; nudge <= 1; nudge++) {
        BigInteger unscaled =
            BigInteger.valueOf(quarters).shiftLeft(62).add(BigInteger.valueOf(nudge));
        BigDecimal value = new BigDecimal(unscaled, 18);
        vector.setSafe(0, value);
        vector.setValueCount(1);
        assertThat(new BigDecimal(evaluate("coalesce(d, d)").getFirst()))
            .isEqualByComparingTo(value);
      }
    }
  }

  @Test
  void theGreatestStructKeepsNoNullOfALesserOne() {
    ints("a", null, 1, 3);
    ints("b", 2, null, 4);
    assertThat(evaluate("greatest(named_struct('x', a), named_struct('x', b)).x"))
        .containsExactly("2", "1", "4");
    assertThat(evaluate("greatest(struct(struct(a AS x) AS y), struct(struct(b AS x) AS y)).y.x"))
        .containsExactly("2", "1", "4");
  }

  @Test
  void rememberedListsAreSearchedAfterMoreAreAdded() {
    DictionaryEncoding encoding = new DictionaryEncoding(0, false, new ArrowType.Int(32, true));
    IntVector values = new IntVector("values", allocator);
    dictionaries.put(new Dictionary(values, encoding));
    IntVector codes =
        add(new IntVector("k", new FieldType(true, encoding.getIndexType(), encoding), allocator));
    for (int row = 0; row < 4096; row++) {
      values.setSafe(row / 512, row / 512 + 1);
      codes.setSafe(row, row / 512);
    }
    values.setValueCount(8);
    codes.setValueCount(4096);
    ints("one", 4096, _ -> 1);
    assertThat(kept("array_contains(slice(array(k, k), one, 1), 7)"))
        .isEqualTo(IntStream.range(6 * 512, 7 * 512).toArray());
  }

  /** The last term settles every row, so it would come first if nothing could fail. */
  private void failsInTheLastRow(String term) {
    ints("n", ROWS, row -> row);
    BoundFilter filter = Filter.of(SparkSql.step(term + " AND n < 0")).bind(table().getSchema());
    for (int run = 0; run < 3; run++) {
      assertThatThrownBy(() -> filter.select(table()))
          .isInstanceOfSatisfying(
              DataException.class, e -> assertThat(e.rowIndex()).isEqualTo(ROWS - 1));
    }
  }

  @Test
  void noTermPassesADecimalPmod() {
    DecimalVector vector = add(new DecimalVector("d", allocator, 2, 1));
    for (int row = 0; row < ROWS; row++) {
      vector.setSafe(row, new BigDecimal(row < ROWS - 1 ? "1.0" : "-1.0"));
    }
    vector.setValueCount(ROWS);
    failsInTheLastRow("pmod(d, 1000.0) > 0");
  }

  @Test
  void noTermPassesADateInMilliseconds() {
    DateMilliVector vector = add(new DateMilliVector("d", allocator));
    for (int row = 0; row < ROWS; row++) {
      vector.setSafe(row, row < ROWS - 1 ? 0 : Long.MAX_VALUE);
    }
    vector.setValueCount(ROWS);
    failsInTheLastRow("month(d) > 0");
  }

  @Test
  void aClockTimeThatOverflowsFailsItsComparison() {
    TimeStampMicroTZVector vector = add(new TimeStampMicroTZVector("t", allocator, "UTC"));
    vector.setSafe(0, Long.MAX_VALUE);
    vector.setValueCount(1);
    assertThatThrownBy(() -> kept("from_utc_timestamp(t, '+03:00') > TIMESTAMP'2024-01-01'"))
        .isInstanceOf(DataException.class);
    Filter byDate = Filter.of(SparkSql.step("year(t) > 2024", ZoneOffset.ofHours(3)));
    assertThat(byDate.select(table()).count()).isOne();
  }

  @Test
  void anOverflowHasAReasonEvenIfTheJitDropsItsMessage() {
    Kernel overflowing =
        Kernel.perRow(
            (_, _, _) -> {
              throw new ArithmeticException();
            });
    Expr call = Expr.Apply.of("f", Type.BIGINT, List.of(), Operation.of(overflowing, true));
    assertThat(Program.valueOf(call).reason(0)).isEqualTo("long overflow");
  }

  @Test
  void nestedComparisonsDoNotMultiply() {
    ints("n", 1, 2);
    String rounded = "n";
    String divided = "n";
    for (int level = 0; level < 24; level++) {
      rounded = "if(rint(" + rounded + ") = 1, 1, 2)";
      divided = "if(decimal(n) / " + divided + " > 1.5, 1.0, decimal(n))";
    }
    assertThat(kept(rounded + " = 2")).containsExactly(1);
    assertThat(kept(divided + " = 2")).containsExactly(1);
  }

  private void keepsTheFirstRowInLittleMemory(String sql) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    BoundFilter filter = Filter.of(SparkSql.step(sql)).bind(table().getSchema());
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(filter.select(table()).toIndices()).containsExactly(0);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
  }

  @Test
  void theBranchesOfACaseShareOneSet() {
    ints("n", 1, 2);
    texts("s", "w7", "x");
    keepsTheFirstRowInLittleMemory(
        "CASE %s END IN (%s)"
            .formatted(
                joined(500, " ", k -> "WHEN n = " + k + " THEN s"),
                joined(10_000, ", ", k -> "'w" + k + "'")));
  }

  @Test
  void fewPartsOfAnExpressionRememberTheirResults() {
    ints("n", 2500, row -> row);
    texts(
        "s", IntStream.range(0, 2500).mapToObj(row -> row > 0 ? "x" : "7q").toArray(String[]::new));
    keepsTheFirstRowInLittleMemory(
        "CASE %s END = 0"
            .formatted(joined(1000, " ", k -> "WHEN reverse(s) = 'q" + k + "' THEN n")));
  }
}
