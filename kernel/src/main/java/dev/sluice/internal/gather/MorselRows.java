package dev.sluice.internal.gather;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import java.lang.foreign.MemorySegment;

/**
 * The picked rows of one morsel, decoded at most once for all columns: as single rows, or as runs.
 */
final class MorselRows {
  /** From this mean length, calling the system's block copy for each run pays. */
  private static final int LONG_RUN = 32;

  int morsel;
  int firstRow;
  int rowCount;

  /** The number of rows picked, and the index in the output of the first. */
  int count;

  int target;

  private final long[] bitmap;
  private final int allRows;
  private final Scratch scratch = Scratch.ofThread();
  private boolean rowsDecoded;
  private boolean edgesDecoded;
  private int runs;

  MorselRows(long[] bitmap, int allRows) {
    this.bitmap = bitmap;
    this.allRows = allRows;
  }

  void moveTo(int morsel, Picks picks) {
    moveTo(morsel, picks.before(morsel), picks.before(morsel + 1) - picks.before(morsel));
  }

  void moveTo(int morsel, int target, int count) {
    this.morsel = morsel;
    firstRow = morsel * Morsel.MAX_ROWS;
    rowCount = Math.min(Morsel.MAX_ROWS, allRows - firstRow);
    this.target = target;
    this.count = count;
    rowsDecoded = false;
    edgesDecoded = false;
    runs = countRuns(bitmap, firstWord(), Bits.words(rowCount), count / LONG_RUN);
  }

  /** Stops counting once there are more than {@code most}. */
  private static int countRuns(long[] bitmap, int firstWord, int words, int most) {
    int starts = 0;
    long previous = 0;
    for (int w = 0; w < words && starts <= most; w++) {
      long word = bitmap[firstWord + w];
      starts += Long.bitCount(word & ~(word << 1 | previous >>> 63));
      previous = word;
    }
    return starts;
  }

  /** Whether to copy run by run, and not row by row. */
  boolean hasLongRuns() {
    return runs * LONG_RUN <= count;
  }

  int runs() {
    return runs;
  }

  /** The start and the end of each run, in pairs, counted from {@link #firstRow}. */
  char[] edges() {
    if (!edgesDecoded) {
      long[] changes = scratch.borrowBitmap();
      int words = Bits.words(rowCount);
      long previous = 0;
      for (int w = 0; w < words; w++) {
        long word = bitmap[firstWord() + w];
        changes[w] = word ^ (word << 1 | previous >>> 63);
        previous = word;
      }
      RowList.decode(changes, 0, words, 2 * runs, scratch.edges);
      if (previous < 0) {
        scratch.edges[2 * runs - 1] = (char) rowCount;
      }
      scratch.giveBack(changes);
      edgesDecoded = true;
    }
    return scratch.edges;
  }

  /** Each picked row, counted from {@link #firstRow}. */
  char[] rows() {
    if (!rowsDecoded) {
      RowList.decode(bitmap, firstWord(), Bits.words(rowCount), count, scratch.picked);
      rowsDecoded = true;
    }
    return scratch.picked;
  }

  int firstWord() {
    return firstRow / Long.SIZE;
  }

  /** The bitmap of all morsels. */
  long[] bitmap() {
    return bitmap;
  }

  /**
   * This morsel's part of an input buffer of {@code width} bytes per row, and {@code extra} rows
   * more.
   */
  MemorySegment source(MemorySegment buffer, int width, int extra) {
    return buffer.asSlice((long) firstRow * width, (long) (rowCount + extra) * width);
  }

  boolean fits(MemorySegment buffer, int width) {
    return ((long) target + count) * width <= buffer.byteSize();
  }

  /** This morsel's part of an output buffer, which no other thread writes to. */
  MemorySegment target(MemorySegment buffer, int width) {
    return buffer.asSlice((long) target * width, (long) count * width);
  }
}
