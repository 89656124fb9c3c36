package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.BYTES;
import static dev.sluice.internal.simd.Species.DOUBLES;
import static dev.sluice.internal.simd.Species.FLOATS;
import static dev.sluice.internal.simd.Species.INTS;
import static dev.sluice.internal.simd.Species.INT_BITS;
import static dev.sluice.internal.simd.Species.LONGS;
import static dev.sluice.internal.simd.Species.LONG_BITS;
import static dev.sluice.internal.simd.Species.SHORTS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LE;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;

/**
 * Range tests that narrow the first {@code words} words of {@code live}.
 *
 * <p>NEON has no instruction that turns a mask into bits, and {@code toLong} takes several per
 * vector. So for wide lanes each passing lane adds its bit to an accumulator, which is reduced once
 * it is full. Unsigned comparisons are made signed by a bias, as AVX2 has none. Each loop is flat,
 * because C2 wraps a short inner loop in more set-up than it has work.
 */
public final class RangeVectors {
  /**
   * Zeros that C2 cannot see are constant. A constant it would make anew for each use, on a busy
   * vector unit.
   */
  static final int[] NO_INTS = new int[INTS.length()];

  static final long[] NO_LONGS = new long[LONGS.length()];

  /** The most that {@link #keepAmong} takes. */
  public static final int MOST_KEYS = 4;

  private static final int TABLE_LANES = 4 * Long.SIZE;

  /**
   * Each lane's bit in its word, for rows of one, two and four lanes. Its excess lets C2 drop the
   * bounds checks.
   */
  private static final long[] STRIDED_BITS =
      IntStream.range(0, 5 * TABLE_LANES).mapToLong(RangeVectors::stridedBit).toArray();

  private RangeVectors() {}

  private static long stridedBit(int index) {
    int shift = index / TABLE_LANES;
    return index % (1 << shift) == 0 ? 1L << (index % TABLE_LANES >> shift) : 0;
  }

  /**
   * Keeps the integers of {@code width} bytes that are at most {@code span} above {@code low}, with
   * wrapping.
   */
  public static void keepIntegers(
      MemorySegment data, int width, long low, long span, long[] live, int words) {
    long sign = 1L << (Math.min(width, Long.BYTES) * Byte.SIZE - 1);
    long bias = sign - low;
    long limit = sign + span;
    switch (width) {
      case Byte.BYTES -> keepBytes(data, (byte) bias, (byte) limit, live, words);
      case Short.BYTES -> keepShorts(data, (short) bias, (short) limit, live, words);
      case Integer.BYTES -> keepInts(data, (int) bias, (int) limit, live, words);
      default ->
          keepLongs(
              data, Integer.numberOfTrailingZeros(width / Long.BYTES), bias, limit, live, words);
    }
  }

  private static void keepBytes(
      MemorySegment segment, byte bias, byte limit, long[] live, int words) {
    MemorySegment data = Segments.local(segment);
    long passed = 0;
    for (int row = 0; row < words * Long.SIZE; row += BYTES.length()) {
      passed |=
          ByteVector.fromMemorySegment(BYTES, data, row, LITTLE_ENDIAN)
                  .add(bias)
                  .compare(LE, limit)
                  .toLong()
              << row;
      if (((row + BYTES.length()) & 63) == 0) {
        live[row >>> 6] &= passed;
        passed = 0;
      }
    }
  }

  private static void keepShorts(
      MemorySegment segment, short bias, short limit, long[] live, int words) {
    MemorySegment data = Segments.local(segment);
    long passed = 0;
    for (int row = 0; row < words * Long.SIZE; row += SHORTS.length()) {
      passed |=
          ShortVector.fromMemorySegment(SHORTS, data, 2L * row, LITTLE_ENDIAN)
                  .add(bias)
                  .compare(LE, limit)
                  .toLong()
              << row;
      if (((row + SHORTS.length()) & 63) == 0) {
        live[row >>> 6] &= passed;
        passed = 0;
      }
    }
  }

  private static void keepInts(MemorySegment segment, int bias, int limit, long[] live, int words) {
    MemorySegment data = Segments.local(segment);
    int lanes = INTS.length();
    IntVector none = IntVector.fromArray(INTS, NO_INTS, 0);
    IntVector bits = none;
    for (int row = 0; row < words * Long.SIZE; row += 2 * lanes) {
      var a =
          IntVector.fromMemorySegment(INTS, data, 4L * row, LITTLE_ENDIAN)
              .add(bias)
              .compare(LE, limit);
      var b =
          IntVector.fromMemorySegment(INTS, data, 4L * row + 4L * lanes, LITTLE_ENDIAN)
              .add(bias)
              .compare(LE, limit);
      bits =
          bits.or(
              none.blend(IntVector.fromArray(INTS, INT_BITS, row & 31), a)
                  .add(none.blend(IntVector.fromArray(INTS, INT_BITS, (row & 31) + lanes), b)));
      if (((row + 2 * lanes) & 31) == 0) {
        keepHalfWord(live, row, bits.reduceLanes(ADD));
        bits = none;
      }
    }
  }

