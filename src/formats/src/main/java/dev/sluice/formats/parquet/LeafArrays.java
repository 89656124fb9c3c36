package dev.sluice.formats.parquet;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.hardwood.internal.writer.BooleanArrayColumnSource;
import dev.hardwood.internal.writer.ColumnSource;
import dev.hardwood.internal.writer.DoubleArrayColumnSource;
import dev.hardwood.internal.writer.FloatArrayColumnSource;
import dev.hardwood.internal.writer.IntArrayColumnSource;
import dev.hardwood.internal.writer.LogicalTypeValueRange;
import dev.hardwood.internal.writer.LongArrayColumnSource;
import dev.hardwood.schema.ColumnSchema;
import dev.sluice.DataException;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Copies a vector's values at some positions into an array of their Parquet type. */
final class LeafArrays {
  private static final long MILLIS_PER_DAY = 86_400_000;

  private final Values source;
  private final ArrowType type;
  private final int[] positions;
  private final MemorySegment data;
  private final int width;
  private long size;

  /** A position of -1 is NULL. */
  LeafArrays(Values source, int[] positions) {
    this.source = source;
    this.type = source.type();
    this.positions = positions;
    this.width = source instanceof Values.Fixed fixed ? fixed.width() : 0;
    this.data = source instanceof Values.Fixed fixed ? fixed.data() : MemorySegment.NULL;
  }

  /** About how many bytes {@link #stage} has taken. */
  long size() {
    return size;
  }

  ColumnSource stage(ColumnSchema column) {
    LogicalTypeValueRange range = LogicalTypeValueRange.of(column);
    ColumnSource staged =
        switch (column.type()) {
          case BOOLEAN -> new BooleanArrayColumnSource(booleans());
          case FLOAT -> new FloatArrayColumnSource(floats());
          case DOUBLE -> new DoubleArrayColumnSource(doubles());
          case INT32 -> {
            int[] values = ints();
            requireWithin(range, i -> range.contains(values[i]));
            yield new IntArrayColumnSource(values);
          }
          case INT64 -> {
            long[] values = longs();
            requireWithin(range, i -> range.contains(values[i]));
            yield new LongArrayColumnSource(values);
          }
          case BYTE_ARRAY -> StagedBytes.of(source, positions);
          case FIXED_LEN_BYTE_ARRAY, INT96 -> {
            StagedBytes values =
                StagedBytes.of(at -> fixedWidth(at, column.typeLength()), positions);
            requireWithin(range, i -> range.containsUnscaled(values.get(i)));
            yield values;
          }
        };
    size =
        staged instanceof StagedBytes bytes
            ? bytes.heldBytes()
            : (long) positions.length * Long.BYTES;
    return staged;
  }

  /** Other readers trust a decimal's precision, and that a time lies within its day. */
  private void requireWithin(LogicalTypeValueRange range, IntPredicate holds) {
    for (int i = 0; range.isBounded() && i < positions.length; i++) {
      if (positions[i] >= 0 && !holds.test(i)) {
        throw cannotHold("a value beyond the range of " + range.annotation());
      }
    }
  }

  private boolean[] booleans() {
    boolean[] values = new boolean[positions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = positions[i] >= 0 && Bits.get(((Values.Booleans) source).bits(), positions[i]);
    }
    return values;
  }

  private int[] ints() {
    MemorySegment local = Segments.local(data);
    int[] values = new int[positions.length];
    boolean plain = width == Integer.BYTES && !isInSeconds();
    for (int i = 0; i < values.length; i++) {
      int at = positions[i];
      if (at >= 0) {
        values[i] = plain ? local.getAtIndex(JAVA_INT_UNALIGNED, at) : convertedInt(at);
      }
    }
    return values;
  }

  private int convertedInt(int at) {
    long value =
        switch (type) {
          case ArrowType.Int integer ->
              Segments.integer(data, width, at)
                  & (integer.getIsSigned() ? -1 : (1 << integer.getBitWidth()) - 1);
          case ArrowType.Time _ -> data.getAtIndex(JAVA_INT_UNALIGNED, at) * 1000L;
          case ArrowType.Date date when date.getUnit() == DateUnit.MILLISECOND -> days(at);
          default -> narrowDecimal(at);
        };
    if (value != (int) value) {
      throw cannotHold("a value beyond the range of its type");
    }
    return (int) value;
  }

