package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.BYTES;
import static dev.sluice.internal.simd.Species.DOUBLES;
import static dev.sluice.internal.simd.Species.FLOATS;
import static dev.sluice.internal.simd.Species.INTS;
import static dev.sluice.internal.simd.Species.LONGS;
import static dev.sluice.internal.simd.Species.SHORTS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.LSHL;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorMask;

/**
 * Range tests of 64 rows at a time, which narrow the first {@code words} words of {@code live}.
 *
 * <p>NEON has no instruction that turns a mask into bits, and {@code toLong} takes several per
 * vector. So for wide lanes each passing lane adds its bit to an accumulator, which is reduced once
 * it is full. Unsigned comparisons are made signed by a bias, as AVX2 has none.
 */
public final class RangeVectors {
  private static final IntVector INT_BITS =
      IntVector.broadcast(INTS, 1).lanewise(LSHL, IntVector.zero(INTS).addIndex(1));
  private static final LongVector LONG_BITS =
      LongVector.broadcast(LONGS, 1).lanewise(LSHL, LongVector.zero(LONGS).addIndex(1));

  private RangeVectors() {}

  /**
   * Keeps the integers of {@code width} bytes that are at most {@code span} above {@code low}, with
   * wrapping.
   */
  public static void keepIntegers(
      MemorySegment data, int width, long low, long span, long[] live, int words) {
    long sign = 1L << (width * Byte.SIZE - 1);
    long bias = sign - low;
    long limit = sign + span;
    switch (width) {
      case Byte.BYTES -> keepBytes(data, (byte) bias, (byte) limit, live, words);
      case Short.BYTES -> keepShorts(data, (short) bias, (short) limit, live, words);
      case Integer.BYTES -> keepInts(data, (int) bias, (int) limit, live, words);
      default -> keepLongs(data, bias, limit, live, words);
    }
  }

  private static void keepBytes(MemorySegment data, byte bias, byte limit, long[] live, int words) {
    for (int w = 0; w < words; w++) {
      long passed = 0;
      for (int i = 0; i < Long.SIZE; i += BYTES.length()) {
        passed |=
            ByteVector.fromMemorySegment(BYTES, data, (long) w * Long.SIZE + i, LITTLE_ENDIAN)
                    .add(bias)
                    .compare(LE, limit)
                    .toLong()
                << i;
      }
      live[w] &= passed;
    }
  }

  private static void keepShorts(
      MemorySegment data, short bias, short limit, long[] live, int words) {
    for (int w = 0; w < words; w++) {
      long passed = 0;
      for (int i = 0; i < Long.SIZE; i += SHORTS.length()) {
        passed |=
            ShortVector.fromMemorySegment(
                        SHORTS, data, ((long) w * Long.SIZE + i) * Short.BYTES, LITTLE_ENDIAN)
                    .add(bias)
                    .compare(LE, limit)
                    .toLong()
                << i;
      }
      live[w] &= passed;
    }
  }

  private static void keepInts(MemorySegment data, int bias, int limit, long[] live, int words) {
    for (int half = 0; half < 2 * words; half++) {
      if (live[half / 2] != 0) {
        IntVector bits = IntVector.zero(INTS);
        for (int i = 0; i < Integer.SIZE; i += INTS.length()) {
          VectorMask<Integer> passed =
              IntVector.fromMemorySegment(
                      INTS, data, ((long) half * Integer.SIZE + i) * Integer.BYTES, LITTLE_ENDIAN)
                  .add(bias)
                  .compare(LE, limit);
          bits = bits.or(INT_BITS.lanewise(LSHL, i).and(passed.toVector()));
        }
        keepHalf(live, half, bits.reduceLanes(ADD));
      }
    }
  }

  private static void keepLongs(MemorySegment data, long bias, long limit, long[] live, int words) {
    for (int w = 0; w < words; w++) {
      if (live[w] != 0) {
        LongVector bits = LongVector.zero(LONGS);
        for (int i = 0; i < Long.SIZE; i += LONGS.length()) {
          VectorMask<Long> passed =
              LongVector.fromMemorySegment(
                      LONGS, data, ((long) w * Long.SIZE + i) * Long.BYTES, LITTLE_ENDIAN)
                  .add(bias)
                  .compare(LE, limit);
          bits = bits.or(LONG_BITS.lanewise(LSHL, i).and(passed.toVector()));
        }
        live[w] &= bits.reduceLanes(ADD);
      }
    }
  }

  public static void keepFloats(MemorySegment data, float low, float high, long[] live, int words) {
    for (int half = 0; half < 2 * words; half++) {
      if (live[half / 2] != 0) {
        IntVector bits = IntVector.zero(INTS);
        for (int i = 0; i < Integer.SIZE; i += FLOATS.length()) {
          FloatVector values =
              FloatVector.fromMemorySegment(
                  FLOATS, data, ((long) half * Integer.SIZE + i) * Float.BYTES, LITTLE_ENDIAN);
          bits =
              bits.or(
                  INT_BITS
                      .lanewise(LSHL, i)
                      .and(
                          values
                              .compare(GE, low)
                              .and(values.compare(LE, high))
                              .cast(INTS)
                              .toVector()));
        }
        keepHalf(live, half, bits.reduceLanes(ADD));
      }
    }
  }

  public static void keepDoubles(
      MemorySegment data, double low, double high, long[] live, int words) {
    for (int w = 0; w < words; w++) {
      if (live[w] != 0) {
        LongVector bits = LongVector.zero(LONGS);
        for (int i = 0; i < Long.SIZE; i += DOUBLES.length()) {
          DoubleVector values =
              DoubleVector.fromMemorySegment(
                  DOUBLES, data, ((long) w * Long.SIZE + i) * Double.BYTES, LITTLE_ENDIAN);
          bits =
              bits.or(
                  LONG_BITS
                      .lanewise(LSHL, i)
                      .and(
                          values
                              .compare(GE, low)
                              .and(values.compare(LE, high))
                              .cast(LONGS)
                              .toVector()));
        }
        live[w] &= bits.reduceLanes(ADD);
      }
    }
  }

  private static void keepHalf(long[] live, int half, int passed) {
    live[half / 2] &= ~(Integer.toUnsignedLong(~passed) << (half % 2 * Integer.SIZE));
  }
}
