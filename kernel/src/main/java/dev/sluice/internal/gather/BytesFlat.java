package dev.sluice.internal.gather;

import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;

/** Strings and binaries that lie end to end behind offsets. */
final class BytesFlat extends OffsetFlat {
  private static final int SAMPLED_ROWS = 128;

  private final MemorySegment data;
  private final Room room;
  private long sampledRows;
  private long sampledBytes;

  BytesFlat(Values.Bytes column, FlatGather gather) {
    super(column.vector(), column.offsets(), column.data().byteSize(), gather);
    data = column.data();
    room = new Room(gather.buffers);
  }

  @Override
  void sample(MorselRows rows) {
    int count = Math.min(rows.count, SAMPLED_ROWS);
    try {
      sampledBytes += Math.min(limit, OffsetGather.measure(offsets(rows), rows.rows(), count));
    } catch (IndexOutOfBoundsException _) {
      // The copy meets the same rows, and reports them.
    }
    sampledRows += count;
  }

  @Override
  long estimate(long rows) {
    return super.estimate(rows) + content(rows);
  }

  private long content(long rows) {
    double margin = rows > sampledRows ? 1.125 : 1;
    return (long)
        Math.min((double) limit, margin * rows * sampledBytes / Math.max(1, sampledRows) + 0.5);
  }

  @Override
  void reserve(long rows, boolean boldly) {
    super.reserve(rows, boldly);
    if (boldly) {
      room.resize(content(rows));
    }
  }

  @Override
  long write(MorselRows rows, Offsets ends) {
    long start = starts.start(rows.morsel);
    MemorySegment target = room.segment();
    if (starts.isSized(rows.morsel)) {
      // Another thread may be at the next morsel, which no excess must reach.
      long end = starts.start(rows.morsel + 1);
      if (end > target.byteSize()) {
        return -1;
      }
      target = target.asSlice(0, end);
    }
    if (rows.hasLongRuns()) {
      return start + OffsetGather.measure(rows, offsets(rows)) > target.byteSize()
          ? -1
          : OffsetGather.copy(
              rows, offsets(rows), ends, start, new OffsetGather.Bytes(data, target));
    }
    return new StringCopy(offsets(rows), data, rows, ends, target)
        .run(start, sampledBytes / Math.max(1, sampledRows));
  }

  @Override
  void settle() {
    super.settle();
    room.resize(starts.total());
  }

  @Override
  List<ArrowBuf> buffers(long rows) {
    return List.of(super.buffers(rows).getFirst(), room.cutTo(starts.total()));
  }
}
