package dev.sluice.internal.set;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/**
 * Hashes a string as the sum of one term for each of its words. A word of zeros adds nothing, so a
 * loop may read a fixed number of words, and need not branch on each string's length.
 */
final class StringHash {
  /** The strings that {@link #mixShort} takes. */
  private static final int MAX_SHORT = 4 * Long.BYTES;

  /** Makes each word's multiplier from the last one's. Even, so that they all stay odd. */
  private static final long STEP = 0x9E3779B97F4A7C16L;

  /**
   * For each length up to {@link #MAX_SHORT}, the bits of each of four words that lie in the
   * string.
   */
  private static final long[] MASKS =
      IntStream.range(0, 4 * (MAX_SHORT + 1))
          .mapToLong(i -> Bits.lowestBytes(Math.max(0, i / 4 - i % 4 * Long.BYTES)))
          .toArray();

  private StringHash() {}

  private static long term(long word, long multiplier) {
    return (word * multiplier) ^ Math.unsignedMultiplyHigh(word, multiplier);
  }

  /** Mixes a stored string into a hash. */
  static long mix(long[] words, int from, int length, long seed, long hash) {
    long sum = length;
    long multiplier = seed | 1;
    // Counting in bytes spares this short loop C2's set-up.
    for (long left = length, at = from; left > 0; left -= Long.BYTES, multiplier += STEP) {
      sum += term(words[(int) at++], multiplier);
    }
    return Hashing.mix(hash, sum);
  }

  /** Mixes the current cell into a hash. */
  static long mix(ByteCells cell, int length, long seed, long hash) {
    long sum = length;
    for (int i = 0; i < Math.ceilDiv(length, Long.BYTES); i++) {
      sum +=
          term(
              cell.word((long) i * Long.BYTES) & Bits.lowestBytes(length - i * Long.BYTES),
              (seed | 1) + i * STEP);
    }
    return Hashing.mix(hash, sum);
  }

  /**
   * Mixes the strings of some rows into their hashes, but for those that are long or near the end
   * of their buffer. It lists the indices of those in {@code left}, and returns their number.
   */
  static int mixShort(
      MemorySegment offsetSegment,
      MemorySegment dataSegment,
      char[] rows,
      int count,
      long seed,
      long[] hashes,
      char[] left) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment data = Segments.local(dataSegment);
    long multiplier = seed | 1;
    int leftCount = 0;
    for (int i = 0; i < count; i++) {
      long bounds = offsets.get(JAVA_LONG_UNALIGNED, 4L * rows[i]);
      long start = (int) bounds;
      int length = (int) ((bounds >> Integer.SIZE) - start);
      if (length > MAX_SHORT || start > data.byteSize() - MAX_SHORT) {
        left[leftCount++] = (char) i;
        continue;
      }
      long sum =
          length
              + term(data.get(JAVA_LONG_UNALIGNED, start) & MASKS[4 * length], multiplier)
              + term(
                  data.get(JAVA_LONG_UNALIGNED, start + 8) & MASKS[4 * length + 1],
                  multiplier + STEP);
      if (length > 2 * Long.BYTES) {
        sum +=
            term(
                data.get(JAVA_LONG_UNALIGNED, start + 16) & MASKS[4 * length + 2],
                multiplier + STEP + STEP);
        if (length > 3 * Long.BYTES) {
          sum +=
              term(
                  data.get(JAVA_LONG_UNALIGNED, start + 24) & MASKS[4 * length + 3],
                  multiplier + STEP + STEP + STEP);
        }
      }
      hashes[i] = Hashing.mix(hashes[i], sum);
    }
    return leftCount;
  }
}
