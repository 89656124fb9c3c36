package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Region;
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
    Offsets offsets = source(rows);
    setSize(
        rows.morsel,
        rows.runs > 0
            ? measureRuns(offsets, rows)
            : measureRows(new Region(offsets.segment()), source.width(), rows.rows(), rows.count));
  }

  private static long measureRuns(Offsets offsets, MorselRows rows) {
    long size = 0;
    long signs = 0;
    for (int run = 0; run < rows.runs; run++) {
      long length = offsets.get(rows.runEnd(run)) - offsets.get(rows.runStart(run));
      size += length;
      signs |= length;
    }
    Offsets.checkAscending(signs);
    return size;
  }

  private static long measureRows(Region offsets, int width, char[] rows, int count) {
    long mask = Bits.lowestBytes(width);
    long size = 0;
    long signs = 0;
    for (int i = 0; i < count; i++) {
      long at = (long) rows[i] * width;
      long length = (offsets.word(at + width) & mask) - (offsets.word(at) & mask);
      size += length;
      signs |= length;
    }
    Offsets.checkAscending(signs);
    return size;
  }

  void setSize(int morsel, long size) {
    Offsets.checkAscending(size);
    starts[morsel + 1] = size;
  }

  /** Writes a morsel's offsets. */
  void copy(MorselRows rows) {
    Offsets offsets = source(rows);
    MemorySegment target = target(rows);
    long end = start(rows.morsel);
    if (rows.runs == 0) {
      copyRows(
          new Region(offsets.segment()), offsets.width(), rows.rows(), rows.count, end, target);
    }
    int written = 0;
    for (int run = 0; run < rows.runs; run++) {
      int first = rows.runStart(run);
      int count = rows.runEnd(run) - first;
      long shift = end - offsets.get(first);
      shift(offsets, first, count, shift, target, written);
      end = offsets.get(first + count) + shift;
      written += count;
    }
  }

  private static void copyRows(
      Region offsets, int width, char[] rows, int count, long start, MemorySegment targetSegment) {
    MemorySegment target = Segments.local(targetSegment);
    long mask = Bits.lowestBytes(width);
    long end = start;
    for (int i = 0; i < count; i++) {
      long at = (long) rows[i] * width;
      end += (offsets.word(at + width) - offsets.word(at)) & mask;
      if (width == Integer.BYTES) {
        target.set(JAVA_INT_UNALIGNED, 4L * i, (int) end);
      } else {
        target.set(JAVA_LONG_UNALIGNED, 8L * i, end);
      }
    }
  }

  private static void shift(
      Offsets offsets, int first, int count, long shift, MemorySegment target, int written) {
    int done =
        offsets.width() == Integer.BYTES
                && Simd.suits((int) (offsets.segment().byteSize() / Integer.BYTES))
            ? OffsetVectors.shift(offsets.segment(), first, count, (int) shift, target, written)
            : 0;
    Offsets.checkAscending(done);
    for (int i = done; i < count; i++) {
      long end = offsets.get(first + i + 1L);
      Offsets.checkAscending(end - offsets.get((long) first + i));
      Segments.setInteger(target, offsets.width(), (long) written + i, end + shift);
    }
  }
}
