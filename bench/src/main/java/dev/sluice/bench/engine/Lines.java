package dev.sluice.bench.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/**
 * Some cache lines of one buffer. They are listed, so that no branch limits the loads in flight.
 */
final class Lines {
  static final int BYTES = 64;

  private final MemorySegment memory;
  private final int[] wanted;

  Lines(MemorySegment memory, int[] wanted) {
    this.memory = memory;
    this.wanted = wanted;
  }

  /**
   * Loads a byte from each wanted line of a share, and returns their sum.
   *
   * @param streamFrom the density from which the lines in between are loaded too, as a plain stream
   *     suits the prefetcher better
   */
  long load(Share share, double streamFrom) {
    int from = share.start(wanted.length);
    int to = share.end(wanted.length);
    if (from == to) {
      return 0;
    }
    int span = wanted[to - 1] + 1 - wanted[from];
    return to - from >= streamFrom * span ? stream(wanted[from], span) : pick(from, to);
  }

  private long stream(int first, int count) {
    long sum = 0;
    for (int line = first; line < first + count; line++) {
      sum += memory.get(JAVA_BYTE, (long) line * BYTES);
    }
    return sum;
  }

  private long pick(int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += memory.get(JAVA_BYTE, (long) wanted[i] * BYTES);
    }
    return sum;
  }
}
