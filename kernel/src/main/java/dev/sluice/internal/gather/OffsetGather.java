package dev.sluice.internal.gather;

import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;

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
  OffsetGather(FieldVector column, Offsets source, long limit, Level level, Output output) {
    this.source = source;
    this.limit = limit;
    starts = new long[level.picks.morsels() + 1];
    MemorySegment target =
        output.add(level.buffers.allocate((level.picks.count() + 1L) * source.width()));
    Segments.setInteger(target, source.width(), 0, 0);
    ends = target.asSlice(source.width());
    level.measure.perMorsel(column, rows -> starts[rows.morsel + 1] = measure(rows));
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

  private long measure(MorselRows rows) {
    Offsets offsets = source(rows);
    long size = 0;
    long signs = 0;
    for (int run = 0; run < rows.runs; run++) {
      long length = offsets.get(rows.runEnd(run)) - offsets.get(rows.runStart(run));
      size += length;
      signs |= length;
    }
    for (int i = 0; rows.runs == 0 && i < rows.count; i++) {
      long length = offsets.get(rows.rows[i] + 1) - offsets.get(rows.rows[i]);
      size += length;
      signs |= length;
    }
    checkAscending(signs | size);
    return size;
  }

  private static void checkAscending(long differences) {
    if (differences < 0) {
      throw new IndexOutOfBoundsException("an offset is less than the one before it");
    }
  }

  /** Writes a morsel's offsets. */
  void copy(MorselRows rows) {
    Offsets offsets = source(rows);
    MemorySegment target = target(rows);
    long end = start(rows.morsel);
    if (rows.runs == 0) {
      for (int i = 0; i < rows.count; i++) {
        end += offsets.get(rows.rows[i] + 1) - offsets.get(rows.rows[i]);
        Segments.setInteger(target, offsets.width(), i, end);
      }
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

  private static void shift(
      Offsets offsets, int first, int count, long shift, MemorySegment target, int written) {
    long signs = 0;
    for (int i = 0; i < count; i++) {
      long end = offsets.get(first + i + 1L);
      signs |= end - offsets.get((long) first + i);
      Segments.setInteger(target, offsets.width(), (long) written + i, end + shift);
    }
    checkAscending(signs);
  }
}
