package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import java.util.Arrays;
import java.util.List;

/**
 * AND and OR, which differ only in the result that settles a row: FALSE for one, TRUE for the
 * other.
 */
final class Junction implements Computation.Evaluator {
  /** A term, and whether it may fail in some row. */
  record Term(Predicate predicate, boolean canFail) {}

  /** Enough rows to tell a cheap term from a costly one, and few beside a morsel. */
  private static final int TRIAL_ROWS = 1024;

  private final List<Term> terms;
  private final Computation.Evaluator[] evaluators;
  private final boolean settledByTrue;
  private final TermOrder order;

  private Junction(List<Term> terms, Batch batch, boolean settledByTrue, TermOrder order) {
    this.terms = terms;
    this.settledByTrue = settledByTrue;
    this.order = order;
    evaluators = new Computation.Evaluator[terms.size()];
    for (int term = 0; term < evaluators.length; term++) {
      evaluators[term] = terms.get(term).predicate().open(batch);
    }
  }

  static Predicate and(List<Term> terms) {
    return of(terms, false);
  }

  static Predicate or(List<Term> terms) {
    return of(terms, true);
  }

  private static Predicate of(List<Term> terms, boolean settledByTrue) {
    TermOrder order = new TermOrder(terms.stream().map(Term::canFail).toList());
    return terms.size() == 1
        ? terms.getFirst().predicate()
        : batch -> new Junction(terms, batch, settledByTrue, order);
  }

  @Override
  public void test(Morsel morsel, long[] live, long[] nulls) {
    if (morsel.rowCount() >= TRIAL_ROWS && order.isDue(morsel.rowCount())) {
      measure(morsel.firstRow(), live);
    }
    int words = morsel.wordCount();
    Scratch scratch = Scratch.ofThread();
    long[] open = scratch.borrowCopy(live, words);
    for (int term : order.current()) {
      if (Bits.nextSet(open, 0, morsel.rowCount()) == morsel.rowCount()) {
        break;
      }
      narrow(term, morsel, open, nulls);
    }
    for (int w = 0; w < words; w++) {
      nulls[w] &= open[w];
      live[w] &= settledByTrue ? ~open[w] : open[w] & ~nulls[w];
    }
    scratch.giveBack(open);
  }

  /** Clears the open rows that a term settles, and notes those for which it is NULL. */
  private void narrow(int term, Morsel morsel, long[] open, long[] nulls) {
    int words = morsel.wordCount();
    Scratch scratch = Scratch.ofThread();
    long[] truth = scratch.borrowCopy(open, words);
    long[] termNulls = scratch.borrowBitmap();
    Arrays.fill(termNulls, 0, words, 0);
    evaluators[term].test(morsel, truth, termNulls);
    for (int w = 0; w < words; w++) {
      nulls[w] |= termNulls[w];
      open[w] &= settledByTrue ? ~truth[w] : truth[w] | termNulls[w];
    }
    scratch.giveBack(termNulls);
    scratch.giveBack(truth);
  }

  /**
   * Times each term on the same rows. Where it stands, it would see only what earlier terms leave.
   */
  private void measure(int firstRow, long[] live) {
    Window sample = new Window();
    sample.moveTo(firstRow, firstRow + TRIAL_ROWS);
    int words = sample.wordCount();
    int rows = Bits.count(live, words);
    Scratch scratch = Scratch.ofThread();
    long[] ignored = scratch.borrowBitmap();
    for (int term = 0; rows > 0 && term < evaluators.length; term++) {
      if (!terms.get(term).canFail()) {
        long[] open = scratch.borrowCopy(live, words);
        long start = System.nanoTime();
        narrow(term, sample, open, ignored);
        order.note(term, System.nanoTime() - start, rows, rows - Bits.count(open, words));
        scratch.giveBack(open);
      }
    }
    scratch.giveBack(ignored);
    order.rearrange();
  }
}
