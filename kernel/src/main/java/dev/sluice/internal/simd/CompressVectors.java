package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.INTS;
import static dev.sluice.internal.simd.Species.LONGS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;

/**
 * Gathers straight from a bitmap, a vector at a time. AVX-512 has an instruction for that, and on
 * AVX2 C2 looks up a permutation. Each store is whole, as a compressing store is slow on Zen 4, so
 * the target needs room for a vector past the last value. See {@link Simd#COMPRESSES}.
 */
public final class CompressVectors {
  /** No vector holds more values. */
  public static final int MAX_LANES = 16;

  private CompressVectors() {}

  /** Whether there is a loop for values of this many bytes. Narrower lanes need VBMI2. */
  public static boolean takes(int width) {
    return width == Integer.BYTES || width == Long.BYTES || width == CopyVectors.BLOCK;
  }

  /** Gathers the values that some words of a bitmap pick. */
  public static void copy(
      MemorySegment source,
      int width,
      long[] bitmap,
      int firstWord,
      int words,
      MemorySegment target) {
    switch (width) {
      case Integer.BYTES -> copyInts(source, bitmap, firstWord, words, target);
      case Long.BYTES -> copyLongs(source, bitmap, firstWord, words, target);
      default -> copyPairs(source, bitmap, firstWord, words, target);
    }
  }

  private static void copyInts(
      MemorySegment from, long[] bitmap, int firstWord, int words, MemorySegment to) {
    MemorySegment source = Segments.local(from);
    MemorySegment target = Segments.local(to);
    long written = 0;
    for (int row = 0; row < words * Long.SIZE; row += INTS.length()) {
      long bits = bitmap[firstWord + (row >>> 6)] >>> row & ((1L << INTS.length()) - 1);
      IntVector.fromMemorySegment(INTS, source, 4L * row, LITTLE_ENDIAN)
          .compress(VectorMask.fromLong(INTS, bits))
          .intoMemorySegment(target, written, LITTLE_ENDIAN);
      written += 4L * Long.bitCount(bits);
    }
  }

  private static void copyLongs(
      MemorySegment from, long[] bitmap, int firstWord, int words, MemorySegment to) {
    MemorySegment source = Segments.local(from);
    MemorySegment target = Segments.local(to);
    long written = 0;
    for (int row = 0; row < words * Long.SIZE; row += LONGS.length()) {
      long bits = bitmap[firstWord + (row >>> 6)] >>> row & ((1L << LONGS.length()) - 1);
      LongVector.fromMemorySegment(LONGS, source, 8L * row, LITTLE_ENDIAN)
          .compress(VectorMask.fromLong(LONGS, bits))
          .intoMemorySegment(target, written, LITTLE_ENDIAN);
      written += 8L * Long.bitCount(bits);
    }
  }

  private static void copyPairs(
      MemorySegment from, long[] bitmap, int firstWord, int words, MemorySegment to) {
    MemorySegment source = Segments.local(from);
    MemorySegment target = Segments.local(to);
    long written = 0;
    for (int row = 0; row < words * Long.SIZE; row += LONGS.length() / 2) {
      long bits = bitmap[firstWord + (row >>> 6)] >>> row & ((1L << (LONGS.length() / 2)) - 1);
      // Each of up to four bits, twice.
      long spread = (bits | bits << 2) & 0x33;
      LongVector.fromMemorySegment(LONGS, source, 16L * row, LITTLE_ENDIAN)
          .compress(VectorMask.fromLong(LONGS, ((spread | spread << 1) & 0x55) * 3))
          .intoMemorySegment(target, written, LITTLE_ENDIAN);
      written += 16L * Long.bitCount(bits);
    }
  }
}
