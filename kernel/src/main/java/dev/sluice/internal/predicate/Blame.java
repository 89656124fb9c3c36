package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Workers;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which step removed each row, and which rows only one step objects to. For that, a row stays under
 * test until a second step removes it. A row that fails counts as removed.
 */
public final class Blame {
  private static final int NONE = -1;

  private final int[] removedBy;
  private final long[] removed;
  private final long[] removedOnlyBy;
  private final long[] survivors;

  private Blame(int rows, int steps) {
    removedBy = new int[rows];
    Arrays.fill(removedBy, NONE);
    removed = new long[Bits.words(rows)];
    survivors = new long[Bits.words(rows)];
    removedOnlyBy = new long[steps];
  }

  /**
   * Looks at the rows before {@code endRow} that are in {@code start}, or all of those if it is
   * null.
   */
  public static Blame of(
      List<Selector.Stage> stages, Batch batch, long @Nullable [] start, int endRow) {
    Blame blame = new Blame(batch.rowCount(), stages.size());
    List<Computation.Evaluator> steps =
        stages.stream().map(stage -> stage.predicate().open(batch)).toList();
    Workers.CALLER.run(
        Window.count(endRow),
        () -> morsel -> blame.test(steps, morsel * Morsel.MAX_ROWS, endRow, start));
    return blame;
  }

  private void test(
      List<Computation.Evaluator> steps, int firstRow, int endRow, long @Nullable [] start) {
    Window window = new Window();
    window.moveTo(firstRow, endRow);
    int words = window.wordCount();
    long[] clean = new long[words];
    long[] once = new long[words];
    long[] live = new long[words];
    long[] nulls = new long[words];
    window.start(start, clean);
    for (int step = 0; step < steps.size(); step++) {
      Arrays.setAll(live, w -> clean[w] | once[w]);
      window.moveTo(firstRow, endRow);
      window.test(steps.get(step), live, nulls);
      for (int w = 0; w < words; w++) {
        long newlyRemoved = clean[w] & ~live[w];
        charge(step, Window.firstWord(window) + w, newlyRemoved);
        once[w] = (once[w] & live[w]) | newlyRemoved;
        clean[w] &= live[w];
      }
    }
    System.arraycopy(clean, 0, survivors, Window.firstWord(window), words);
    for (int row = Bits.nextSet(once, 0, window.rowCount());
        row < window.rowCount();
        row = Bits.nextSet(once, row + 1, window.rowCount())) {
      removedOnlyBy[removedBy[firstRow + row]]++;
    }
  }

  private void charge(int step, int w, long rows) {
    removed[w] |= rows;
    for (long rest = rows; rest != 0; rest &= rest - 1) {
      removedBy[w * Long.SIZE + Long.numberOfTrailingZeros(rest)] = step;
    }
  }

  /** For a step that cleared the output: it removed every row that got as far as itself. */
  public void chargeSurvivorsTo(int step) {
    long returned = removedOnlyBy[step] + Bits.count(survivors, survivors.length);
    // Without any other step, this one would still clear the output.
    Arrays.fill(removedOnlyBy, 0);
    removedOnlyBy[step] = returned;
    Arrays.setAll(removedBy, row -> Math.min(removedBy[row], step));
    for (int w = 0; w < survivors.length; w++) {
      charge(step, w, survivors[w]);
    }
  }

  public long[] removedRows() {
    return removed;
  }

  public int removedBy(int row) {
    return removedBy[row];
  }

  public long removedOnlyBy(int step) {
    return removedOnlyBy[step];
  }
}
