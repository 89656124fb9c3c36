package dev.sluice.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/**
 * Loads memory into the cache ahead of a loop that needs it. Java has no prefetch instruction, but
 * the shorter a loop, the more of its cache misses the processor keeps in flight.
 */
public final class Prefetch {
  private static final int CACHE_LINE = 64;

  /**
   * Rows that are denser than one in this many cache lines are found by the hardware's own
   * prefetcher.
   */
  private static final int LEAST_LINES_PER_ROW = 2;

  private Prefetch() {}

  /** Whether this many values, scattered over so many bytes, are worth prefetching. */
  public static boolean pays(int count, long bytes) {
    return (long) count * CACHE_LINE * LEAST_LINES_PER_ROW < bytes;
  }

  public static void range(MemorySegment segment, long from, int bytes) {
    MemorySegment data = Segments.local(segment);
    int loaded = 0;
    for (int line = 0; line < bytes / CACHE_LINE; line++) {
      loaded |= data.get(JAVA_BYTE, from + (long) line * CACHE_LINE);
    }
    Scratch.ofThread().sink = loaded;
  }

  /** Loads some rows of {@code width} bytes each. */
  public static void rows(MemorySegment segment, int width, char[] rows, int count) {

    MemorySegment data = Segments.local(segment);
    int loaded = 0;
    for (int i = 0; i < count; i++) {
      loaded |= data.get(JAVA_BYTE, (long) rows[i] * width);
    }
    Scratch.ofThread().sink = loaded;
  }
}
