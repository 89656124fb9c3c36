package dev.sluice.internal.expression;

import dev.sluice.internal.Bits;
import java.util.Arrays;

/**
 * The rows of a batch that a node is to compute. Slot i of its result is for row {@code at(i)}.
 *
 * <p>Some slots may not be wanted, as an earlier step or branch has settled their rows. A loop over
 * lanes computes them all the same, and a function of one row skips them.
 */
public final class Rows {
  Inputs batch = Inputs.EMPTY;
  public int count;

  /** The first row if the rows are consecutive, and otherwise -1. */
  int first = -1;

  /** The rows, unless they are consecutive. */
  int[] listed = {};

  /** Counts the blocks, so that a node can tell whether it has met this one. */
  long block;

  boolean allWanted = true;
  private long[] wanted = {};

  /** Whether the rows are known to ascend, as all do but those of a dictionary or list. */
  final boolean ascending;

  public Rows() {
    this(true);
  }

  Rows(boolean ascending) {
    this.ascending = ascending;
  }

  public Rows range(Inputs source, int start, int length) {
    clear(source, 0);
    first = start;
    count = length;
    return this;
  }

  /** Starts an empty list, with room for this many rows. */
  Rows clear(Inputs source, int capacity) {
    batch = source;
    first = -1;
    count = 0;
    block++;
    allWanted = true;
    if (listed.length < capacity) {
      listed = new int[capacity];
    }
    return this;
  }

  void add(int row) {
    if (count == listed.length) {
      listed = Arrays.copyOf(listed, Math.max(16, 2 * count));
    }
    listed[count++] = row;
  }

  /** Becomes the same block as another, and returns a copy of its wanted slots, to be narrowed. */
  public long[] narrow(Rows all) {
    batch = all.batch;
    count = all.count;
    first = all.first;
    listed = all.listed;
    block = all.block;
    long[] words = narrow();
    for (int w = 0; w < words(); w++) {
      words[w] = all.wanted(w);
    }
    return words;
  }

  /** Room for the bits of the wanted slots, which the caller then writes. */
  long[] narrow() {
    allWanted = false;
    if (wanted.length < words()) {
      wanted = new long[words()];
    }
    return wanted;
  }

  public int words() {
    return Bits.words(count);
  }

  /** The wanted slots of word {@code w}. */
  public long wanted(int w) {
    return allWanted ? Bits.lowest(count - w * Long.SIZE) : wanted[w];
  }

  public int wantedCount() {
    return allWanted ? count : Bits.count(wanted, words());
  }

  boolean isRange() {
    return first >= 0;
  }

  int at(int i) {
    return first >= 0 ? first + i : listed[i];
  }
}
