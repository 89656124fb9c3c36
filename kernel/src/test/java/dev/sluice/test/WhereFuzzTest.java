package dev.sluice.test;

import static dev.sluice.test.support.Types.FLOAT64;
import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.DataException;
import dev.sluice.DisplayText;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.Op;
import dev.sluice.Step;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Table;
import dev.sluice.test.support.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Any text, as a where step, a value and a column's name, gives the right rows or a clear error.
 */
public class WhereFuzzTest {
  private static final int ROWS = 40;
  private static final Pattern COMPARISON = Pattern.compile("c(0|[1-9]\\d?) [<=>] (\\S.*)");
  private static final BufferAllocator ALLOCATOR = new RootAllocator();
  private static final Table TABLE = Table.random(fields(), ROWS, ALLOCATOR, new Dice(1));

  /** A column of each type, named c0, c1 and so on, then some with awkward names. */
  private static List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    Types.scalars().forEach(type -> fields.add(Types.field("c" + fields.size(), type)));
    fields.add(Types.field("Body Mass (g)", FLOAT64));
    fields.add(Types.field("a > b", INT64));
    fields.add(Types.field("in", TEXT));
    fields.add(Types.field("IN", TEXT));
    fields.add(Types.dictionary(Types.field("region", TEXT), Types.INT8));
    fields.add(Types.field("tags", ArrowType.List.INSTANCE, Types.field("item", TEXT)));
    return fields;
  }

  public static List<String> seeds() {
    List<String> seeds =
        new ArrayList<>(
            """
            Body Mass (g) >= 4000
            a > b<>1e30
            `in` not in ['a', "b""c", 18, 007]
            "IN" is not null
            region in (North, 'East, upper',)
            region = Black and Decker
            region = a and c1 > 18
            tags contains 'a'
            c3 = 9007199254740993
            c9 < -inf
            c10 in [NaN, 0.1, 1e-400]
            c13 > 1e999999999
            c26 < 2024-03-31 02:30
            c27 > +999999999-12-31T23:59:59.999999999-18:00
            c35 = 0xcafe
            """
                .lines()
                .toList());
    for (int column = 0; column < Types.scalars().size(); column++) {
      seeds.add(
          "c" + column + " = " + DisplayText.of(TABLE.vector(column), null).get(column % ROWS));
    }
    return seeds;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holdsForSeed(String seed) {
    fuzzerTestOneInput(seed.getBytes(UTF_8));
  }

  @AfterAll
  static void release() {
    TABLE.close();
    ALLOCATOR.close();
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    Matcher comparison = COMPARISON.matcher(text);
    if (kept(Step.where(text)) != null && comparison.matches()) {
      checkComparisons(Integer.parseInt(comparison.group(1)), comparison.group(2).strip());
    }
    checkQuoting(text);
  }

  /** Null after a clear error. */
  private static int[] kept(Step step) {
    try {
      return Filter.of(step).select(TABLE.batch(), TABLE.dictionaries()).toIndices();
    } catch (InvalidStepException e) {
      assertThat(e.position()).isBetween(-1, step.expression().length());
      assertThat(e.getMessage()).hasSizeLessThan(1000).doesNotContain("java.lang.");
    } catch (DataException e) {
      assertThat(e.rowIndex()).isBetween(0L, ROWS - 1L);
    }
    return null;
  }

  /** The operators agree with each other and, on exact numbers, with BigDecimal. */
  private static void checkComparisons(int column, String value) {
    String name = "c" + column;
    ArrowType type = TABLE.fields().get(column).getType();
    int[] equal = kept(Step.where(name + " = " + value));
    int[] unequal = kept(Step.where(name + " != " + value));
    int[] less = kept(Step.where(name + " < " + value));
    int[] greater = kept(Step.where(name + " > " + value));
    int[] unequalAsColumnStep = kept(Step.column(name, Op.NE, value));
    if (equal == null || unequal == null) {
      return;
    }
    assertThat(union(equal, unequal)).isEqualTo(kept(Step.where(name + " is not null")));
    boolean holdsText = Types.isText(type) || type.getTypeID().name().contains("Binary");
    if (unequalAsColumnStep != null && !value.matches("['\"].*") && !holdsText) {
      assertThat(unequalAsColumnStep).isEqualTo(unequal);
    }
    int[] listed =
        value.matches(".*[,\\]].*") ? null : kept(Step.where(name + " in [" + value + "]"));
    if (listed != null) {
      assertThat(listed).isEqualTo(equal);
    }
    if (less == null || greater == null) {
      return;
    }
    assertThat(kept(Step.where(name + " <= " + value))).isEqualTo(union(less, equal));
    assertThat(kept(Step.where(name + " >= " + value))).isEqualTo(union(greater, equal));
    switch (type) {
      case ArrowType.FloatingPoint _ -> assertThat(union(less, greater)).doesNotHaveDuplicates();
      case ArrowType.Int _, ArrowType.Decimal _ -> {
        BigDecimal number = new BigDecimal(value.replaceAll("['\"]", "").strip());
        assertThat(less).isEqualTo(rows(column, number, order -> order < 0));
        assertThat(equal).isEqualTo(rows(column, number, order -> order == 0));
        assertThat(greater).isEqualTo(rows(column, number, order -> order > 0));
      }
      default -> assertThat(union(less, greater)).isEqualTo(unequal);
    }
  }

  private static int[] rows(int column, BigDecimal number, IntPredicate wanted) {
    DisplayText cells = DisplayText.of(TABLE.vector(column), null);
    return IntStream.range(0, ROWS)
        .filter(row -> cells.get(row) != null)
        .filter(row -> wanted.test(new BigDecimal(cells.get(row)).compareTo(number)))
        .toArray();
  }

  private static int[] union(int[] some, int[] others) {
    return IntStream.concat(Arrays.stream(some), Arrays.stream(others)).sorted().toArray();
  }

  /** In quotes, any text is just that name or value. */
  private static void checkQuoting(String text) {
    String name = "`" + text.replace("`", "``") + "`";
    String value = "'" + text.replace("'", "''") + "'";
    try (Table table = new Table(ALLOCATOR, new Dice(1))) {
      table.with(text, TEXT, text + " ", text, null);
      for (String test : List.of("=" + value, " in [" + value + "]", " <= " + value)) {
        assertThat(Filter.where(name + test).select(table.batch()).toIndices()).containsExactly(1);
      }
    }
  }
}
