package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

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

  static Predicate and(List<Predicate> terms) {
    return terms.size() == 1 ? terms.getFirst() : batch -> new Junction(terms, batch, false);
  }

  static Predicate or(List<Predicate> terms) {
    return terms.size() == 1 ? terms.getFirst() : batch -> new Junction(terms, batch, true);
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

  /** AND and OR differ only in the result that settles a row: FALSE for one, TRUE for the other. */
  private static final class Junction implements Computation.Evaluator {
    private final List<Computation.Evaluator> terms = new ArrayList<>();
    private final boolean settledByTrue;

    Junction(List<Predicate> predicates, Batch batch, boolean settledByTrue) {
      for (Predicate predicate : predicates) {
        terms.add(predicate.open(batch));
      }
      this.settledByTrue = settledByTrue;
    }

    @Override
    public void test(Morsel morsel, long[] live, long[] nulls) {
      int words = morsel.wordCount();
      Scratch scratch = Scratch.ofThread();
      long[] open = scratch.borrowCopy(live, words);
      long[] truth = scratch.borrowBitmap();
      long[] termNulls = scratch.borrowBitmap();
      for (int term = 0;
          term < terms.size() && Bits.nextSet(open, 0, morsel.rowCount()) < morsel.rowCount();
          term++) {
        System.arraycopy(open, 0, truth, 0, words);
        Arrays.fill(termNulls, 0, words, 0);
        terms.get(term).test(morsel, truth, termNulls);
        for (int w = 0; w < words; w++) {
          nulls[w] |= termNulls[w];
          open[w] &= settledByTrue ? ~truth[w] : truth[w] | termNulls[w];
        }
      }
      for (int w = 0; w < words; w++) {
        nulls[w] &= open[w];
        live[w] &= settledByTrue ? ~open[w] : open[w] & ~nulls[w];
      }
      scratch.giveBack(termNulls);
      scratch.giveBack(truth);
      scratch.giveBack(open);
    }
  }
}
