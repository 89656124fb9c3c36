package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.INTS;
import static dev.sluice.internal.simd.Species.INT_BITS;
import static dev.sluice.internal.simd.Species.LONGS;
import static dev.sluice.internal.simd.Species.LONG_BITS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;

/** Range tests of the difference of two columns, in the manner of {@link RangeVectors}. */
public final class DifferenceVectors {
  private DifferenceVectors() {}

  /**
   * Keeps the rows where {@code left - right} lies from {@code low} to {@code high}, which fit the
   * width of four or eight bytes. Returns false, and leaves {@code live} spoiled, if any difference
   * does not fit that width.
   */
  public static boolean keep(
      MemorySegment left,
      MemorySegment right,
      int width,
      long low,
      long high,
      long[] live,
      int words) {
    long sign = 1L << (width * Byte.SIZE - 1);
    long bias = sign - low;
    return width == Integer.BYTES
        ? keepInts(left, right, (int) bias, (int) (bias + high), live, words)
        : keepLongs(left, right, bias, bias + high, live, words);
  }

  private static boolean keepInts(
      MemorySegment left, MemorySegment right, int bias, int limit, long[] live, int words) {
    MemorySegment lefts = Segments.local(left);
    MemorySegment rights = Segments.local(right);
    IntVector none = IntVector.fromArray(INTS, RangeVectors.NO_INTS, 0);
    IntVector bits = none;
    IntVector overflows = none;
    for (int row = 0; row < words * Long.SIZE; row += INTS.length()) {
      var a = IntVector.fromMemorySegment(INTS, lefts, 4L * row, LITTLE_ENDIAN);
      var b = IntVector.fromMemorySegment(INTS, rights, 4L * row, LITTLE_ENDIAN);
      var difference = a.sub(b);
      overflows = overflows.or(a.lanewise(XOR, b).and(a.lanewise(XOR, difference)));
      var passed = difference.add(bias).compare(LE, limit);
      bits = bits.or(none.blend(IntVector.fromArray(INTS, INT_BITS, row & 31), passed));
      if (((row + INTS.length()) & 31) == 0) {
        RangeVectors.keepHalfWord(live, row, bits.reduceLanes(ADD));
        bits = none;
      }
    }
    return overflows.reduceLanes(OR) >= 0;
  }

  private static boolean keepLongs(
      MemorySegment left, MemorySegment right, long bias, long limit, long[] live, int words) {
    MemorySegment lefts = Segments.local(left);
    MemorySegment rights = Segments.local(right);
    LongVector none = LongVector.fromArray(LONGS, RangeVectors.NO_LONGS, 0);
    LongVector bits = none;
    LongVector overflows = none;
    for (int row = 0; row < words * Long.SIZE; row += LONGS.length()) {
      var a = LongVector.fromMemorySegment(LONGS, lefts, 8L * row, LITTLE_ENDIAN);
      var b = LongVector.fromMemorySegment(LONGS, rights, 8L * row, LITTLE_ENDIAN);
      var difference = a.sub(b);
      overflows = overflows.or(a.lanewise(XOR, b).and(a.lanewise(XOR, difference)));
      var passed = difference.add(bias).compare(LE, limit);
      bits = bits.or(none.blend(LongVector.fromArray(LONGS, LONG_BITS, row & 63), passed));
      if (((row + LONGS.length()) & 63) == 0) {
        live[row >>> 6] &= bits.reduceLanes(ADD);
        bits = none;
      }
    }
    return overflows.reduceLanes(OR) >= 0;
  }
}
