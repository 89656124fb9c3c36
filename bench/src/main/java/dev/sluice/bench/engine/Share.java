package dev.sluice.bench.engine;

import java.util.stream.IntStream;

/** One thread's even share of some work. */
record Share(int index, int count) {

  /** Work that is done share by share. */
  interface Work {
    long on(Share share);
  }

  /** Runs {@code work} on each of {@code threads} shares at once, and adds up what it returns. */
  static long sum(int threads, Work work) {
    return IntStream.range(0, threads)
        .parallel()
        .mapToLong(index -> work.on(new Share(index, threads)))
        .sum();
  }

  int start(int total) {
    return (int) ((long) total * index / count);
  }

  int end(int total) {
    return (int) ((long) total * (index + 1) / count);
  }
}
