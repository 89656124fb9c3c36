package dev.sluice.internal.column;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;

/** Finds single cells behind dictionaries and runs. */
public final class Cells {
  private Cells() {}

  /** The vector that holds the values themselves. */
  public static Values plain(Values values) {
    return values instanceof Values.Indirect indirect ? plain(indirect.values()) : values;
  }

  /** The index in {@link #plain} of a row's value, or -1 if it is NULL. */
  public static int locate(Values values, int row) {
    return switch (values) {
      case Values.Masked masked -> Bits.get(masked.validity(), row) ? row : -1;
      case Values.Indirect indirect -> {
        int index = indirect.indexOf(row);
        yield index < 0 ? -1 : locate(indirect.values(), index);
      }
      case Values.Unions union ->
          !union.hasMember(row)
                  || locate(union.members().get(union.member(row)), union.indexOf(row)) < 0
              ? -1
              : row;
      case Values.Nulls _ -> -1;
    };
  }

  /**
   * Clears the NULL rows in some words, which stand for the rows from word {@code firstWord} on.
   */
  public static void keepPresent(Values values, int firstWord, long[] live, int words) {
    if (values instanceof Values.Masked masked) {
      long[] validity = Scratch.ofThread().borrowBitmap();
      Bits.copy(masked.validity(), firstWord, validity, words);
      for (int w = 0; w < words; w++) {
        live[w] &= validity[w];
      }
      Scratch.ofThread().giveBack(validity);
      return;
    }
    for (int w = 0; w < words; w++) {
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        live[w] ^= locate(values, (firstWord + w) * Long.SIZE + bit) < 0 ? 1L << bit : 0;
      }
    }
  }
}
