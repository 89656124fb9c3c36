package dev.sluice.formats.parquet;

import dev.sluice.DataException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.vector.types.TimeUnit;

/** The old timestamp: nanoseconds of the day, then a Julian day. No 64-bit unit holds them all. */
final class Int96 {
  private static final long EPOCH_DAY = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** Whole days either side of 1970 that 64 bits of nanoseconds reach: 1677 to 2262. */
  private static final long NANO_DAYS = 106_751;

  private Int96() {}

  static boolean fitsNanoseconds(byte[] value) {
    long day = day(wrap(value));
    return day >= -NANO_DAYS && day < NANO_DAYS;
  }

  static long count(byte[] value, TimeUnit unit) {
    ByteBuffer bytes = wrap(value);
    long nanos = bytes.getLong(0);
    if (unit == TimeUnit.NANOSECOND) {
      return day(bytes) * MICROS_PER_DAY * 1000 + nanos;
    }
    if (nanos % 1000 != 0) {
      throw new DataException(
          "an INT96 column has both nanoseconds and years outside 1677 to 2262,"
              + " which no Arrow timestamp holds together");
    }
    // Spark's own sum overflows in the last millennia of its range; this one overflows back.
    return day(bytes) * MICROS_PER_DAY + nanos / 1000;
  }

  private static long day(ByteBuffer bytes) {
    return bytes.getInt(Long.BYTES) - EPOCH_DAY;
  }

  private static ByteBuffer wrap(byte[] value) {
    return ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN);
  }
}
