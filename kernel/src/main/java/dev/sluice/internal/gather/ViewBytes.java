package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Gives gathered views buffers of their own, which hold only the bytes that they show. The views
 * must have been checked.
 */
final class ViewBytes {
  private static final int WIDTH = Values.Views.WIDTH;

  /** A view's offset has 31 bits. */
  private static final long MAX_BUFFER = Integer.MAX_VALUE;

  /** From this mean length, sorting the views to find what they share costs less than the copy. */
  private static final int LONG_VALUE = 256;

  private final List<MemorySegment> sources;
  private final Level level;
  private final Output output;
  private final MemorySegment views;
  private final int count;

  private ViewBytes(Values.Views column, Level level, Output output) {
    this.sources = column.buffers();
    this.level = level;
    this.output = output;
    views = output.segment(1);
    count = output.length;
  }

  static void copy(Values.Views column, Level level, Output output) {
    new ViewBytes(column, level, output).copy();
  }

  private void copy() {
    int blocks = Math.ceilDiv(count, Morsel.MAX_ROWS);
    long[] sizes = new long[blocks];
    int[] counts = new int[blocks];
    level.workers.run(blocks, () -> block -> measure(block, sizes, counts));
    long size = Arrays.stream(sizes).sum();
    int outOfLine = Arrays.stream(counts).sum();
    if (size > sources.stream().mapToLong(MemorySegment::byteSize).sum()
        || size > (long) outOfLine * LONG_VALUE
        || Arrays.stream(sizes).anyMatch(block -> block > MAX_BUFFER)) {
      copyMerged(outOfLine);
    } else if (size > 0) {
      long[] places = new long[blocks];
      List<MemorySegment> targets = allocate(sizes, blocks, places);
      level.workers.run(blocks, () -> block -> copyEach(block, places[block], targets));
    }
  }

  /** Also clears the views of NULLs, which may point anywhere. */
  private void measure(int block, long[] sizes, int[] counts) {
    MemorySegment validity = Segments.local(output.segment(0));
    MemorySegment cells = Segments.local(views);
    long size = 0;
    int outOfLine = 0;
    for (int row = block * Morsel.MAX_ROWS, end = end(block); row < end; row++) {
      if (!Bits.get(validity, row)) {
        cells.set(JAVA_LONG_UNALIGNED, (long) row * WIDTH, 0);
        cells.set(JAVA_LONG_UNALIGNED, (long) row * WIDTH + Long.BYTES, 0);
      }
      int length = cells.get(JAVA_INT_UNALIGNED, (long) row * WIDTH);
      int isLong = (Values.Views.MAX_INLINE - length) >> 31;
      size += length & isLong;
      outOfLine -= isLong;
    }
    sizes[block] = size;
    counts[block] = outOfLine;
  }

  private int end(int block) {
    return (int) Math.min(count, (block + 1L) * Morsel.MAX_ROWS);
  }

  /**
   * Allocates buffers for some pieces, and gives each its place: a buffer's index above an offset.
   */
  private List<MemorySegment> allocate(long[] sizes, int pieces, long[] places) {
    List<MemorySegment> targets = new ArrayList<>();
    long filled = 0;
    for (int i = 0; i <= pieces; i++) {
      if (i == pieces || (filled > 0 && filled + sizes[i] > MAX_BUFFER)) {
        targets.add(output.add(level.buffers.allocate(filled).writerIndex(filled)));
        filled = 0;
      }
      if (i < pieces) {
        places[i] = (long) targets.size() << Integer.SIZE | filled;
        filled += sizes[i];
      }
    }
    return targets;
  }

  private void copyEach(int block, long start, List<MemorySegment> targets) {
    long place = start;
    for (int row = block * Morsel.MAX_ROWS, end = end(block); row < end; row++) {
      int length = length(row);
      if (length > Values.Views.MAX_INLINE) {
        move(place(row), targets, place, length);
        setPlace(row, place);
        place += length;
      }
    }
  }

  /** Copies the ranges that the views cover between them, so that shared bytes stay shared. */
  private void copyMerged(int outOfLine) {
    long[] starts = new long[outOfLine];
    long[] ends = new long[outOfLine];
    for (int row = 0, i = 0; row < count; row++) {
      if (length(row) > Values.Views.MAX_INLINE) {
        starts[i] = place(row);
        ends[i++] = place(row) + length(row);
      }
    }
    Arrays.sort(starts);
    Arrays.sort(ends);
    // The ranges take the place of the views that they were made from.
    long[] sizes = ends;
    int ranges = 0;
    for (int first = 0, last = 0; last < outOfLine; last++) {
      if (last + 1 == outOfLine || starts[last + 1] >= ends[last]) {
        sizes[ranges] = ends[last] - starts[first];
        starts[ranges++] = starts[first];
        first = last + 1;
      }
    }
    long[] places = new long[ranges];
    List<MemorySegment> targets = allocate(sizes, ranges, places);
    for (int i = 0; i < ranges; i++) {
      move(starts[i], targets, places[i], sizes[i]);
    }
    for (int row = 0; row < count; row++) {
      if (length(row) > Values.Views.MAX_INLINE) {
        int found = Arrays.binarySearch(starts, 0, ranges, place(row));
        int range = found >= 0 ? found : -found - 2;
        setPlace(row, places[range] + place(row) - starts[range]);
      }
    }
  }

  private void move(long from, List<MemorySegment> targets, long to, long size) {
    MemorySegment.copy(
        sources.get((int) (from >>> Integer.SIZE)),
        from & MAX_BUFFER,
        targets.get((int) (to >>> Integer.SIZE)),
        to & MAX_BUFFER,
        size);
  }

  private int length(int row) {
    return views.get(JAVA_INT_UNALIGNED, (long) row * WIDTH);
  }

  /** A view stores the buffer's index below the offset, and a place has it above, to be sorted. */
  private long place(int row) {
    return Long.rotateLeft(views.get(JAVA_LONG_UNALIGNED, (long) row * WIDTH + 8), Integer.SIZE);
  }

  private void setPlace(int row, long place) {
    views.set(JAVA_LONG_UNALIGNED, (long) row * WIDTH + 8, Long.rotateLeft(place, Integer.SIZE));
  }
}
