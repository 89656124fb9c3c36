package dev.sluice;

import dev.sluice.internal.predicate.Blame;

/** Why each row of a batch was kept or removed. See {@link BoundFilter#explain}. */
public final class Explanation {
  private final Selection kept;
  private final Blame blame;

  Explanation(Selection kept, Blame blame) {
    this.kept = kept;
    this.blame = blame;
  }

  /** The rows that passed every step, with the waterfall. */
  public Selection kept() {
    return kept;
  }

  /**
   * The rows that a step removed. With the kept ones, they are the rows that the waterfall counts.
   */
  public Selection rejected() {
    return kept.withRows(blame.removedRows());
  }

  /** The index of the step that removed a row, or -1 if it was kept or not counted. */
  public int removedBy(int row) {
    return blame.removedBy(row);
  }

  /**
   * How many removed rows would pass if this step alone were dropped. A row that would then raise
   * an error does not count.
   */
  public long returnedWithout(int step) {
    return blame.removedOnlyBy(step);
  }
}
