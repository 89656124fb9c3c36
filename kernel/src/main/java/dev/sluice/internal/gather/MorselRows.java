package dev.sluice.internal.gather;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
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
  private final char[] rows = Scratch.ofThread().rows;

  private boolean decoded;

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
  }

  void moveTo(int morsel) {
    this.morsel = morsel;
    firstRow = morsel * Morsel.MAX_ROWS;
    rowCount = Math.min(Morsel.MAX_ROWS, picks.rowCount() - firstRow);
    target = picks.before(morsel);
    count = picks.before(morsel + 1) - target;
    int firstWord = morsel * Picks.MORSEL_WORDS;
    int words = Bits.words(rowCount);
    decoded = false;
    runs = countRuns(picks.words(), firstWord, words, count / LEAST_MEAN_RUN);
    decodeRuns();
  }

  /** The number of runs, or 0 if there are more than {@code most}. */
  private static int countRuns(long[] bitmap, int firstWord, int words, int most) {
    int starts = 0;
    long previous = 0;
    for (int w = 0; w < words && starts <= most; w++) {
      long word = bitmap[firstWord + w];
      starts += Long.bitCount(word & ~(word << 1 | previous >>> 63));
      previous = word;
    }
    return starts <= most ? starts : 0;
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

  /** Each picked row, counted from {@link #firstRow}. Only for when there are no {@link #runs}. */
  char[] rows() {
    if (!decoded) {
      RowList.decode(picks.words(), firstRow / Long.SIZE, Bits.words(rowCount), count, rows);
      decoded = true;
    }
    return rows;
  }

  /** The bitmap of all morsels. */
  long[] bitmap() {
    return picks.words();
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
