package dev.sluice.internal.gather;

import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/**
 * The offsets of lists or strings. A morsel whose start is known is copied at once, which tells its
 * size. Any other is only measured, so that the morsels after it can be placed.
 */
class OffsetFlat extends Flat {
  final Offsets source;
  final long limit;
  final Chain starts;

  private final Room room;
  private MemorySegment ends = MemorySegment.NULL;

  /** No offset may exceed {@code limit}. */
  OffsetFlat(FieldVector vector, Offsets source, long limit, FlatGather gather) {
    super(vector, gather.morsels);
    this.source = source;
    this.limit = limit;
    starts = new Chain(gather.morsels);
    room = new Room(gather.buffers);
  }

  @Override
  long estimate(long rows) {
    return rows * source.width();
  }

  @Override
  void reserve(long rows, boolean boldly) {
    room.resize((rows + 1) * source.width());
    Segments.setInteger(room.segment(), source.width(), 0, 0);
    ends = room.segment().asSlice(source.width());
  }

  @Override
  final boolean copy(MorselRows rows) {
    int morsel = rows.morsel;
    boolean placed = starts.knowsStart(morsel);
    long size = rows.count == 0 ? 0 : -1;
    if (placed && size < 0 && rows.fits(ends, source.width())) {
      size = write(rows, new Offsets(rows.target(ends, source.width()), source.width()));
    }
    copied[morsel] = size >= 0;
    if (!starts.isSized(morsel)) {
      starts.setSize(morsel, size >= 0 ? size : OffsetGather.measure(rows, offsets(rows)));
    }
    return placed || size >= 0;
  }

  /** A morsel's offsets in the input, one more than it has rows. */
  final Offsets offsets(MorselRows rows) {
    return new Offsets(rows.source(source.segment(), source.width(), 1), source.width());
  }

  /** Writes the ends of a morsel's values, and returns their size, or -1 if they find no room. */
  long write(MorselRows rows, Offsets target) {
    return OffsetGather.copy(rows, offsets(rows), target, starts.start(rows.morsel), null);
  }

  @Override
  void settle() {
    Objects.checkFromToIndex(starts.total(), limit, limit);
  }

  @Override
  List<ArrowBuf> buffers(long rows) {
    return List.of(room.cutTo((rows + 1) * source.width()));
  }
}
