package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.util.List;

/** Applies a test of plain values to a column of any encoding, and sorts out its NULLs. */
final class Leaves {
  private Leaves() {}

  static Predicate on(int column, ValueTest test) {
    return batch -> guarded(batch.values(column), test, batch.rowCount());
  }

  static Computation.Evaluator guarded(Values values, ValueTest test, int rows) {
    return guarded(List.of(values), open(values, test, rows));
  }

  /** Names the columns when an evaluator finds one of them malformed. */
  static Computation.Evaluator guarded(List<Values> columns, Computation.Evaluator evaluator) {
    return (morsel, live, nulls) -> {
      try {
        evaluator.test(morsel, live, nulls);
      } catch (IndexOutOfBoundsException e) {
        throw Layouts.malformed(columns.stream().map(Values::vector).toList(), e);
      }
    };
  }

  /** Opens a test on values of which at most {@code rows} will be asked for. */
  static Computation.Evaluator open(Values values, ValueTest test, int rows) {
    return switch (values) {
      case Values.Nulls _ -> Logic::allNull;
      case Values.Encoded encoded -> new DictionaryLeaf(encoded, test, rows);
      case Values.Runs runs -> new RunLeaf(runs, test, rows);
      case Values.Masked _, Values.Unions _ -> {
        ValueTest.Sieve sieve = test.open(values);
        yield (morsel, live, nulls) -> {
          separateNulls(values, morsel, live, nulls);
          sieve.keep(morsel, live);
        };
      }
    };
  }

  /** Moves the NULL rows from {@code live} to {@code nulls}. */
  static void separateNulls(Values values, Morsel morsel, long[] live, long[] nulls) {
    int words = morsel.wordCount();
    if (values instanceof Values.Masked masked
        && Bits.isAllOnes(masked.validity(), Window.firstWord(morsel), words)) {
      return;
    }
    long[] present = Scratch.ofThread().borrowCopy(live, words);
    Cells.keepPresent(values, Window.firstWord(morsel), present, words);
    for (int w = 0; w < words; w++) {
      nulls[w] |= live[w] ^ present[w];
      live[w] = present[w];
    }
    Scratch.ofThread().giveBack(present);
  }
}
