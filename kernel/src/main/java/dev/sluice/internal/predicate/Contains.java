package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.Simd;
import java.util.List;

/**
 * Keeps the cells that hold a needle from each of some choices. All are sought in one stretch of
 * text before the next, so that it comes from memory once.
 */
final class Contains implements ValueTest.Sieve {
  /** This much stays in the L1 cache. Streamed data does not stay in the L2. */
  private static final long STRETCH_BYTES = 16 * 1024;

  private final Values values;
  private final Search[][] choices;
  private final Scratch scratch = Scratch.ofThread();

  private Contains(List<List<Needle>> needles, Values values) {
    this.values = values;
    choices = new Search[needles.size()][];
    for (int i = 0; i < choices.length; i++) {
      choices[i] =
          needles.get(i).stream().map(one -> new Search(one, values)).toArray(Search[]::new);
    }
  }

  /** No needle may be empty. */
  static ValueTest test(List<List<Needle>> choices) {
    return values -> new Contains(choices, values);
  }

  @Override
  public void keep(Morsel morsel, long[] live) {
    int roomy = 0;
    if (values instanceof Values.Bytes column && morsel.rowCount() >= Simd.LEAST_ROWS) {
      Offsets offsets = column.offsets().from(morsel.firstRow());
      roomy =
          offsets.wordsUpTo(
              column.data().byteSize() - Places.OVERREACH, morsel.rowCount() / Long.SIZE);
      boolean dense = Search.favoursScan(live, 0, roomy);
      int step = dense ? stretchWords(offsets, roomy) : roomy;
      for (int from = 0; from < roomy; from += step) {
        keep(
            morsel,
            live,
            from,
            Math.min(roomy, from + step),
            dense ? Search.Text.STRETCH : Search.Text.SCATTERED);
      }
    }
    if (roomy < morsel.wordCount()) {
      keep(morsel, live, roomy, morsel.wordCount(), Search.Text.UNKNOWN);
    }
  }

  private int stretchWords(Offsets offsets, int words) {
    long bytes = offsets.get((long) words * Long.SIZE) - offsets.get(0);
    return Math.clamp(
        STRETCH_BYTES * words / Math.max(1, bytes), 1, scratch.starts.length / Long.SIZE);
  }

  private void keep(Morsel morsel, long[] live, int from, int to, Search.Text text) {
    for (Search[] choice : choices) {
      if (isEmpty(live, from, to)) {
        return;
      } else if (choice.length == 1) {
        choice[0].keep(morsel.firstRow(), live, from, to, text);
      } else {
        keepAny(choice, morsel.firstRow(), live, from, to, text);
      }
    }
  }

  private static boolean isEmpty(long[] rows, int from, int to) {
    return Bits.nextSet(rows, from * Long.SIZE, to * Long.SIZE) == to * Long.SIZE;
  }

  private void keepAny(
      Search[] choice, int firstRow, long[] live, int from, int to, Search.Text text) {
    long[] unfound = scratch.borrowBitmap();
    long[] found = scratch.borrowBitmap();
    System.arraycopy(live, from, unfound, from, to - from);
    for (int i = 0; i < choice.length && !isEmpty(unfound, from, to); i++) {
      System.arraycopy(unfound, from, found, from, to - from);
      choice[i].keep(firstRow, found, from, to, text);
      for (int w = from; w < to; w++) {
        unfound[w] &= ~found[w];
      }
    }
    for (int w = from; w < to; w++) {
      live[w] &= ~unfound[w];
    }
    scratch.giveBack(found);
    scratch.giveBack(unfound);
  }
}
