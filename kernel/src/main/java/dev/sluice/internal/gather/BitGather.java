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
   * With more zeros than one in this many words, packing each word is cheaper than seeking them.
   */
  private static final int WORDS_PER_LONE_ZERO = 2;

  /** Without PEXT, {@link Long#compress} is a long sequence of shifts. */
  private static final boolean HAS_PEXT = System.getProperty("os.arch").matches("amd64|x86_64");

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
      int words = Math.min(Bits.words(picks.rowCount()) - from, Picks.MORSEL_WORDS);
      if (picks.before(morsel + 1) > picks.before(morsel) && !Bits.isAllOnes(source, from, words)) {
        Bits.copy(source, from, zeros, words);
        if (findZeros(zeros, picks.words(), from, words) > words / WORDS_PER_LONE_ZERO) {
          packZeros(zeros, picks.words(), from, words, target, picks.before(morsel));
        } else {
          clearZeros(zeros, picks.words(), from, words, target, picks.before(morsel));
        }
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

  /** Replaces some words with their picked zeros, and returns the number of those. */
  private static int findZeros(long[] source, long[] picked, int from, int words) {
    for (int w = 0; w < words; w++) {
      source[w] = picked[from + w] & ~source[w];
    }
    return Bits.count(source, words);
  }

  private static void clearZeros(
      long[] zeros, long[] picked, int from, int words, MemorySegment bitmap, int firstBit) {
    MemorySegment target = Segments.local(bitmap);
    int before = firstBit;
    int counted = from;
    for (int w = 0; w < words; w++) {
      for (long rest = zeros[w]; rest != 0; rest &= rest - 1) {
        // Counted only now, as few words have a zero and NEON counts bits slowly.
        for (; counted < from + w; counted++) {
          before += Long.bitCount(picked[counted]);
        }
        int bit = before + Long.bitCount(picked[from + w] & (Long.lowestOneBit(rest) - 1));
        long at = (long) (bit >>> 6) * Long.BYTES;
        target.set(JAVA_LONG_UNALIGNED, at, target.get(JAVA_LONG_UNALIGNED, at) & ~(1L << bit));
      }
    }
  }

  private static void packZeros(
      long[] zeros, long[] picked, int from, int words, MemorySegment bitmap, int firstBit) {
    for (int w = 0; w < words; w++) {
      zeros[w] =
          HAS_PEXT
              ? Long.compress(zeros[w], picked[from + w])
              : ByteTable.compress(zeros[w], picked[from + w]);
    }
    MemorySegment target = Segments.local(bitmap);
    long lastWord = target.byteSize() - Long.BYTES;
    long bit = firstBit;
    long current = ~target.get(JAVA_LONG_UNALIGNED, (bit >>> 6) * Long.BYTES);
    for (int w = 0; w < words; w++) {
      long next = bit + Long.bitCount(picked[from + w]);
      current |= zeros[w] << bit;
      if (bit >>> 3 > (lastWord | 7)) {
        return;
      }
      target.set(JAVA_LONG_UNALIGNED, (bit >>> 6) * Long.BYTES, ~current);
      // All ones while the word is not full. If it is, what did not fit starts the next.
      long stays = (next >>> 6) - (bit >>> 6) - 1;
      current = (current & stays) | (zeros[w] >>> 1 >>> ~bit);
      bit = next;
    }
    if (bit >>> 3 <= (lastWord | 7)) {
      target.set(JAVA_LONG_UNALIGNED, (bit >>> 6) * Long.BYTES, ~current);
    }
  }

  /** Compresses bits a byte at a time. It is built on first use. */
  private static final class ByteTable {
    /** The packed bits, at a mask above a part of that mask. */
    private static final byte[] PACKED = new byte[1 << 16];

    static {
      for (int mask = 1; mask < 256; mask++) {
        int lowest = Integer.lowestOneBit(mask);
        for (int bits = mask; bits != 0; bits = (bits - 1) & mask) {
          int higher = PACKED[(mask ^ lowest) << 8 | (bits & ~lowest)];
          PACKED[mask << 8 | bits] = (byte) (higher << 1 | Integer.signum(bits & lowest));
        }
      }
    }

    /** As {@link Long#compress}, for bits that are all in the mask. */
    static long compress(long bits, long mask) {
      long counts = mask - (mask >>> 1 & 0x5555555555555555L);
      counts = (counts & 0x3333333333333333L) + (counts >>> 2 & 0x3333333333333333L);
      // In each byte, the number of the mask's bits below that byte.
      long below = ((counts + (counts >>> 4)) & 0x0F0F0F0F0F0F0F0FL) * 0x0101010101010100L;
      long even = (mask & 0x00FF00FF00FF00FFL) << 8 | (bits & 0x00FF00FF00FF00FFL);
      long odd = (mask & 0xFF00FF00FF00FF00L) | (bits >>> 8 & 0x00FF00FF00FF00FFL);
      return packed(even)
          | packed(odd) << (below >>> 8)
          | packed(even >>> 16) << (below >>> 16)
          | packed(odd >>> 16) << (below >>> 24)
          | packed(even >>> 32) << (below >>> 32)
          | packed(odd >>> 32) << (below >>> 40)
          | packed(even >>> 48) << (below >>> 48)
          | packed(odd >>> 48) << (below >>> 56);
    }

    private static long packed(long pair) {
      return PACKED[(int) pair & 0xFFFF] & 0xFFL;
    }
  }
}
