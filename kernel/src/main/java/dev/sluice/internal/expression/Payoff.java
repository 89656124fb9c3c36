package dev.sluice.internal.expression;

/**
 * Decides by the clock whether to remember results or to compute every row. That depends on how
 * often values repeat and on what the JIT has compiled, so neither choice is final.
 */
final class Payoff {
  /** A table is made only after this many rows, so that a small input does not pay for one. */
  private static final int FIRST_REST = 2048;

  private static final int LONGEST_REST = 1 << 22;

  /** Remembering may lose the time of computing this many rows before it must rest. */
  private static final int CREDIT_ROWS = 16_384;

  /** Computing is timed anew once remembering has run this many times as long as that takes. */
  private static final int RETIMING_SHARE = 32;

  private int rowsToRest = FIRST_REST;
  private int nextRest = CREDIT_ROWS;
  private double nanosPerRow = Double.POSITIVE_INFINITY;

  /** What remembering has lost, in rows that could have been computed meanwhile. */
  private double lostRows;

  private long nanosRemembering;

  boolean favoursMemo() {
    return rowsToRest <= 0;
  }

  void noteComputed(long nanos, int rows) {
    // Noise only adds time, so the estimate falls at once and rises slowly.
    nanosPerRow = Math.min((nanos + 1.0) / Math.max(1, rows), 1.1 * nanosPerRow);
    rowsToRest = Math.max(0, rowsToRest - rows);
    nanosRemembering = 0;
  }

  void noteRemembered(long nanos, int rows) {
    // One block may be slow for reasons of its own, such as a pause.
    lostRows = Math.max(0, lostRows + Math.min(nanos / nanosPerRow, 4.0 * rows) - rows);
    nanosRemembering += nanos;
    if (lostRows > CREDIT_ROWS) {
      rest();
    } else if (nanosRemembering > RETIMING_SHARE * nanosPerRow * rows) {
      rowsToRest = 1;
    }
  }

  void rest() {
    nextRest = Math.min(4 * nextRest, LONGEST_REST);
    rowsToRest = nextRest;
    lostRows = 0;
  }
}
