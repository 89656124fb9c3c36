package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import java.lang.foreign.MemorySegment;

/**
 * Gathers a bitmap. Validity is mostly ones, so it fills the output with ones and clears the few
 * zeros.
 */
final class BitGather {
  /**
   * With more zeros than this in a word, packing all its bits at once is cheaper than one at a
   * time.
   */
  private static final int MAX_LONE_ZEROS = 8;

  private BitGather() {}

  /** The target is whole words, and its bits past the last row are left clear. */
  static void copy(MemorySegment source, Picks picks, MemorySegment target) {
    target.fill((byte) -1);
    long[] words = picks.words();
    for (int morsel = 0; morsel < picks.morsels(); morsel++) {
      int from = morsel * Picks.MORSEL_WORDS;
      int to = Math.min(words.length, from + Picks.MORSEL_WORDS);
      if (picks.before(morsel + 1) > picks.before(morsel) && hasZeros(source, words, from, to)) {
        clearZeros(source, words, from, to, target, picks.before(morsel));
      }
    }
    if (picks.count() % Long.SIZE != 0) {
      clear(target, picks.count(), -1L >>> picks.count());
    }
  }

  private static boolean hasZeros(MemorySegment source, long[] words, int from, int to) {
    long zeros = words[to - 1] & ~Bits.word(source, to - 1);
    for (int w = from; w < to - 1; w++) {
      zeros |= words[w] & ~source.get(JAVA_LONG_UNALIGNED, (long) w * Long.BYTES);
    }
    return zeros != 0;
  }

  private static void clearZeros(
      MemorySegment source, long[] words, int from, int to, MemorySegment target, int firstBit) {
    int bit = firstBit;
    for (int w = from; w < to; w++) {
      long zeros = words[w] & ~Bits.word(source, w);
      if (zeros != 0) {
        clear(target, bit, pack(zeros, words[w]));
      }
      bit += Long.bitCount(words[w]);
    }
  }

  /**
   * {@link Long#compress}, which is a long sequence of shifts on processors without such an
   * instruction.
   */
  private static long pack(long zeros, long picked) {
    if (Long.bitCount(zeros) > MAX_LONE_ZEROS) {
      return Long.compress(zeros, picked);
    }
    long packed = 0;
    for (long rest = zeros; rest != 0; rest &= rest - 1) {
      packed |= 1L << Long.bitCount(picked & (Long.lowestOneBit(rest) - 1));
    }
    return packed;
  }

  private static void clear(MemorySegment target, int firstBit, long bits) {
    long offset = (long) (firstBit >>> 6) * Long.BYTES;
    target.set(
        JAVA_LONG_UNALIGNED, offset, target.get(JAVA_LONG_UNALIGNED, offset) & ~(bits << firstBit));
    long spilled = bits >>> 1 >>> ~firstBit;
    if (offset + Long.BYTES < target.byteSize()) {
      target.set(
          JAVA_LONG_UNALIGNED,
          offset + Long.BYTES,
          target.get(JAVA_LONG_UNALIGNED, offset + Long.BYTES) & ~spilled);
    }
  }
}
