package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.column.Values;
import org.jspecify.annotations.Nullable;

/** A test's results for the values of a dictionary or of runs. */
final class Verdicts {
  /** The result for one value. */
  enum Verdict {
    TRUE,
    FALSE,
    NULL,
    FAILED
  }

  /** The results for all values, as bitmaps. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Table(long[] truth, long[] nulls) {}

  private final Computation.Evaluator evaluator;
  private final int length;
  private final Window window = new Window();
  private final long[] live;
  private final long[] nulls;
  private final @Nullable Table table;

  /**
   * Tests every value now, unless there are more of them than rows that could use them: a reader
   * reloads its dictionaries in place, so no result can be kept for the next batch.
   */
  Verdicts(Values values, ValueTest test, int rows) {
    length = values.length();
    evaluator = Leaves.open(values, test, Math.min(rows, length));
    live = Window.newWords(length);
    nulls = Window.newWords(length);
    table = length <= rows ? testAll() : null;
  }

  /** The results for all values, or null if they must be asked for one by one. */
  @Nullable Table table() {
    return table;
  }

  /**
   * A value that cannot be tested matters only if a live row uses it, so then there is no table.
   */
  private @Nullable Table testAll() {
    Table all = new Table(new long[Bits.words(length)], new long[Bits.words(length)]);
    for (int morsel = 0; morsel < Window.count(length); morsel++) {
      window.moveTo(morsel * Morsel.MAX_ROWS, length);
      window.start(null, live);
      try {
        window.test(evaluator, live, nulls);
      } catch (IndexOutOfBoundsException malformed) {
        return null;
      }
      if (window.hasFailed()) {
        return null;
      }
      System.arraycopy(live, 0, all.truth(), Window.firstWord(window), window.wordCount());
      System.arraycopy(nulls, 0, all.nulls(), Window.firstWord(window), window.wordCount());
    }
    return all;
  }

  Verdict of(int index) {
    if (table != null) {
      return verdict(table.truth(), table.nulls(), index);
    }
    window.moveTo(index & -Long.SIZE, index + 1);
    live[0] = 1L << index;
    window.test(evaluator, live, nulls);
    return window.hasFailed() ? Verdict.FAILED : verdict(live, nulls, index % Long.SIZE);
  }

  private static Verdict verdict(long[] truth, long[] nulls, int bit) {
    return Bits.get(truth, bit)
        ? Verdict.TRUE
        : Bits.get(nulls, bit) ? Verdict.NULL : Verdict.FALSE;
  }

  /** Gives the verdict that was just found to some live rows of word {@code w}. */
  void settle(Verdict verdict, Morsel morsel, int w, long rows, long[] liveRows, long[] nullRows) {
    liveRows[w] &= verdict == Verdict.TRUE ? -1L : ~rows;
    nullRows[w] |= verdict == Verdict.NULL ? rows : 0;
    for (long rest = verdict == Verdict.FAILED ? rows : 0; rest != 0; rest &= rest - 1) {
      morsel.fail(w * Long.SIZE + Long.numberOfTrailingZeros(rest), window::reason);
    }
  }
}
