package dev.sluice.internal.gather;

/** Where each morsel's output starts, which is known once all morsels before it have their size. */
final class Chain {
  /** A morsel's size at the next index, until the sum of those before it is added. */
  private final long[] starts;

  private final boolean[] sized;
  private volatile int known;

  Chain(int morsels) {
    starts = new long[morsels + 1];
    sized = new boolean[morsels + 1];
  }

  synchronized void setSize(int morsel, long size) {
    starts[morsel + 1] = size;
    sized[morsel] = true;
    int next = known;
    for (; sized[next]; next++) {
      starts[next + 1] += starts[next];
    }
    known = next;
  }

  /** Only for the thread that has the morsel. */
  boolean isSized(int morsel) {
    return sized[morsel];
  }

  boolean knowsStart(int morsel) {
    return morsel <= known;
  }

  long start(int morsel) {
    return starts[morsel];
  }

  long total() {
    return starts[starts.length - 1];
  }
}
