package dev.sluice.internal;

import dev.sluice.Morsel;
import dev.sluice.internal.simd.RowListVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;

/** Turns a morsel's bitmap into the list of its set bits, over which loops are flat. */
public final class RowList {
  /**
   * From this many rows in a word, looking up each byte's rows beats a mispredicted loop over bits.
   */
  private static final int LEAST_ROWS_PER_WORD = 6;

  private static final char[] EVERY_ROW = new char[Morsel.MAX_ROWS];

  static {
    for (int row = 0; row < EVERY_ROW.length; row++) {
      EVERY_ROW[row] = (char) row;
    }
  }

  private RowList() {}

  /**
   * Lists the {@code count} set bits of some words, counted from the first word.
   *
   * @param rows has room for eight more than that
   */
  public static void decode(long[] bitmap, int firstWord, int words, int count, char[] rows) {
    if (Simd.suits(words * Long.SIZE) && count >= words * LEAST_ROWS_PER_WORD) {
      RowListVectors.decode(bitmap, firstWord, words, rows);
      return;
    }
    if (count >= words * LEAST_ROWS_PER_WORD || 4 * count < words) {
      decodeEach(bitmap, firstWord, words, rows);
    } else {
      decodeInFours(bitmap, firstWord, words, rows);
    }
  }

  private static void decodeEach(long[] bitmap, int firstWord, int words, char[] rows) {
    int decoded = 0;
    for (int w = 0; w < words; w++) {
      if (bitmap[firstWord + w] == -1L) {
        System.arraycopy(EVERY_ROW, w * Long.SIZE, rows, decoded, Long.SIZE);
        decoded += Long.SIZE;
        continue;
      }
      for (long rest = bitmap[firstWord + w]; rest != 0; rest &= rest - 1) {
        rows[decoded++] = (char) (w * Long.SIZE + Long.numberOfTrailingZeros(rest));
      }
    }
  }

  /**
   * Few words have more than four bits, so few branches go astray. The next overwrites the rest.
   */
  private static void decodeInFours(long[] bitmap, int firstWord, int words, char[] rows) {
    int decoded = 0;
    for (int w = 0; w < words; w++) {
      long rest = bitmap[firstWord + w];
      int base = w * Long.SIZE;
      int at = decoded;
      decoded += Long.bitCount(rest);
      do {
        rows[at] = (char) (base + Long.numberOfTrailingZeros(rest));
        rest &= rest - 1;
        rows[at + 1] = (char) (base + Long.numberOfTrailingZeros(rest));
        rest &= rest - 1;
        rows[at + 2] = (char) (base + Long.numberOfTrailingZeros(rest));
        rest &= rest - 1;
        rows[at + 3] = (char) (base + Long.numberOfTrailingZeros(rest));
        rest &= rest - 1;
        at += 4;
      } while (rest != 0);
    }
  }

  /**
   * Lists the set bits of some words in the thread's {@code rows} for a cheap test, and returns
   * their number. Where they are sparse, it {@linkplain Prefetch prefetches} their values of {@code
   * width} bytes each. Where they are dense, it lists every row that has a value.
   */
  public static int toTest(
      MemorySegment values, int width, long[] bitmap, int fromWord, int toWord) {
    char[] rows = Scratch.ofThread().rows;
    int count = Bits.count(bitmap, fromWord, toWord);
    int all = (int) (values.byteSize() / width);
    if (2 * count > all) {
      every(all, rows);
      return all;
    }
    decode(bitmap, fromWord, toWord - fromWord, count, rows);
    if (Prefetch.pays(count, values.byteSize())) {
      Prefetch.rows(values, width, rows, count);
    }
    return count;
  }

  /** Lists the rows from 0 to {@code count - 1}. */
  public static void every(int count, char[] rows) {
    System.arraycopy(EVERY_ROW, 0, rows, 0, count);
  }
}
