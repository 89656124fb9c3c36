package dev.sluice.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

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

  /** Loads both ends of some listed strings, none of which may end its buffer. */
  public static void strings(
      MemorySegment offsetSegment,
      long width,
      MemorySegment dataSegment,
      char[] rows,
      int from,
      int to) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment data = Segments.local(dataSegment);
    int loaded = 0;
    for (int i = from; i < to; i++) {
      long start;
      long end;
      if (width == Long.BYTES) {
        start = offsets.get(JAVA_LONG_UNALIGNED, 8L * rows[i]);
        end = offsets.get(JAVA_LONG_UNALIGNED, 8L * rows[i] + 8);
      } else {
        long bounds = offsets.get(JAVA_LONG_UNALIGNED, 4L * rows[i]);
        start = (int) bounds;
        end = bounds >> Integer.SIZE;
      }
      loaded |= data.get(JAVA_BYTE, start) | data.get(JAVA_BYTE, end);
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
