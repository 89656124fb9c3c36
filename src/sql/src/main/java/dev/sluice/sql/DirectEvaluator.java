package dev.sluice.sql;

import dev.sluice.Computation.Evaluator;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.util.Arrays;
import java.util.List;

/** Runs a direct test, or its opposite, and leaves to the general way the rows that don't suit. */
record DirectEvaluator(DirectTest direct, boolean negated, List<Values> columns, Evaluator general)
    implements Evaluator {
  /** Every row is tested while one in this many is live. */
  private static final int DENSE_SHARE = 12;

  /** Just the general evaluator, unless the batch's columns are plain enough. */
  static Evaluator over(DirectTest direct, boolean negated, Batch batch, Evaluator general) {
    List<Values> columns =
        direct.inputs().stream().map(input -> batch.column(input.column())).toList();
    return direct.suits(columns) ? new DirectEvaluator(direct, negated, columns, general) : general;
  }

  @Override
  public void test(Morsel morsel, long[] live, long[] nulls) {
    int words = morsel.rowCount() / Long.SIZE;
    if (words == 0 || Bits.count(live, words) * DENSE_SHARE < morsel.rowCount()) {
      general.test(morsel, live, nulls);
      return;
    }
    Scratch scratch = Scratch.ofThread();
    long[] passed = scratch.borrowCopy(live, words);
    if (keep(morsel.firstRow(), passed, words)) {
      long[] present = scratch.borrowCopy(live, words);
      for (Values column : columns) {
        Cells.keepPresent(column, morsel.firstRow() / Long.SIZE, present, words);
      }
      long flip = negated ? -1L : 0;
      for (int w = 0; w < words; w++) {
        nulls[w] = live[w] ^ present[w];
        passed[w] = (passed[w] ^ flip) & present[w];
      }
      scratch.giveBack(present);
      if (words < morsel.wordCount()) {
        Arrays.fill(live, 0, words, 0);
        general.test(morsel, live, nulls);
      }
      System.arraycopy(passed, 0, live, 0, words);
    } else {
      general.test(morsel, live, nulls);
    }
    scratch.giveBack(passed);
  }

  private boolean keep(int firstRow, long[] live, int words) {
    try {
      return direct.keep(columns, firstRow, live, words);
    } catch (IndexOutOfBoundsException e) {
      throw Layouts.malformed(columns.stream().map(Values::vector).toList(), e);
    }
  }
}
