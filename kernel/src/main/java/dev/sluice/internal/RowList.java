package dev.sluice.internal;

import dev.sluice.internal.simd.RowListVectors;
import dev.sluice.internal.simd.Simd;

/** Turns a morsel's bitmap into the list of its set bits, over which loops are flat. */
public final class RowList {
  /**
   * From this many rows in a word, looking up each byte's rows beats a mispredicted loop over bits.
   */
  private static final int LEAST_ROWS_PER_WORD = 6;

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
    int decoded = 0;
    for (int w = 0; w < words; w++) {
      for (long rest = bitmap[firstWord + w]; rest != 0; rest &= rest - 1) {
        rows[decoded++] = (char) (w * Long.SIZE + Long.numberOfTrailingZeros(rest));
      }
    }
  }
}
