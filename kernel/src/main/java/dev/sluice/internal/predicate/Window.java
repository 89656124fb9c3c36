package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The morsel that one thread is at, with the rows that failed in it. */
final class Window implements Morsel {
  static final int MAX_WORDS = MAX_ROWS / Long.SIZE;

  private int firstRow;
  private int rowCount;
  private long @Nullable [] failed;
  private int firstFailure;
  private String reason = "";

  /** The number of morsels in this many rows. */
  static int count(int rows) {
    return Math.ceilDiv(rows, MAX_ROWS);
  }

  /** A bitmap for any morsel of this many rows. */
  static long[] newWords(int rows) {
    return new long[Math.min(MAX_WORDS, Bits.words(rows))];
  }

  /** Moves to the morsel that starts at a row, and ends at {@code endRow} at the latest. */
  void moveTo(int firstRow, int endRow) {
    this.firstRow = firstRow;
    this.rowCount = Math.min(MAX_ROWS, endRow - firstRow);
    this.failed = null;
    this.firstFailure = Integer.MAX_VALUE;
  }

  /** Makes this morsel's rows live: those of a batch's selection, or all. */
  void start(long @Nullable [] selection, long[] live) {
    int words = wordCount();
    if (selection == null) {
      Arrays.fill(live, 0, words, -1L);
    } else {
      System.arraycopy(selection, firstWord(this), live, 0, words);
    }
    live[words - 1] &= -1L >>> -rowCount;
  }

  static int firstWord(Morsel morsel) {
    return morsel.firstRow() / Long.SIZE;
  }

  /** Runs a test on the live rows. Rows that fail are left neither live nor NULL. */
  void test(Computation.Evaluator evaluator, long[] live, long[] nulls) {
    Arrays.fill(nulls, 0, wordCount(), 0);
    evaluator.test(this, live, nulls);
    for (int w = 0; failed != null && w < wordCount(); w++) {
      live[w] &= ~failed[w];
      nulls[w] &= ~failed[w];
    }
  }

  @Override
  public void fail(int row, Supplier<String> why) {
    if (failed == null) {
      failed = new long[wordCount()];
    }
    Bits.set(failed, Objects.checkIndex(row, rowCount));
    if (row < firstFailure) {
      firstFailure = row;
      reason = why.get();
    }
  }

  boolean hasFailed() {
    return failed != null;
  }

  /** The first row that failed, counted from the start of the morsel, or the greatest int. */
  int firstFailure() {
    return firstFailure;
  }

  String reason() {
    return reason;
  }

  @Override
  public int firstRow() {
    return firstRow;
  }

  @Override
  public int rowCount() {
    return rowCount;
  }

  @Override
  public int wordCount() {
    return Bits.words(rowCount);
  }
}
