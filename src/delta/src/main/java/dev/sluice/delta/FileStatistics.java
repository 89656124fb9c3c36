package dev.sluice.delta;

import dev.sluice.formats.parquet.ColumnStatistics;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.statistics.DataFileStatistics;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a Parquet file's statistics into those of Delta's log, by which readers skip files. */
final class FileStatistics {
  /** As many as Spark indexes, so that a wide table's log stays small. */
  private static final int MAX_COLUMNS = 32;

  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private FileStatistics() {}

  static DataFileStatistics of(long rowCount, List<ColumnStatistics> columns, StructType schema) {
    Map<Column, Literal> mins = new HashMap<>();
    Map<Column, Literal> maxes = new HashMap<>();
    Map<Column, Long> nullCounts = new HashMap<>();
    for (ColumnStatistics statistics : columns.subList(0, Math.min(MAX_COLUMNS, columns.size()))) {
      Column column = new Column(statistics.path().toArray(String[]::new));
      DataType type = schema;
      for (String name : statistics.path()) {
        type = ((StructType) type).get(name).getDataType();
      }
      nullCounts.put(column, statistics.nullCount());
      Literal min = bound(statistics.min(), type);
      Literal max = bound(statistics.max(), type);
      if (min != null && max != null) {
        mins.put(column, min);
        maxes.put(column, max);
      }
    }
    return new DataFileStatistics(rowCount, mins, maxes, nullCounts, Optional.empty());
  }

  /** Null for a value that the log's JSON has no agreed spelling for. */
  private static @Nullable Literal bound(@Nullable Object value, DataType type) {
    return switch (value) {
      case Long whole -> bound(whole.longValue(), type);
      case Double real when Double.isFinite(real) && type instanceof FloatType ->
          Literal.ofFloat(real.floatValue());
      case Double real when Double.isFinite(real) && type instanceof DoubleType ->
          Literal.ofDouble(real);
      case BigDecimal exact when type instanceof DecimalType decimal ->
          Literal.ofDecimal(exact, decimal.getPrecision(), decimal.getScale());
      case String text when type instanceof StringType -> Literal.ofString(text);
      case null, default -> null;
    };
  }

  private static @Nullable Literal bound(long value, DataType type) {
    return switch (type) {
      case ByteType _ -> Literal.ofByte((byte) value);
      case ShortType _ -> Literal.ofShort((short) value);
      case IntegerType _ -> Literal.ofInt((int) value);
      case LongType _ -> Literal.ofLong(value);
      case DateType _ when hasPlainYear(value) -> Literal.ofDate((int) value);
      case TimestampType _ when hasPlainYear(Math.floorDiv(value, MICROS_PER_DAY)) ->
          Literal.ofTimestamp(value);
      case TimestampNTZType _ when hasPlainYear(Math.floorDiv(value, MICROS_PER_DAY)) ->
          Literal.ofTimestampNtz(value);
      default -> null;
    };
  }

  private static boolean hasPlainYear(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }
}
