package dev.sluice.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Bitmaps in Arrow's bit order: on the heap as 64-bit words, and in Arrow buffers as bytes. */
public final class Bits {
  private Bits() {}

  /** The number of words that hold this many bits. */
  public static int words(long bits) {
    return (int) ((bits + 63) >>> 6);
  }

  /** The number of bytes that hold this many bits. */
  public static long bytes(long bits) {
    return (bits + 7) >>> 3;
  }

  /** A word with its lowest {@code count} bits set, from 0 to 64. */
  public static long lowest(int count) {
    return count >= Long.SIZE ? -1L : (1L << count) - 1;
  }

  /** A word with its lowest {@code count} bytes set, or all of them, found without a branch. */
  public static long lowestBytes(int count) {
    int halfShift = Math.min(count, Long.BYTES) * (Byte.SIZE / 2);
    return ~(-1L << halfShift << halfShift);
  }

  /** A byte, eight times. */
  public static long repeated(byte value) {
    return Byte.toUnsignedLong(value) * 0x0101010101010101L;
  }

  /** The high bit of each byte that is zero, and at times of a byte above that is 1. */
  public static long zeroBytes(long word) {
    return (word - repeated((byte) 1)) & ~word & repeated(Byte.MIN_VALUE);
  }

  public static void or(long[] target, long[] other, int wordCount) {
    for (int w = 0; w < wordCount; w++) {
      target[w] |= other[w];
    }
  }

  public static int count(long[] words, int wordCount) {
    return count(words, 0, wordCount);
  }

  public static int count(long[] words, int fromWord, int toWord) {
    int count = 0;
    for (int w = fromWord; w < toWord; w++) {
      count += Long.bitCount(words[w]);
    }
    return count;
  }

  public static boolean get(long[] words, int bit) {
    return (words[bit >>> 6] >>> bit & 1) != 0;
  }

  public static boolean get(MemorySegment bitmap, int bit) {
    return (bitmap.get(JAVA_BYTE, bit >> 3) >>> (bit & 7) & 1) != 0;
  }

  public static void set(long[] words, int bit) {
    words[bit >>> 6] |= 1L << bit;
  }

  public static void clear(long[] words, int bit) {
    words[bit >>> 6] &= ~(1L << bit);
  }

  /** Sets the bits from {@code from} up to, but not including, {@code to}. */
  public static void setRange(long[] words, int from, int to) {
    if (from >= to) {
      return;
    }
    int first = from >>> 6;
    int last = (to - 1) >>> 6;
    long head = -1L << from;
    long tail = -1L >>> -to;
    if (first == last) {
      words[first] |= head & tail;
      return;
    }
    words[first] |= head;
    Arrays.fill(words, first + 1, last, -1L);
    words[last] |= tail;
  }

  /**
   * Turns pairs of set bits into the ranges that they start and end. The last may run to the end.
   */
  public static void fillBetween(long[] words, int bitCount) {
    long inside = 0;
    for (int w = 0; w < words.length; w++) {
      long word = words[w];
      for (int shift = 1; shift < Long.SIZE; shift *= 2) {
        word ^= word << shift;
      }
      words[w] = (word ^ inside) & lowest(bitCount - w * Long.SIZE);
      inside ^= word >> 63;
    }
  }

  /** The first set bit at or after {@code from}, or {@code end} if there is none before that. */
  public static int nextSet(long[] words, int from, int end) {
    return next(words, from, end, 0);
  }

  /** The first clear bit at or after {@code from}, or {@code end} if there is none before that. */
  public static int nextClear(long[] words, int from, int end) {
    return next(words, from, end, -1L);
  }

  private static int next(long[] words, int from, int end, long flip) {
    if (from >= end) {
      return end;
    }
    int w = from >>> 6;
    int last = (end - 1) >>> 6;
    long word = (words[w] ^ flip) & (-1L << from);
    while (word == 0 && w < last) {
      word = words[++w] ^ flip;
    }
    return (int) Math.min(end, (long) w * Long.SIZE + Long.numberOfTrailingZeros(word));
  }

  /** Whether some words of an Arrow bitmap are whole and have every bit set. */
  public static boolean isAllOnes(MemorySegment segment, int firstWord, int words) {
    if ((long) (firstWord + words) * Long.BYTES > segment.byteSize()) {
      return false;
    }
    MemorySegment bitmap = Segments.local(segment);
    long all = -1L;
    for (int w = firstWord; w < firstWord + words; w++) {
      all &= bitmap.get(JAVA_LONG_UNALIGNED, (long) w * Long.BYTES);
    }
    return all == -1L;
  }

  /** Copies one or more words of an Arrow bitmap, whose last word may be cut short. */
  public static void copy(MemorySegment bitmap, int firstWord, long[] target, int words) {
    MemorySegment.copy(
        bitmap, JAVA_LONG_UNALIGNED, (long) firstWord * Long.BYTES, target, 0, words - 1);
    target[words - 1] = word(bitmap, firstWord + words - 1);
  }

  /** Word {@code w} of an Arrow bitmap, whose last word may be cut short. */
  public static long word(MemorySegment bitmap, int w) {
    return Segments.paddedLong(bitmap, (long) w * Long.BYTES);
  }
}
