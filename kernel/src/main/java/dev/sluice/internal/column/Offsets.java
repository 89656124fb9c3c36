package dev.sluice.internal.column;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;

/** A buffer of 32-bit or 64-bit offsets. */
public record Offsets(MemorySegment segment, int width) {
  public long get(long index) {
    return width == Integer.BYTES
        ? segment.get(JAVA_INT_UNALIGNED, index * Integer.BYTES)
        : segment.get(JAVA_LONG_UNALIGNED, index * Long.BYTES);
  }

  /** The offsets from an index on. */
  public Offsets from(long index) {
    return new Offsets(segment.asSlice(index * width), width);
  }

  /** Copies the low 32 bits of some offsets. */
  public void copyLowHalves(long first, int[] target, int count) {
    if (width == Integer.BYTES) {
      MemorySegment.copy(segment, JAVA_INT_UNALIGNED, 4 * first, target, 0, count);
      return;
    }
    MemorySegment wide = Segments.local(segment);
    for (int i = 0; i < count; i++) {
      target[i] = wide.get(JAVA_INT_UNALIGNED, 8 * first + 8L * i);
    }
  }

  /**
   * How many of some ascending rows have an offset up to a limit. A loop over those can read whole
   * words, and need not mind the end of the buffer.
   */
  public int countUpTo(long limit, char[] rows, int count) {
    int roomy = count;
    while (roomy > 0 && get(rows[roomy - 1]) > limit) {
      roomy--;
    }
    return roomy;
  }

  /** How many of some whole words of rows end at or before an offset. */
  public int wordsUpTo(long limit, int words) {
    int roomy = words;
    while (roomy > 0 && get((long) roomy * Long.SIZE) > limit) {
      roomy--;
    }
    return roomy;
  }

  /** Throws if a difference of offsets, or the OR of several, is negative. */
  public static void checkAscending(long differences) {
    if (differences < 0) {
      throw new IndexOutOfBoundsException("an offset is less than the one before it");
    }
  }
}
