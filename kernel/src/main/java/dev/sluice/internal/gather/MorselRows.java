package dev.sluice.internal.gather;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import java.lang.foreign.MemorySegment;

/**
 * The picked rows of one morsel, decoded once for all columns: as single rows, or as runs if those
 * are long.
 */
final class MorselRows {
  /** Below this mean length, starting a block copy for each run costs more than it saves. */
  private static final int LEAST_MEAN_RUN = 32;

  /**
   * Each picked row or, in pairs, the start and the end of each run; all counted from {@link
   * #firstRow}.
   */
  final char[] rows;

  int morsel;
  int firstRow;
  int rowCount;

  /** The number of rows picked, and the index in the output of the first. */
  int count;

  int target;

  /** The number of runs in {@link #rows}, or 0 if it holds single rows. */
  int runs;

  private final Picks picks;

  MorselRows(Picks picks) {
    this.picks = picks;
    rows = new char[Math.min(picks.count(), Morsel.MAX_ROWS) + 2];
  }

  void moveTo(int morsel) {
    this.morsel = morsel;
    firstRow = morsel * Morsel.MAX_ROWS;
    rowCount = Math.min(Morsel.MAX_ROWS, picks.rowCount() - firstRow);
    target = picks.before(morsel);
    count = picks.before(morsel + 1) - target;
    int firstWord = morsel * Picks.MORSEL_WORDS;
    int words = Bits.words(rowCount);
    runs = countRuns(picks.words(), firstWord, words);
    if (runs * LEAST_MEAN_RUN <= count) {
      decodeRuns();
    } else {
      runs = 0;
      decodeRows(picks.words(), firstWord, words);
    }
  }

  private static int countRuns(long[] bitmap, int firstWord, int words) {
    int starts = 0;
    long previous = 0;
    for (int w = 0; w < words; w++) {
      long word = bitmap[firstWord + w];
      starts += Long.bitCount(word & ~(word << 1 | previous >>> 63));
      previous = word;
    }
    return starts;
  }

  private void decodeRuns() {
    int end = firstRow;
    for (int run = 0; run < runs; run++) {
      int start = Bits.nextSet(picks.words(), end, firstRow + rowCount);
      end = Bits.nextClear(picks.words(), start, firstRow + rowCount);
      rows[2 * run] = (char) (start - firstRow);
      rows[2 * run + 1] = (char) (end - firstRow);
    }
  }

  private void decodeRows(long[] bitmap, int firstWord, int words) {
    int decoded = 0;
    for (int w = 0; w < words; w++) {
      for (long rest = bitmap[firstWord + w]; rest != 0; rest &= rest - 1) {
        rows[decoded++] = (char) (w * Long.SIZE + Long.numberOfTrailingZeros(rest));
      }
    }
  }

  int runStart(int run) {
    return rows[2 * run];
  }

  int runEnd(int run) {
    return rows[2 * run + 1];
  }

  /**
   * This morsel's part of an input buffer of {@code width} bytes per row, and {@code extra} rows
   * more.
   */
  MemorySegment source(MemorySegment buffer, int width, int extra) {
    return buffer.asSlice((long) firstRow * width, (long) (rowCount + extra) * width);
  }

  /** This morsel's part of an output buffer, which no other thread writes to. */
  MemorySegment target(MemorySegment buffer, int width) {
    return buffer.asSlice((long) target * width, (long) count * width);
  }
}
