package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.column.Values;

/** Tests a run-end-encoded column once per run. */
final class RunLeaf implements Computation.Evaluator {
  private final Values.Runs column;
  private final Verdicts verdicts;

  RunLeaf(Values.Runs column, ValueTest test, int rows) {
    this.column = column;
    this.verdicts = new Verdicts(column.values(), test, rows);
  }

  @Override
  public void test(Morsel morsel, long[] live, long[] nulls) {
    int first = morsel.firstRow();
    int run = column.indexOf(first);
    for (int row = 0; row < morsel.rowCount(); run++) {
      int end = Math.min(column.end(run, first + row) - first, morsel.rowCount());
      Verdicts.Verdict verdict = null;
      for (int w = row / Long.SIZE; w * Long.SIZE < end; w++) {
        long rows =
            live[w]
                & Bits.lowest(end - w * Long.SIZE)
                & ~Bits.lowest(Math.max(0, row - w * Long.SIZE));
        if (rows != 0) {
          verdict = verdict == null ? verdicts.of(run) : verdict;
          verdicts.settle(verdict, morsel, w, rows, live, nulls);
        }
      }
      row = end;
    }
  }
}
