package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import java.util.Arrays;

/** Three-valued logic on whole words. */
public final class Logic {
  /** Keeps every row. */
  public static final Predicate TRUE = _ -> (_, _, _) -> {};

  static final Predicate FALSE = not(TRUE);
  static final Predicate NULL = _ -> Logic::allNull;

  private Logic() {}

  static void allNull(Morsel morsel, long[] live, long[] nulls) {
    System.arraycopy(live, 0, nulls, 0, morsel.wordCount());
    Arrays.fill(live, 0, morsel.wordCount(), 0);
  }

  static Predicate not(Predicate term) {
    return batch -> {
      Computation.Evaluator evaluator = term.open(batch);
      return (morsel, live, nulls) -> {
        int words = morsel.wordCount();
        long[] truth = Scratch.ofThread().borrowCopy(live, words);
        evaluator.test(morsel, truth, nulls);
        for (int w = 0; w < words; w++) {
          live[w] &= ~(truth[w] | nulls[w]);
        }
        Scratch.ofThread().giveBack(truth);
      };
    };
  }

  /** TRUE where a term is NULL, and FALSE elsewhere. */
  static Predicate isNull(Predicate term) {
    return batch -> {
      Computation.Evaluator evaluator = term.open(batch);
      return (morsel, live, nulls) -> {
        evaluator.test(morsel, live, nulls);
        System.arraycopy(nulls, 0, live, 0, morsel.wordCount());
        Arrays.fill(nulls, 0, morsel.wordCount(), 0);
      };
    };
  }

  /** One term where a test that is never NULL holds, and another elsewhere. */
  static Predicate ifElse(Predicate when, Predicate then, Predicate otherwise) {
    return batch -> {
      Computation.Evaluator chooser = when.open(batch);
      Computation.Evaluator first = then.open(batch);
      Computation.Evaluator second = otherwise.open(batch);
      return (morsel, live, nulls) -> {
        int words = morsel.wordCount();
        Scratch scratch = Scratch.ofThread();
        long[] chosen = scratch.borrowCopy(live, words);
        long[] chosenNulls = scratch.borrowCopy(nulls, words);
        chooser.test(morsel, chosen, chosenNulls);
        for (int w = 0; w < words; w++) {
          live[w] &= ~chosen[w];
        }
        first.test(morsel, chosen, chosenNulls);
        second.test(morsel, live, nulls);
        Bits.or(live, chosen, words);
        Bits.or(nulls, chosenNulls, words);
        scratch.giveBack(chosenNulls);
        scratch.giveBack(chosen);
      };
    };
  }
}
