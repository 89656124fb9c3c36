package dev.sluice.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hardwood.internal.predicate.StatisticsDecoder;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.metadata.Statistics;
import dev.hardwood.schema.ColumnSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a written file holds in one column outside lists and maps.
 *
 * <p>A bound is a {@code Long} (integers, and the stored counts of dates and times), {@code
 * Double}, {@code BigDecimal}, {@code Boolean} or {@code String}, and is a value of the column. It
 * is null where none is known: for only NULLs, any NaN, long text, and binary or unsigned columns.
 *
 * @param path the names from the top-level column down
 */
public record ColumnStatistics(
    List<String> path, long nullCount, @Nullable Object min, @Nullable Object max) {

  static ColumnStatistics of(ColumnSchema column, List<RowGroup> groups) {
    long nulls = 0;
    List<Object> mins = new ArrayList<>();
    List<Object> maxes = new ArrayList<>();
    int withValues = 0;
    for (RowGroup group : groups) {
      Statistics each = group.columns().get(column.columnIndex()).metaData().statistics();
      nulls += each.nullCount();
      if (each.nullCount() < group.numRows()) {
        withValues++;
        boolean ordered = each.nanCount() == null || each.nanCount() == 0;
        add(mins, column, ordered && each.isMinValueExact() ? each.minValue() : null);
        add(maxes, column, ordered && each.isMaxValueExact() ? each.maxValue() : null);
      }
    }
    Comparator<Object> order = ColumnStatistics::compare;
    return new ColumnStatistics(
        column.fieldPath().elements(),
        nulls,
        mins.size() < withValues ? null : mins.stream().min(order).orElse(null),
        maxes.size() < withValues ? null : maxes.stream().max(order).orElse(null));
  }

  private static void add(List<Object> bounds, ColumnSchema column, byte @Nullable [] stored) {
    Object bound = stored == null ? null : decode(column, stored);
    if (bound != null) {
      bounds.add(bound);
    }
  }

  private static @Nullable Object decode(ColumnSchema column, byte[] stored) {
    Object value =
        switch (column.type()) {
          case BOOLEAN -> StatisticsDecoder.decodeBoolean(stored);
          case INT32 -> (long) StatisticsDecoder.decodeInt(stored);
          case INT64 -> StatisticsDecoder.decodeLong(stored);
          case FLOAT -> (double) StatisticsDecoder.decodeFloat(stored);
          case DOUBLE -> StatisticsDecoder.decodeDouble(stored);
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> null;
        };
    return switch (column.logicalType()) {
      case LogicalType.StringType _ -> new String(stored, UTF_8);
      case LogicalType.IntType integer when !integer.isSigned() -> null;
      case LogicalType.DecimalType decimal ->
          value instanceof Long unscaled
              ? BigDecimal.valueOf(unscaled, decimal.scale())
              : new BigDecimal(new BigInteger(stored), decimal.scale());
      case null, default -> value;
    };
  }

  private static int compare(Object left, Object right) {
    return switch (left) {
      case Long value -> value.compareTo((Long) right);
      case Double value -> value.compareTo((Double) right);
      case BigDecimal value -> value.compareTo((BigDecimal) right);
      case Boolean value -> value.compareTo((Boolean) right);
      default ->
          Arrays.compareUnsigned(((String) left).getBytes(UTF_8), ((String) right).getBytes(UTF_8));
    };
  }
}
