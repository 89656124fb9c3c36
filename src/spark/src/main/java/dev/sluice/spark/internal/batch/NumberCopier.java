package dev.sluice.spark.internal.batch;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Copies the common fixed-width types from Spark's vectors to Arrow's. */
final class NumberCopier {
  private NumberCopier() {}

  /** Returns false, having copied nothing, if the type is another. */
  static boolean copy(ColumnVector source, LiveRows live, BaseFixedWidthVector target) {
    Layout layout = Layout.of(source);
    if (layout == Layout.OTHER) {
      return false;
    }
    int total = live.total();
    target.setValueCount(total);
    MemorySegment data = Segments.of(target.getDataBuffer());
    if (live.areDense()
        && layout != Layout.UNSCALED
        && layout != Layout.BOOLEAN
        && source instanceof WritableColumnVector stored
        && (!stored.hasDictionary() || live.areMost())) {
      live.copyValidity(source, target);
      data.asSlice(0, (long) total * target.getTypeWidth()).copyFrom(whole(source, layout, total));
      return true;
    }
    int[] rows = live.present(source, target);
    switch (layout) {
      case BOOLEAN -> booleans(source, rows, data, total);
      case BYTE -> bytes(source, rows, data);
      case SHORT -> shorts(source, rows, data);
      case INT -> ints(source, rows, data);
      case LONG -> longs(source, rows, data);
      case FLOAT -> floats(source, rows, data);
      case DOUBLE -> doubles(source, rows, data);
      default -> decimals(source, rows, data);
    }
    return true;
  }

  private enum Layout {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    /** A decimal that Spark stores as an int or a long. */
    UNSCALED,
    OTHER;

    static Layout of(ColumnVector source) {
      DataType type = source.dataType();
      return switch (type) {
        case BooleanType _ -> BOOLEAN;
        case ByteType _ -> BYTE;
        case ShortType _ -> SHORT;
        case IntegerType _, DateType _ -> INT;
        case LongType _, TimestampType _, TimestampNTZType _ -> LONG;
        case FloatType _ -> FLOAT;
        case DoubleType _ -> DOUBLE;
        case DecimalType _
            when source instanceof WritableColumnVector && DecimalType.is64BitDecimalType(type) ->
            UNSCALED;
        default -> OTHER;
      };
    }
  }

  private static MemorySegment whole(ColumnVector source, Layout layout, int total) {
    return switch (layout) {
      case BYTE -> MemorySegment.ofArray(source.getBytes(0, total));
      case SHORT -> MemorySegment.ofArray(source.getShorts(0, total));
      case INT -> MemorySegment.ofArray(source.getInts(0, total));
      case LONG -> MemorySegment.ofArray(source.getLongs(0, total));
      case FLOAT -> MemorySegment.ofArray(source.getFloats(0, total));
      default -> MemorySegment.ofArray(source.getDoubles(0, total));
    };
  }

  private static void booleans(ColumnVector source, int[] rows, MemorySegment target, int total) {
    long[] bits = new long[Bits.words(total)];
    for (int row : rows) {
      bits[row / Long.SIZE] |= (source.getBoolean(row) ? 1L : 0L) << row;
    }
    MemorySegment.copy(MemorySegment.ofArray(bits), 0, target, 0, Bits.bytes(total));
  }

  private static void bytes(ColumnVector source, int[] rows, MemorySegment target) {
    MemorySegment data = Segments.local(target);
    for (int row : rows) {
      data.set(JAVA_BYTE, row, source.getByte(row));
    }
  }

  private static void shorts(ColumnVector source, int[] rows, MemorySegment target) {
    MemorySegment data = Segments.local(target);
    for (int row : rows) {
      data.setAtIndex(JAVA_SHORT_UNALIGNED, row, source.getShort(row));
    }
  }

  private static void ints(ColumnVector source, int[] rows, MemorySegment target) {
    MemorySegment data = Segments.local(target);
    for (int row : rows) {
      data.setAtIndex(JAVA_INT_UNALIGNED, row, source.getInt(row));
    }
  }

  private static void longs(ColumnVector source, int[] rows, MemorySegment target) {
    MemorySegment data = Segments.local(target);
    for (int row : rows) {
      data.setAtIndex(JAVA_LONG_UNALIGNED, row, source.getLong(row));
    }
  }

  private static void floats(ColumnVector source, int[] rows, MemorySegment target) {
    MemorySegment data = Segments.local(target);
    for (int row : rows) {
      data.setAtIndex(JAVA_FLOAT_UNALIGNED, row, source.getFloat(row));
    }
  }

  private static void doubles(ColumnVector source, int[] rows, MemorySegment target) {
    MemorySegment data = Segments.local(target);
    for (int row : rows) {
      data.setAtIndex(JAVA_DOUBLE_UNALIGNED, row, source.getDouble(row));
    }
  }

  private static void decimals(ColumnVector source, int[] rows, MemorySegment target) {
    MemorySegment data = Segments.local(target);
    boolean narrow = ((DecimalType) source.dataType()).precision() <= Decimal.MAX_INT_DIGITS();
    for (int row : rows) {
      long unscaled = narrow ? source.getInt(row) : source.getLong(row);
      data.setAtIndex(JAVA_LONG_UNALIGNED, 2L * row, unscaled);
      data.setAtIndex(JAVA_LONG_UNALIGNED, 2L * row + 1, unscaled >> (Long.SIZE - 1));
    }
  }
}
