package dev.sluice.internal.gather;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import org.jspecify.annotations.Nullable;

/** The rows to gather from a vector, as a bitmap, with the number picked before each morsel. */
final class Picks {
  static final int MORSEL_WORDS = Morsel.MAX_ROWS / Long.SIZE;

  private final long[] words;
  private final int rowCount;
  private final int[] before;
  private int @Nullable [] ranks;

  Picks(long[] words, int rowCount) {
    this.words = words;
    this.rowCount = rowCount;
    before = new int[Math.ceilDiv(rowCount, Morsel.MAX_ROWS) + 1];
    for (int morsel = 0; morsel < morsels(); morsel++) {
      before[morsel + 1] =
          before[morsel]
              + Bits.count(
                  words,
                  morsel * MORSEL_WORDS,
                  Math.min(words.length, (morsel + 1) * MORSEL_WORDS));
    }
  }

  long[] words() {
    return words;
  }

  int rowCount() {
    return rowCount;
  }

  int count() {
    return before[morsels()];
  }

  int morsels() {
    return before.length - 1;
  }

  /** The number of rows picked before a morsel, which is where its rows go. */
  int before(int morsel) {
    return before[morsel];
  }

  /** The first picked row at or after {@code row}, or {@link #rowCount()}. */
  int next(int row) {
    return Bits.nextSet(words, row, rowCount);
  }

  /** The first row at or after {@code row} that is not picked, or {@link #rowCount()}. */
  int nextGap(int row) {
    return Bits.nextClear(words, row, rowCount);
  }

  boolean isOneRun() {
    int first = next(0);
    return nextGap(first) - first == count();
  }

  /** After this, any thread may call {@link #rank}. */
  int[] prepareRanks() {
    if (ranks == null) {
      ranks = new int[words.length + 1];
      for (int w = 0; w < words.length; w++) {
        ranks[w + 1] = ranks[w] + Long.bitCount(words[w]);
      }
    }
    return ranks;
  }

  /** The number of rows picked before a row, which may be {@link #rowCount()}. */
  int rank(int row) {
    return prepareRanks()[row >>> 6]
        + (row % Long.SIZE == 0 ? 0 : Long.bitCount(words[row >>> 6] << -row));
  }
}
