package dev.sluice.internal.gather;

import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;

/** Gathers strings and binaries that lie end to end behind offsets. */
final class BytesGather {
  /**
   * Short values are copied as one block of this size, and the next value overwrites the excess.
   */
  private static final int BLOCK = 16;

  /** Beyond this, a call to the system's copy beats a loop over blocks. */
  private static final int MAX_BLOCKWISE = 128;

  private BytesGather() {}

  static void plan(Values.Bytes column, Level level, Output output) {
    OffsetGather offsets =
        new OffsetGather(
            column.vector(), column.offsets(), column.data().byteSize(), level, output);
    level.afterMeasuring(
        column.vector(),
        () -> {
          long size = offsets.sum();
          if (level.slices()) {
            output.add(
                level.buffers.share(
                    column.vector().getDataBuffer(),
                    column.offsets().get(level.picks.next(0)),
                    size));
            level.copy.perMorsel(column.vector(), offsets::copy);
          } else {
            MemorySegment target = output.add(level.buffers.allocate(size));
            level.copy.perMorsel(
                column.vector(), rows -> copy(column.data(), offsets, rows, target));
          }
        });
  }

  private static void copy(
      MemorySegment data, OffsetGather offsets, MorselRows rows, MemorySegment buffer) {
    long base = offsets.start(rows.morsel);
    MemorySegment target = buffer.asSlice(base, offsets.start(rows.morsel + 1) - base);
    Offsets source = offsets.source(rows);
    if (rows.runs == 0) {
      copyRows(data, source, rows.rows, rows.count, target, offsets.target(rows), base);
      return;
    }
    offsets.copy(rows);
    long written = 0;
    for (int run = 0; run < rows.runs; run++) {
      long start = source.get(rows.runStart(run));
      long length = source.get(rows.runEnd(run)) - start;
      MemorySegment.copy(data, start, target, written, length);
      written += length;
    }
  }

  private static void copyRows(
      MemorySegment data,
      Offsets offsets,
      char[] rows,
      int count,
      MemorySegment target,
      MemorySegment ends,
      long base) {
    long written = 0;
    for (int i = 0; i < count; i++) {
      long start = offsets.get(rows[i]);
      long length = offsets.get(rows[i] + 1) - start;
      if (length > MAX_BLOCKWISE
          || start + length > data.byteSize() - BLOCK
          || written + length > target.byteSize() - BLOCK) {
        MemorySegment.copy(data, start, target, written, length);
      } else {
        FixedGather.copyPair(data, start, target, written);
        for (int done = BLOCK; done < length; done += BLOCK) {
          FixedGather.copyPair(data, start + done, target, written + done);
        }
      }
      written += length;
      Segments.setInteger(ends, offsets.width(), i, base + written);
    }
  }
}
