package dev.sluice.formats.parquet;

import dev.hardwood.internal.predicate.StatisticsDecoder;
import dev.hardwood.metadata.ColumnOrder;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.metadata.Statistics;
import dev.sluice.BoundFilter;
import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.Step;
import dev.sluice.Waterfall;
import dev.sluice.Waterfall.StepCount;
import dev.sluice.formats.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Works out a waterfall from a row group's statistics, where they settle every count: each step
 * keeps all rows, until one keeps none and it is known how many of those were NULL. What a
 * comparison means is left to the kernel, which is asked about the least and the greatest value.
 */
final class Pruner {
  /** Each value of a list costs some comparisons; a longer list seldom misses a whole range. */
  private static final int MAX_LIST = 32;

  private final ParquetFile file;
  private final RowGroup group;
  private final BufferAllocator allocator;

  /** Ordered so that AND is the least of its terms and OR the greatest. */
  private enum Truth {
    FALSE,
    NULL,
    TRUE;

    Truth not() {
      return this == NULL ? NULL : this == TRUE ? FALSE : TRUE;
    }

    Truth and(Truth other) {
      return compareTo(other) <= 0 ? this : other;
    }
  }

  /**
   * A condition is {@code ifNull} where {@code column} is NULL, and {@code otherwise} elsewhere.
   */
  private record Verdict(Truth otherwise, int column, Truth ifNull) {
    static final int NO_COLUMN = -1;

    Verdict {
      column = otherwise == ifNull ? NO_COLUMN : column;
    }

    static Verdict always(Truth truth) {
      return new Verdict(truth, NO_COLUMN, truth);
    }

    Verdict not() {
      return new Verdict(otherwise.not(), column, ifNull.not());
    }

    @Nullable Verdict and(Verdict other) {
      if (column != other.column && column != NO_COLUMN && other.column != NO_COLUMN) {
        return null; // Nothing says how the NULLs of two columns overlap.
      }
      return new Verdict(
          otherwise.and(other.otherwise), Math.max(column, other.column), ifNull.and(other.ifNull));
    }
  }

  Pruner(ParquetFile file, RowGroup group, BufferAllocator allocator) {
    this.file = file;
    this.group = group;
    this.allocator = allocator;
  }

  /**
   * The waterfall of some rows, if the whole group keeps none. All chunks of a group get an answer
   * or none does, so its NULLs can be counted as if they came first.
   */
  @Nullable Waterfall settle(BoundFilter filter, long from, int rowCount) {
    List<StepCount> counts = new ArrayList<>();
    long alive = rowCount;
    for (StepCount step : filter.emptyWaterfall().filters()) {
      long before = alive;
      long nulls = 0;
      if (alive > 0) {
        Verdict verdict = judge(filter.conditions().get(counts.size()));
        if (verdict == null
            || (verdict.otherwise == Truth.TRUE) != (verdict.ifNull == Truth.TRUE)) {
          return null;
        }
        alive = verdict.otherwise == Truth.TRUE ? alive : 0;
        long absent =
            verdict.column < 0 ? 0 : Math.clamp(nullCount(verdict.column) - from, 0, rowCount);
        nulls += verdict.ifNull == Truth.NULL ? absent : 0;
        nulls += verdict.otherwise == Truth.NULL ? rowCount - absent : 0;
      }
      counts.add(new StepCount(step.expression(), before, alive, nulls, step.error()));
    }
    return alive == 0 ? new Waterfall(rowCount, counts) : null;
  }

  /** Null if statistics do not tell, or if the condition might raise an error. */
  private @Nullable Verdict judge(Condition condition) {
    return switch (condition) {
      case Condition.Constant constant -> Verdict.always(Truth.valueOf(constant.name()));
      case Condition.Not(Condition inner) -> not(judge(inner));
      case Condition.And(List<Condition> terms) -> all(terms);
      case Condition.Or(List<Condition> terms) ->
          not(all(terms.stream().<Condition>map(Condition.Not::new).toList()));
      case Condition.IsNull(Column column) -> byNulls(index(column), Truth.FALSE, Truth.TRUE);
      case Condition.Compare(Column column, Op op, Literal literal) ->
          compare(index(column), op, literal);
      case Condition.In(Column column, List<Literal> list) when list.size() <= MAX_LIST ->
          list.isEmpty()
              ? null
              : not(
                  all(
                      list.stream()
                          .<Condition>map(v -> new Condition.Compare(column, Op.NE, v))
                          .toList()));
      default -> null;
    };
  }

  private static @Nullable Verdict not(@Nullable Verdict verdict) {
    return verdict == null ? null : verdict.not();
  }

  private @Nullable Verdict all(List<Condition> terms) {
    Verdict all = Verdict.always(Truth.TRUE);
    for (Condition term : terms) {
      Verdict next = judge(term);
      all = next == null ? null : all.and(next);
      if (all == null || all.equals(Verdict.always(Truth.FALSE))) {
        break;
      }
    }
    return all;
  }

  private int index(Column column) {
    return column.indexIn(file.schema());
  }

  private @Nullable Verdict byNulls(int column, Truth otherwise, Truth ifNull) {
    long nulls = nullCount(column);
    if (nulls < 0 || nulls > group.numRows()) {
      return null;
    }
    return new Verdict(
        nulls == group.numRows() ? ifNull : otherwise, column, nulls == 0 ? otherwise : ifNull);
  }

