package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a bitmap. Validity is mostly ones, so it fills the output with ones and clears the few
 * zeros.
 */
final class BitGather {
  /**
   * With more zeros than this in a word, packing all its bits at once is cheaper than one at a
   * time.
   */
  private static final int MAX_LONE_ZEROS = 10;

  private BitGather() {}

  /**
   * The target is whole words, and its bits past the last row are left clear. Without a source, all
   * others are set.
   */
  static void copy(@Nullable MemorySegment source, Picks picks, MemorySegment target) {
    target.fill((byte) -1);
    Scratch scratch = Scratch.ofThread();
    long[] zeros = scratch.borrowBitmap();
    for (int morsel = 0; source != null && morsel < picks.morsels(); morsel++) {
      int from = morsel * Picks.MORSEL_WORDS;
      int words = Math.min(picks.words().length - from, Picks.MORSEL_WORDS);
      if (picks.before(morsel + 1) > picks.before(morsel) && !Bits.isAllOnes(source, from, words)) {
        Bits.copy(source, from, zeros, words);
        clearZeros(zeros, picks.words(), from, words, target, picks.before(morsel));
      }
    }
    scratch.giveBack(zeros);
    if (picks.count() % Long.SIZE != 0) {
      long lastWord = target.byteSize() - Long.BYTES;
      target.set(
          JAVA_LONG_UNALIGNED,
          lastWord,
          target.get(JAVA_LONG_UNALIGNED, lastWord) & (-1L >>> -picks.count()));
    }
  }

  private static void clearZeros(
      long[] source, long[] picked, int from, int words, MemorySegment bitmap, int firstBit) {
    MemorySegment target = Segments.local(bitmap);
    long lastWord = target.byteSize() - Long.BYTES;
    int bit = firstBit;
    int counted = from;
    for (int w = 0; w < words; w++) {
      long zeros = picked[from + w] & ~source[w];
      if (zeros != 0) {
        // Counted only now, as a sparse selection has few such words and NEON counts bits slowly.
        for (; counted < from + w; counted++) {
          bit += Long.bitCount(picked[counted]);
        }
        long packed = pack(zeros, picked[from + w]);
        long at = (long) (bit >>> 6) * Long.BYTES;
        long next = Math.min(at + Long.BYTES, lastWord);
        target.set(JAVA_LONG_UNALIGNED, at, target.get(JAVA_LONG_UNALIGNED, at) & ~(packed << bit));
        target.set(
            JAVA_LONG_UNALIGNED,
            next,
            target.get(JAVA_LONG_UNALIGNED, next) & ~(packed >>> 1 >>> ~bit));
      }
    }
  }

  /**
   * {@link Long#compress}, which is a long sequence of shifts on processors without such an
   * instruction.
   */
  private static long pack(long zeros, long picked) {
    if (picked == -1L || Long.bitCount(zeros) > MAX_LONE_ZEROS) {
      return picked == -1L ? zeros : Long.compress(zeros, picked);
    }
    long packed = 0;
    for (long rest = zeros; rest != 0; rest &= rest - 1) {
      packed |= 1L << Long.bitCount(picked & (Long.lowestOneBit(rest) - 1));
    }
    return packed;
  }
}
