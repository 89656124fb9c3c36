package dev.sluice.sql;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Flags;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.DifferenceVectors;
import dev.sluice.internal.simd.Simd;
import dev.sluice.sql.Expr.Constant;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * A test that is made straight from Arrow's buffers, with no copy. It is NULL just where one of its
 * columns is. {@link DirectEvaluator} runs it.
 */
interface DirectTest {
  List<Expr.Input> inputs();

  /** Whether it can read these vectors of its inputs: by default, plain integers of one width. */
  default boolean suits(List<Values> columns) {
    return columns.stream()
        .allMatch(
            column ->
                column instanceof Values.Fixed
                    && isStoredAsSparkHasIt(column.type())
                    && width(column) == width(columns.getFirst()));
  }

  /** Narrows whole words of rows, or returns false to leave them to the general way. */
  boolean keep(List<Values> columns, int firstRow, long[] live, int words);

  /** The direct form of a test, if it has one. */
  static @Nullable DirectTest of(Expr test) {
    if (!(test instanceof Expr.Apply comparison) || comparison.arguments().size() != 2) {
      return null;
    }
    Expr left = comparison.arguments().getFirst();
    Expr right = comparison.arguments().getLast();
    if (!(right instanceof Constant constant)) {
      return Difference.of(left, right, comparison.name(), 0);
    }
    if (test.is("=") && constant.isPresent() && constant.type().is(Type.Kind.STRING)) {
      return CaselessEquality.of(left, constant.value().string(0));
    }
    if (!isWhole(constant) || !left.type().isIntegral() || left.arguments().size() != 2) {
      return null;
    }
    Expr first = left.arguments().getFirst();
    Expr last = left.arguments().getLast();
    long value = constant.value().longs[0];
    if (left.is("-") || left.is("datediff")) {
      return Difference.of(first, last, comparison.name(), value);
    }
    // A divisor is its operation's first argument.
    return left.is("%") && test.is("=") && first instanceof Constant divisor && isWhole(divisor)
        ? Remainder.of(last, Math.abs(divisor.value().longs[0]), value)
        : null;
  }

  private static boolean isWhole(Constant constant) {
    return constant.isPresent() && constant.type().isIntegral();
  }

  private static boolean isStoredAsSparkHasIt(ArrowType type) {
    return switch (type) {
      case ArrowType.Int t -> t.getIsSigned() && t.getBitWidth() >= Integer.SIZE;
      case ArrowType.Date t -> t.getUnit() == DateUnit.DAY;
      case ArrowType.Timestamp t -> t.getUnit() == TimeUnit.MICROSECOND;
      default -> false;
    };
  }

  private static int width(Values column) {
    return ((Values.Fixed) column).width();
  }

  private static MemorySegment from(Values column, int row) {
    return ((Values.Fixed) column).data().asSlice((long) row * width(column));
  }

  /** One column less another lies in a range. That also compares the two. */
  record Difference(List<Expr.Input> inputs, long low, long high) implements DirectTest {
    static @Nullable Difference of(Expr left, Expr right, String operator, long bound) {
      if (!(left instanceof Expr.Input a)
          || !(right instanceof Expr.Input b)
          || bound != (int) bound) {
        return null;
      }
      List<Expr.Input> inputs = List.of(a, b);
      return switch (operator) {
        case "=" -> new Difference(inputs, bound, bound);
        case "<" -> new Difference(inputs, Long.MIN_VALUE, bound - 1);
        case "<=" -> new Difference(inputs, Long.MIN_VALUE, bound);
        case ">" -> new Difference(inputs, bound + 1, Long.MAX_VALUE);
        case ">=" -> new Difference(inputs, bound, Long.MAX_VALUE);
        default -> null;
      };
    }

    @Override
    public boolean keep(List<Values> columns, int firstRow, long[] live, int words) {
      int width = width(columns.getFirst());
      long greatest = width == Integer.BYTES ? Integer.MAX_VALUE : Long.MAX_VALUE;
      long least = Math.max(low, ~greatest);
      long most = Math.min(high, greatest);
      return least <= most
          && Simd.suits(words * Long.SIZE)
          && DifferenceVectors.keep(
              from(columns.getFirst(), firstRow),
              from(columns.getLast(), firstRow),
              width,
              least,
              most,
              live,
              words);
    }
  }

  /**
   * A column leaves a given remainder: it is {@code least + q * divisor} for some q up to {@code
   * steps}. Multiplying by the inverse of the divisor's odd part, then rotating its factors of two
   * away, gives q for those values and something greater for all others.
   */
  record Remainder(List<Expr.Input> inputs, long least, long steps, long inverse, int twos)
      implements DirectTest {
    static @Nullable Remainder of(Expr dividend, long divisor, long rest) {
      if (!(dividend instanceof Expr.Input input)
          || divisor < 2
          || rest >= divisor
          || rest <= -divisor) {
        return null;
      }
      // A remainder has the sign of its dividend.
      long below = rest > 0 ? 0 : -((Long.MIN_VALUE - rest) / divisor);
      long above = rest < 0 ? 0 : (Long.MAX_VALUE - rest) / divisor;
      int twos = Long.numberOfTrailingZeros(divisor);
      BigInteger inverse =
          BigInteger.valueOf(divisor >> twos).modInverse(BigInteger.TWO.pow(Long.SIZE));
      return new Remainder(
          List.of(input), rest - below * divisor, below + above, inverse.longValue(), twos);
    }

    @Override
    public boolean keep(List<Values> columns, int firstRow, long[] live, int words) {
      Values column = columns.getFirst();
      byte[] misses = Scratch.ofThread().flagsByRow;
      if (width(column) == Integer.BYTES) {
        flagInts(from(column, firstRow), words * Long.SIZE, misses);
      } else {
        flagLongs(from(column, firstRow), words * Long.SIZE, misses);
      }
      Flags.clear(live, 0, words, misses);
      return true;
    }

    private void flagInts(MemorySegment segment, int rows, byte[] misses) {
      MemorySegment data = Segments.local(segment);
      for (int row = 0; row < rows; row++) {
        misses[row] = miss(data.get(JAVA_INT_UNALIGNED, 4L * row));
      }
    }

    private void flagLongs(MemorySegment segment, int rows, byte[] misses) {
      MemorySegment data = Segments.local(segment);
      for (int row = 0; row < rows; row++) {
        misses[row] = miss(data.get(JAVA_LONG_UNALIGNED, 8L * row));
      }
    }

    private byte miss(long value) {
      long q = Long.rotateRight((value - least) * inverse, twos);
      return (byte) ((q | (steps - q)) >>> 63);
    }
  }
}