  /** -1 if it is not known. */
  private long nullCount(int column) {
    if (!(file.column(column) instanceof Node.Leaf leaf)) {
      return -1;
    }
    if (!leaf.field().isNullable()) {
      return 0;
    }
    Statistics statistics = statistics(leaf);
    return statistics == null || statistics.nullCount() == null ? -1 : statistics.nullCount();
  }

  private @Nullable Statistics statistics(Node.Leaf leaf) {
    return group.columns().get(leaf.column().columnIndex()).metaData().statistics();
  }

  private @Nullable Verdict compare(int column, Op op, Literal literal) {
    if (op == Op.NE) {
      return not(compare(column, Op.EQ, literal));
    }
    if (nullCount(column) == group.numRows()) {
      return Verdict.always(Truth.NULL);
    }
    if (!(file.column(column) instanceof Node.Leaf leaf) || !followsOrder(leaf, literal)) {
      return null;
    }
    Statistics statistics = statistics(leaf);
    Object bounds = statistics == null ? null : bounds(leaf, statistics);
    if (statistics == null || bounds == null) {
      return null;
    }
    Assembler assembler = new Assembler(2, _ -> Entries.plain(bounds), allocator);
    try {
      assembler.add(leaf, leaf.field());
    } catch (RuntimeException outsideTheType) {
      assembler.abandon();
      return null;
    }
    try (Batch ends = assembler.build(Map.of())) {
      int passing = passing(ends, op, literal);
      if (passing == 2) {
        // The bounds leave NaN out, and it fails the comparison.
        boolean mayHaveNaN =
            leaf.field().getType() instanceof ArrowType.FloatingPoint
                && !Long.valueOf(0).equals(statistics.nanCount());
        return mayHaveNaN ? null : byNulls(column, Truth.TRUE, Truth.NULL);
      }
      boolean none =
          op == Op.EQ
              ? passing(ends, Op.LT, literal) == 2 || passing(ends, Op.GT, literal) == 2
              : passing == 0;
      return none ? byNulls(column, Truth.FALSE, Truth.NULL) : null;
    }
  }

  private static int passing(Batch ends, Op op, Literal literal) {
    Condition comparison = new Condition.Compare(Column.at(0), op, literal);
    return Filter.of(Step.of("bounds", comparison)).select(ends.rows()).count();
  }

  /** A number against text reads each cell, and NaN stands outside every order. */
  private static boolean followsOrder(Node.Leaf leaf, Literal literal) {
    return switch (literal.value()) {
      case String _, byte[] _ -> LeafVectors.isVariableWidth(leaf.field().getType());
      case Double number when number.isNaN() -> false;
      default -> leaf.column().type() != PhysicalType.BYTE_ARRAY;
    };
  }

  /** The least and the greatest value as an array of the physical type, if they can be trusted. */
  private @Nullable Object bounds(Node.Leaf leaf, Statistics statistics) {
    byte[] min = statistics.minValue();
    byte[] max = statistics.maxValue();
    if (min == null || max == null || !isOrderKnown(leaf, statistics)) {
      return null;
    }
    int width = min.length == max.length ? min.length : -1;
    return switch (leaf.column().type()) {
      case BOOLEAN -> width == 1 ? new boolean[] {min[0] != 0, max[0] != 0} : null;
      case INT32 ->
          width == Integer.BYTES
              ? new int[] {StatisticsDecoder.decodeInt(min), StatisticsDecoder.decodeInt(max)}
              : null;
      case INT64 -> width == Long.BYTES ? longs(leaf, min, max) : null;
      case FLOAT -> width == Float.BYTES ? floats(min, max) : null;
      case DOUBLE -> width == Double.BYTES ? doubles(min, max) : null;
      case BYTE_ARRAY -> new byte[][] {min, max};
      // Writers have sorted fixed-length decimals wrongly, and INT96 has no order.
      case FIXED_LEN_BYTE_ARRAY, INT96 -> null;
    };
  }

  private static long @Nullable [] longs(Node.Leaf leaf, byte[] min, byte[] max) {
    long[] ends = {StatisticsDecoder.decodeLong(min), StatisticsDecoder.decodeLong(max)};
    boolean mayBeReordered =
        leaf.calendar() != null
            && leaf.field().getType() instanceof ArrowType.Timestamp type
            && !HybridCalendar.keepsOrderFrom(ends[0], type);
    return mayBeReordered ? null : ends;
  }

  private static float @Nullable [] floats(byte[] min, byte[] max) {
    float[] ends = {StatisticsDecoder.decodeFloat(min), StatisticsDecoder.decodeFloat(max)};
    return ends[0] <= ends[1] ? ends : null;
  }

  private static double @Nullable [] doubles(byte[] min, byte[] max) {
    double[] ends = {StatisticsDecoder.decodeDouble(min), StatisticsDecoder.decodeDouble(max)};
    return ends[0] <= ends[1] ? ends : null;
  }

  /** Old writers sorted everything as signed, which is right only for signed numbers. */
  private boolean isOrderKnown(Node.Leaf leaf, Statistics statistics) {
    List<ColumnOrder> orders = file.metadata().columnOrders();
    int index = leaf.column().columnIndex();
    if (orders != null && index < orders.size() && !statistics.isMinMaxDeprecated()) {
      return orders.get(index) != ColumnOrder.UNKNOWN;
    }
    return leaf.column().type() != PhysicalType.BYTE_ARRAY
        && !(leaf.field().getType() instanceof ArrowType.Int integer && !integer.getIsSigned());
  }
}