  private long days(int at) {
    long millis = data.getAtIndex(JAVA_LONG_UNALIGNED, at);
    if (millis % MILLIS_PER_DAY != 0) {
      throw cannotHold("a date with a time of day");
    }
    return millis / MILLIS_PER_DAY;
  }

  private long narrowDecimal(int at) {
    long start = (long) at * width;
    long value = data.get(JAVA_LONG_UNALIGNED, start);
    for (int high = Long.BYTES; high < width; high += Long.BYTES) {
      if (data.get(JAVA_LONG_UNALIGNED, start + high) != value >> 63) {
        throw cannotHold("a decimal with more digits than its type");
      }
    }
    return value;
  }

  private boolean isInSeconds() {
    return (type instanceof ArrowType.Time time && time.getUnit() == TimeUnit.SECOND)
        || (type instanceof ArrowType.Timestamp stamp && stamp.getUnit() == TimeUnit.SECOND);
  }

  private long[] longs() {
    MemorySegment local = Segments.local(data);
    long[] values = new long[positions.length];
    for (int i = 0; i < values.length; i++) {
      int at = positions[i];
      if (at >= 0) {
        values[i] =
            width == Long.BYTES ? local.getAtIndex(JAVA_LONG_UNALIGNED, at) : narrowDecimal(at);
      }
    }
    if (isInSeconds()) {
      try {
        Arrays.setAll(values, i -> Math.multiplyExact(values[i], 1000));
      } catch (ArithmeticException e) {
        throw cannotHold("a timestamp too far off to count in milliseconds");
      }
    }
    return values;
  }

  private float[] floats() {
    MemorySegment local = Segments.local(data);
    float[] values = new float[positions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = positions[i] < 0 ? 0 : local.getAtIndex(JAVA_FLOAT_UNALIGNED, positions[i]);
    }
    return values;
  }

  private double[] doubles() {
    MemorySegment local = Segments.local(data);
    double[] values = new double[positions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = positions[i] < 0 ? 0 : local.getAtIndex(JAVA_DOUBLE_UNALIGNED, positions[i]);
    }
    return values;
  }

  private byte[] fixedWidth(int at, int length) {
    byte[] stored = data.asSlice((long) at * width, width).toArray(JAVA_BYTE);
    return switch (type) {
      case ArrowType.Decimal _ -> bigEndian(stored, length);
      case ArrowType.Interval _ -> interval(ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN));
      default -> stored;
    };
  }

  private static byte[] bigEndian(byte[] decimal, int length) {
    byte[] value = new byte[length];
    for (int b = 0; b < decimal.length; b++) {
      if (b < length) {
        value[length - 1 - b] = decimal[b];
      } else if (decimal[b] != value[0] >> 7) {
        throw cannotHold("a decimal with more digits than its type");
      }
    }
    return value;
  }

  /** Arrow's three intervals differ in width: months; days and milliseconds; or all, in nanos. */
  private static byte[] interval(ByteBuffer stored) {
    int width = stored.remaining();
    int months = width == 8 ? 0 : stored.getInt();
    int days = width == 4 ? 0 : stored.getInt();
    long nanos = width == 4 ? 0 : width == 8 ? stored.getInt() * 1_000_000L : stored.getLong();
    long millis = nanos / 1_000_000;
    if (months < 0 || days < 0 || nanos % 1_000_000 != 0 || millis >>> Integer.SIZE != 0) {
      throw cannotHold("an interval that is negative, or is no 32-bit count of milliseconds");
    }
    ByteBuffer value = ByteBuffer.allocate(12).order(ByteOrder.LITTLE_ENDIAN);
    return value.putInt(months).putInt(days).putInt((int) millis).array();
  }

  private static DataException cannotHold(String what) {
    return new DataException("has " + what + ", which Parquet cannot hold");
  }
}
