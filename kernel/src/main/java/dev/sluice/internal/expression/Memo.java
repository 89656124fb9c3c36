package dev.sluice.internal.expression;

import dev.sluice.internal.Apart;

/** The results of an expression of one column, for the values of that column that it has met. */
final class Memo {
  private static final int MOST_BYTES = 64 << 20;

  private final ValueIndex index;

  /** The result for each number that the index has given. Slot 0 is none. */
  private final Slots results;

  /** The number of the result for NULL, once there is one. */
  private int ofNull;

  private boolean nullGivesNull;

  private int[] numbers = {};

  /** The slots of the last block that were computed, and those of them that have no number. */
  private final Rows computed = new Rows();

  private final Rows unnumbered = new Rows();

  Memo(ValueIndex index, Type type) {
    this.index = index;
    results = new Slots(type);
    results.add();
  }

  boolean isFull() {
    return results.byteCount > MOST_BYTES;
  }

  boolean holdsFailure() {
    return results.anyFailed;
  }

  /** Gives each wanted row its result, and has the node compute those that are new. */
  Slots evaluate(Node node, Rows rows, Slots values, Slots out) {
    if (numbers.length < values.count) {
      numbers = new int[values.count];
    }
    Apart.run(() -> index.lookUp(values, numbers));
    long[] fresh = computed.narrow(rows);
    long[] others = unnumbered.narrow(rows);
    Packing.findZeros(numbers, rows.count, fresh);
    number(rows, values, fresh, others);
    Slots answers =
        computed.wantedCount() == 0
            ? null
            : learn(node.evaluate(computed).unpacked(), values, fresh, others);
    out.reset(rows);
    for (int w = 0; !values.allPresent && w < rows.words(); w++) {
      long nulls = rows.wanted(w) & values.nullWord(w);
      out.setNulls(w, nullGivesNull ? nulls : 0);
      for (long rest = nullGivesNull ? 0 : nulls; rest != 0; rest &= rest - 1) {
        numbers[w * Long.SIZE + Long.numberOfTrailingZeros(rest)] = ofNull;
      }
    }
    boolean complete = unnumbered.wantedCount() == 0;
    out.pick(results, numbers, complete && results.count <= rows.count);
    if (answers != null && !complete) {
      out.take(answers, others);
    }
    return out;
  }

  /** Numbers the unknown values, and leaves of their slots just those that must be computed. */
  private void number(Rows rows, Slots values, long[] unknown, long[] others) {
    int next = results.count;
    for (int w = 0; w < rows.words(); w++) {
      long nulls = rows.wanted(w) & values.nullWord(w);
      long rest =
          (unknown[w] & rows.wanted(w) & ~nulls) | (ofNull == 0 ? Long.lowestOneBit(nulls) : 0);
      unknown[w] = 0;
      others[w] = 0;
      for (; rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        numbers[i] = values.has(i) ? index.add(values, i, next) : next;
        ofNull = values.has(i) ? ofNull : next;
        others[w] |= numbers[i] == 0 ? 1L << i : 0;
        unknown[w] |= numbers[i] == 0 || numbers[i] == next ? 1L << i : 0;
        next += numbers[i] == next ? 1 : 0;
      }
    }
  }

  private Slots learn(Slots answers, Slots values, long[] slots, long[] others) {
    for (int w = 0; w < computed.words(); w++) {
      for (long rest = slots[w] & ~others[w]; rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        int number = results.add();
        // Results are picked sooner while none of them is NULL.
        if (values.has(i) || answers.has(i) || answers.failed(i)) {
          results.copy(number, answers, i);
        } else {
          nullGivesNull = true;
        }
      }
    }
    return answers;
  }
}