  /** Each row has {@code 1 << shift} lanes, of which only the first counts. */
  private static void keepLongs(
      MemorySegment segment, int shift, long bias, long limit, long[] live, int words) {
    MemorySegment data = Segments.local(segment);
    int table = (shift & 3) * TABLE_LANES;
    int wordMask = (Long.SIZE << shift) - 1;
    int lanes = LONGS.length();
    LongVector none = LongVector.fromArray(LONGS, NO_LONGS, 0);
    LongVector bits = none;
    for (int i = 0; i < (words * Long.SIZE) << shift; i += 2 * lanes) {
      var a =
          LongVector.fromMemorySegment(LONGS, data, 8L * i, LITTLE_ENDIAN)
              .add(bias)
              .compare(LE, limit);
      var b =
          LongVector.fromMemorySegment(LONGS, data, 8L * i + 8L * lanes, LITTLE_ENDIAN)
              .add(bias)
              .compare(LE, limit);
      int weights = table + (i & (TABLE_LANES - 1));
      bits =
          bits.or(
              none.blend(LongVector.fromArray(LONGS, STRIDED_BITS, weights), a)
                  .add(none.blend(LongVector.fromArray(LONGS, STRIDED_BITS, weights + lanes), b)));
      if (((i + 2 * lanes) & wordMask) == 0) {
        live[i >>> 6 >>> shift] &= bits.reduceLanes(ADD);
        bits = none;
      }
    }
  }

  /** Keeps the floats at or above a bound, or those at or below it. */
  public static void keepFloats(
      MemorySegment segment, float bound, boolean above, long[] live, int words) {
    MemorySegment data = Segments.local(segment);
    int lanes = FLOATS.length();
    IntVector none = IntVector.fromArray(INTS, NO_INTS, 0);
    IntVector bits = none;
    for (int row = 0; row < words * Long.SIZE; row += 2 * lanes) {
      var x = FloatVector.fromMemorySegment(FLOATS, data, 4L * row, LITTLE_ENDIAN);
      var y = FloatVector.fromMemorySegment(FLOATS, data, 4L * row + 4L * lanes, LITTLE_ENDIAN);
      var a = (above ? x.compare(GE, bound) : x.compare(LE, bound)).cast(INTS);
      var b = (above ? y.compare(GE, bound) : y.compare(LE, bound)).cast(INTS);
      bits =
          bits.or(
              none.blend(IntVector.fromArray(INTS, INT_BITS, row & 31), a)
                  .add(none.blend(IntVector.fromArray(INTS, INT_BITS, (row & 31) + lanes), b)));
      if (((row + 2 * lanes) & 31) == 0) {
        keepHalfWord(live, row, bits.reduceLanes(ADD));
        bits = none;
      }
    }
  }

  public static void keepDoubles(
      MemorySegment segment, double bound, boolean above, long[] live, int words) {
    MemorySegment data = Segments.local(segment);
    int lanes = DOUBLES.length();
    LongVector none = LongVector.fromArray(LONGS, NO_LONGS, 0);
    LongVector bits = none;
    for (int row = 0; row < words * Long.SIZE; row += 2 * lanes) {
      var x = DoubleVector.fromMemorySegment(DOUBLES, data, 8L * row, LITTLE_ENDIAN);
      var y = DoubleVector.fromMemorySegment(DOUBLES, data, 8L * row + 8L * lanes, LITTLE_ENDIAN);
      var a = (above ? x.compare(GE, bound) : x.compare(LE, bound)).cast(LONGS);
      var b = (above ? y.compare(GE, bound) : y.compare(LE, bound)).cast(LONGS);
      bits =
          bits.or(
              none.blend(LongVector.fromArray(LONGS, LONG_BITS, row & 63), a)
                  .add(none.blend(LongVector.fromArray(LONGS, LONG_BITS, (row & 63) + lanes), b)));
      if (((row + 2 * lanes) & 63) == 0) {
        live[row >>> 6] &= bits.reduceLanes(ADD);
        bits = none;
      }
    }
  }

  /** Keeps the rows whose value has, in the bits of a mask, one of a few keys. */
  public static void keepAmong(
      int[] values, int mask, long[] keys, long[] live, int firstRow, int rows) {
    int last = keys.length - 1;
    IntVector a = IntVector.broadcast(INTS, (int) keys[0]);
    IntVector b = IntVector.broadcast(INTS, (int) keys[Math.min(1, last)]);
    IntVector c = IntVector.broadcast(INTS, (int) keys[Math.min(2, last)]);
    IntVector d = IntVector.broadcast(INTS, (int) keys[last]);
    IntVector none = IntVector.fromArray(INTS, NO_INTS, 0);
    IntVector bits = none;
    for (int row = 0; row < rows; row += INTS.length()) {
      var bit = IntVector.fromArray(INTS, INT_BITS, row & 31);
      var some = IntVector.fromArray(INTS, values, row).and(mask);
      bits = bits.or(none.blend(bit, some.eq(a).or(some.eq(b)).or(some.eq(c).or(some.eq(d)))));
      if (((row + INTS.length()) & 31) == 0) {
        keepHalfWord(live, firstRow + row, bits.reduceLanes(ADD));
        bits = none;
      }
    }
  }

  static void keepHalfWord(long[] live, int row, int passed) {
    live[row >>> 6] &= ~(Integer.toUnsignedLong(~passed) << (row & Integer.SIZE));
  }
}
