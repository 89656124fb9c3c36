package dev.sluice.internal.predicate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The order in which to test the terms of a junction: by the time that each takes for a row that it
 * settles. No term passes one that can fail, so results and errors are those of the written order.
 * The threads and batches of a bound filter share what it has learnt.
 */
final class TermOrder {
  /** A smaller input keeps the written order. */
  private static final long FIRST_TRIAL = 8192;

  /** Trials grow rarer up to this many rows apart, and go on as the data may change. */
  private static final long LONGEST_GAP = 1 << 20;

  /** The least time counts, as noise and the JIT only add to it. This lets it rise again. */
  private static final double FORGETTING = 1.25;

  private final List<Boolean> canFail;
  private final double[] nanosPerRow;
  private final double[] settledShare;
  private final AtomicLong rowsSeen = new AtomicLong();
  private volatile long nextTrial = Long.MAX_VALUE;
  private volatile int[] current;

  TermOrder(List<Boolean> canFail) {
    this.canFail = canFail;
    nanosPerRow = new double[canFail.size()];
    settledShare = new double[canFail.size()];
    current = new int[canFail.size()];
    for (int term = 0; term < canFail.size(); term++) {
      current[term] = term;
      if (term > 0 && !canFail.get(term) && !canFail.get(term - 1)) {
        nextTrial = FIRST_TRIAL;
      }
    }
  }

  int[] current() {
    return current;
  }

  /** Counts some more rows, and says whether to measure the terms on them. */
  boolean isDue(int rows) {
    long seen = rowsSeen.addAndGet(rows);
    if (seen < nextTrial) {
      return false;
    }
    nextTrial = seen + Math.min(2 * seen, LONGEST_GAP);
    return true;
  }

  synchronized void note(int term, long nanos, int rows, int settled) {
    boolean first = nanosPerRow[term] == 0;
    double time = (nanos + 1.0) / rows;
    double share = (settled + 0.5) / rows;
    nanosPerRow[term] = first ? time : Math.min(time, FORGETTING * nanosPerRow[term]);
    settledShare[term] = first ? share : (share + settledShare[term]) / 2;
  }

  synchronized void rearrange() {
    List<Integer> order = new ArrayList<>();
    int movable = 0;
    for (int term = 0; term <= canFail.size(); term++) {
      if (term == canFail.size() || canFail.get(term)) {
        order
            .subList(movable, term)
            .sort(Comparator.comparingDouble(each -> nanosPerRow[each] / settledShare[each]));
        movable = term + 1;
      }
      order.add(term);
    }
    current = order.stream().limit(canFail.size()).mapToInt(Integer::intValue).toArray();
  }
}
