package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Region;
import dev.sluice.internal.Segments;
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
  static void copy(MemorySegment bitmap, Picks picks, MemorySegment target) {
    Region source = new Region(bitmap);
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
      long lastWord = target.byteSize() - Long.BYTES;
      target.set(
          JAVA_LONG_UNALIGNED,
          lastWord,
          target.get(JAVA_LONG_UNALIGNED, lastWord) & (-1L >>> -picks.count()));
    }
  }

  private static boolean hasZeros(Region source, long[] words, int from, int to) {
    long zeros = 0;
    for (int w = from; w < to; w++) {
      zeros |= words[w] & ~source.word((long) w * Long.BYTES);
    }
    return zeros != 0;
  }

  private static void clearZeros(
      Region source, long[] words, int from, int to, MemorySegment bitmap, int firstBit) {
    MemorySegment target = Segments.local(bitmap);
    long lastWord = target.byteSize() - Long.BYTES;
    long at = (long) (firstBit >>> 6) * Long.BYTES;
    int bit = firstBit % Long.SIZE;
    long pending = ~target.get(JAVA_LONG_UNALIGNED, at);
    for (int w = from; w < to; w++) {
      long zeros = pack(words[w] & ~source.word((long) w * Long.BYTES), words[w]);
      pending |= zeros << bit;
      target.set(JAVA_LONG_UNALIGNED, at, ~pending);
      int next = bit + Long.bitCount(words[w]);
      // All ones if the word is full, and then what spilled over starts the next.
      long full = at < lastWord ? -(next >>> 6) : 0;
      pending = (pending & ~full) | (zeros >>> 1 >>> ~bit & full);
      at += Long.BYTES & full;
      bit = next % Long.SIZE;
    }
    target.set(JAVA_LONG_UNALIGNED, at, ~pending);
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
}
