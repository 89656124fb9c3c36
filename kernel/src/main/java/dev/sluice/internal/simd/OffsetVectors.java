package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.INTS;
import static dev.sluice.internal.simd.Species.INT_BITS;
import static dev.sluice.internal.simd.Species.LONGS;
import static dev.sluice.internal.simd.Species.LONG_BITS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.OR;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;

/** Arithmetic on offsets. */
public final class OffsetVectors {
  private OffsetVectors() {}

  /**
   * Writes the 32-bit ends of values, each plus {@code shift}, for as many of {@code count} as fill
   * whole vectors.
   *
   * @return how many it wrote, or -1 if an offset is less than the one before it
   */
  public static int shift(
      MemorySegment offsetSegment,
      int first,
      int count,
      int shift,
      MemorySegment targetSegment,
      int written) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment target = Segments.local(targetSegment);
    IntVector signs = IntVector.zero(INTS);
    int whole = INTS.loopBound(count);
    for (int i = 0; i < whole; i += INTS.length()) {
      var ends = IntVector.fromMemorySegment(INTS, offsets, 4L * first + 4L * i + 4, LITTLE_ENDIAN);
      signs =
          signs.or(
              ends.sub(
                  IntVector.fromMemorySegment(INTS, offsets, 4L * first + 4L * i, LITTLE_ENDIAN)));
      ends.add(shift).intoMemorySegment(target, 4L * written + 4L * i, LITTLE_ENDIAN);
    }
    return signs.reduceLanes(OR) < 0 ? -1 : whole;
  }

  /**
   * Keeps the rows whose offsets are {@code length} apart, or more, and returns the OR of all rows'
   * lengths.
   */
  public static long keepLengths(
      MemorySegment offsets, int width, int length, boolean orMore, long[] live, int words) {
    return width == Integer.BYTES
        ? keepIntLengths(offsets, length, orMore, live, words)
        : keepLongLengths(offsets, length, orMore, live, words);
  }

  private static int keepIntLengths(
      MemorySegment segment, int length, boolean orMore, long[] live, int words) {
    MemorySegment offsets = Segments.local(segment);
    IntVector none = IntVector.fromArray(INTS, RangeVectors.NO_INTS, 0);
    IntVector bits = none;
    IntVector signs = none;
    for (int row = 0; row < words * Long.SIZE; row += INTS.length()) {
      var lengths =
          IntVector.fromMemorySegment(INTS, offsets, 4L * row + 4, LITTLE_ENDIAN)
              .sub(IntVector.fromMemorySegment(INTS, offsets, 4L * row, LITTLE_ENDIAN));
      signs = signs.or(lengths);
      bits =
          bits.or(
              none.blend(
                  IntVector.fromArray(INTS, INT_BITS, row & 31),
                  orMore ? lengths.compare(GE, length) : lengths.eq(length)));
      if (((row + INTS.length()) & 31) == 0) {
        RangeVectors.keepHalfWord(live, row, bits.reduceLanes(ADD));
        bits = none;
      }
    }
    return signs.reduceLanes(OR);
  }

  private static long keepLongLengths(
      MemorySegment segment, long length, boolean orMore, long[] live, int words) {
    MemorySegment offsets = Segments.local(segment);
    LongVector none = LongVector.fromArray(LONGS, RangeVectors.NO_LONGS, 0);
    LongVector bits = none;
    LongVector signs = none;
    for (int row = 0; row < words * Long.SIZE; row += LONGS.length()) {
      var lengths =
          LongVector.fromMemorySegment(LONGS, offsets, 8L * row + 8, LITTLE_ENDIAN)
              .sub(LongVector.fromMemorySegment(LONGS, offsets, 8L * row, LITTLE_ENDIAN));
      signs = signs.or(lengths);
      bits =
          bits.or(
              none.blend(
                  LongVector.fromArray(LONGS, LONG_BITS, row & 63),
                  orMore ? lengths.compare(GE, length) : lengths.eq(length)));
      if (((row + LONGS.length()) & 63) == 0) {
        live[row >>> 6] &= bits.reduceLanes(ADD);
        bits = none;
      }
    }
    return signs.reduceLanes(OR);
  }
}
