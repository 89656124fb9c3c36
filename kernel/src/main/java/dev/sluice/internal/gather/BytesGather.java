package dev.sluice.internal.gather;

import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Gathers strings and binaries that lie end to end behind offsets. */
final class BytesGather {
  private final Values.Bytes column;
  private final OffsetGather offsets;
  private final ShortStrings.@Nullable Measured[] shortStrings;

  private BytesGather(Values.Bytes column, Level level, Output output) {
    this.column = column;
    offsets = new OffsetGather(column.offsets(), column.data().byteSize(), level, output);
    shortStrings = new ShortStrings.Measured[level.picks.morsels()];
  }

  static void plan(Values.Bytes column, Level level, Output output) {
    if (level.slices() && column.offsets().get(level.picks.next(0)) == 0) {
      shareWithOffsets(column, level, output);
      return;
    }
    BytesGather gather = new BytesGather(column, level, output);
    level.first.perMorsel(
        column.vector(), level.slices() ? gather.offsets::measure : gather::measure);
    level.between(
        column.vector(),
        () -> {
          long size = gather.offsets.sum();
          if (level.slices()) {
            output.add(
                level.buffers.share(
                    column.vector().getDataBuffer(),
                    column.offsets().get(level.picks.next(0)),
                    size));
            level.second.perMorsel(column.vector(), gather.offsets::copy);
          } else {
            MemorySegment target = output.add(level.buffers.allocate(size));
            level.second.perMorsel(column.vector(), rows -> gather.copy(rows, target));
          }
        });
  }

  /**
   * Later runs get new offsets instead, since Arrow would write out the removed rows' bytes before
   * them.
   */
  private static void shareWithOffsets(Values.Bytes column, Level level, Output output) {
    long first = level.picks.next(0);
    long count = level.picks.count();
    long width = column.offsets().width();
    Pass.guarded(
        column.vector(),
        () -> {
          output.add(
              level.buffers.share(
                  column.vector().getOffsetBuffer(), first * width, (count + 1) * width));
          output.add(
              level.buffers.share(
                  column.vector().getDataBuffer(), 0, column.offsets().get(first + count)));
        });
  }

  private void measure(MorselRows rows) {
    ShortStrings.Measured measured =
        rows.hasLongRuns()
            ? null
            : ShortStrings.measure(column.data(), offsets.source(rows), rows, offsets.target(rows));
    shortStrings[rows.morsel] = measured;
    if (measured == null) {
      offsets.measure(rows);
    } else {
      offsets.setSize(rows.morsel, measured.size());
    }
  }

  private void copy(MorselRows rows, MemorySegment buffer) {
    long start = offsets.start(rows.morsel);
    // Ends where the next morsel's values start, so that no excess can reach those.
    MemorySegment target = buffer.asSlice(0, offsets.start(rows.morsel + 1));
    ShortStrings.Measured measured = shortStrings[rows.morsel];
    if (measured != null) {
      ShortStrings.copy(
          measured,
          rows.rowCount,
          new Offsets(offsets.target(rows), column.offsets().width()),
          target,
          start);
      return;
    }
    offsets.copy(
        rows, (from, to, size) -> MemorySegment.copy(column.data(), from, target, to, size));
  }
}
