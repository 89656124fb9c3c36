package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.KeyWords;
import dev.sluice.internal.set.LeadingZeros;
import java.util.List;

/**
 * A key lookup that fails the rows which {@linkplain LeadingZeros only zeros} keep from a match.
 */
record NearMisses(Predicate lookup, List<Integer> columns, LeadingZeros zeros)
    implements Predicate {
  @Override
  public Computation.Evaluator open(Batch batch) {
    Computation.Evaluator matches = lookup.open(batch);
    List<Values> values = columns.stream().map(batch::values).toList();
    var nearMiss = zeros.open(values);
    ValueTest.Sieve check =
        ValueTest.Sieve.rowByRow(
            (row, morsel) -> {
              KeyWords key = nearMiss.apply(row);
              if (key != null) {
                morsel.fail(row - morsel.firstRow(), () -> zeros.complaint(key));
              }
              return false;
            });
    return Leaves.guarded(
        values,
        (morsel, live, nulls) -> {
          long[] misses = Scratch.ofThread().borrowCopy(live, morsel.wordCount());
          matches.test(morsel, live, nulls);
          for (int w = 0; w < morsel.wordCount(); w++) {
            misses[w] &= ~(live[w] | nulls[w]);
          }
          check.keep(morsel, misses);
          Scratch.ofThread().giveBack(misses);
        });
  }
}
