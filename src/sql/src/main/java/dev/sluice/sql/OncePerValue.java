package dev.sluice.sql;

import dev.sluice.internal.column.Values;
import java.util.Arrays;

/**
 * Computes an expression of one column once for each of that column's values, when the column is
 * dictionary or run-end encoded. The first row that shows a value stands in for all the others.
 */
final class OncePerValue implements Node {
  /** The results so far, for one batch. */
  static final class Memo {
    /** For each code, and for NULL before them, one more than its slot in the results. */
    private final int[] slots;

    private final Slots results;

    Memo(int codes, Type type) {
      slots = new int[codes + 1];
      results = new Slots(type);
    }
  }

  private static final int MOST_BYTES_KEPT = 64 << 20;

  private final Node node;
  private final int column;
  private final Slots out;
  private final Rows unseen = new Rows();
  private int[] picks = {};

  OncePerValue(Node node, Type type, int column) {
    this.node = node;
    this.column = column;
    out = new Slots(type);
  }

  @Override
  public Slots evaluate(Rows rows) {
    // With more values than rows, too few would repeat to pay for the memo.
    if (!(rows.batch.column(column) instanceof Values.Indirect encoded)
        || encoded.values().length() > encoded.length()) {
      return node.evaluate(rows);
    }
    Memo memo = rows.batch.memo(this, () -> new Memo(encoded.values().length(), out.type));
    if (memo.results.byteCount > MOST_BYTES_KEPT) {
      memo.results.reset(0);
      Arrays.fill(memo.slots, 0);
    }
    if (picks.length < rows.count) {
      picks = new int[rows.count];
    }
    unseen.clear(rows.batch, 0);
    int known = memo.results.count;
    for (int i = 0; i < rows.count; i++) {
      int code = encoded.indexOf(rows.at(i)) + 1;
      if (memo.slots[code] == 0) {
        unseen.add(rows.at(i));
        memo.slots[code] = known + unseen.count;
      }
      picks[i] = memo.slots[code] - 1;
    }
    if (unseen.count > 0) {
      Slots fresh = node.evaluate(unseen);
      for (int i = 0; i < unseen.count; i++) {
        memo.results.copy(memo.results.add(), fresh, i);
      }
    }
    return out.pick(memo.results, picks, rows.count);
  }
}
