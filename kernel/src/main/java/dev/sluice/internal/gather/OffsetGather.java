package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.simd.OffsetVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Gathers the offsets of strings and lists: first the size of each morsel's values, then their new
 * offsets.
 */
final class OffsetGather {
  private final Offsets source;
  private final long limit;
  private final MemorySegment ends;

  /**
   * The size of each morsel's values at the next index, and after {@link #sum} where they start.
   */
  private final long[] starts;

  /** Adds the offsets buffer to an output. No offset may exceed {@code limit}. */
  OffsetGather(Offsets source, long limit, Level level, Output output) {
    this.source = source;
    this.limit = limit;
    starts = new long[level.picks.morsels() + 1];
    MemorySegment target =
        output.add(level.buffers.allocate((level.picks.count() + 1L) * source.width()));
    Segments.setInteger(target, source.width(), 0, 0);
    ends = target.asSlice(source.width());
  }

  /** Finishes measuring, and returns the size of all values. */
  long sum() {
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    return Objects.checkFromToIndex(starts[starts.length - 1], limit, limit);
  }

  long start(int morsel) {
    return starts[morsel];
  }

  /** A morsel's offsets in the input, one more than it has rows. */
  Offsets source(MorselRows rows) {
    return new Offsets(rows.source(source.segment(), source.width(), 1), source.width());
  }

  /** Where the ends of a morsel's values go. */
  MemorySegment target(MorselRows rows) {
    return rows.target(ends, source.width());
  }

  void measure(MorselRows rows) {
    Ranges ranges = Ranges.of(rows, source(rows));
    long size = 0;
    long signs = 0;
    for (int i = 0; i < ranges.count(); i++) {
      long length = ranges.end(i) - ranges.start(i);
      size += length;
      signs |= length;
    }
    Offsets.checkAscending(signs);
    setSize(rows.morsel, size);
  }

  void setSize(int morsel, long size) {
    Offsets.checkAscending(size);
    starts[morsel + 1] = size;
  }

  /** Takes the values of a run or row, while its offsets are in the L1 cache. */
  @FunctionalInterface
  interface Mover {
    void move(long from, long to, long size);
  }

  /** Writes a morsel's offsets. */
  void copy(MorselRows rows) {
    copy(rows, (_, _, _) -> {});
  }

  void copy(MorselRows rows, Mover mover) {
    Offsets offsets = source(rows);
    MemorySegment target = target(rows);
    long end = start(rows.morsel);
    if (!rows.hasLongRuns()) {
      copyRows(Ranges.of(rows, offsets), offsets.width(), end, target, mover);
      return;
    }
    char[] edges = rows.edges();
    boolean vectors = offsets.width() == Integer.BYTES && Simd.suits(rows.rowCount);
    int written = 0;
    for (int run = 0; run < rows.runs(); run++) {
      int first = edges[2 * run];
      int count = edges[2 * run + 1] - first;
      long from = offsets.get(first);
      long shift = end - from;
      int done =
          vectors
              ? OffsetVectors.shift(offsets.segment(), first, count, (int) shift, target, written)
              : 0;
      Offsets.checkAscending(done);
      shift(offsets, first + done, count - done, shift, target, written + done);
      long size = offsets.get(first + count) - from;
      mover.move(from, end, size);
      end += size;
      written += count;
    }
  }

  private static void shift(
      Offsets offsets, int first, int count, long shift, MemorySegment target, int written) {
    for (int i = 0; i < count; i++) {
      long end = offsets.get(first + i + 1L);
      Offsets.checkAscending(end - offsets.get((long) first + i));
      Segments.setInteger(target, offsets.width(), (long) written + i, end + shift);
    }
  }

  private static void copyRows(
      Ranges rows, int width, long start, MemorySegment targetSegment, Mover mover) {
    MemorySegment target = Segments.local(targetSegment);
    long end = start;
    for (int i = 0; i < rows.count(); i++) {
      long from = rows.start(i);
      long size = rows.end(i) - from;
      mover.move(from, end, size);
      end += size;
      if (width == Integer.BYTES) {
        target.set(JAVA_INT_UNALIGNED, 4L * i, (int) end);
      } else {
        target.set(JAVA_LONG_UNALIGNED, 8L * i, end);
      }
    }
  }
}
