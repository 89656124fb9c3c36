package dev.sluice.internal.gather;

import dev.sluice.internal.Apart;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/** A buffer with the same number of bytes for each row. */
final class FixedFlat extends Flat {
  /** Fills a morsel's part of the output. */
  @FunctionalInterface
  interface Filler {
    void fill(MorselRows rows, MemorySegment target);
  }

  private final int width;
  private final Filler filler;
  private final Room room;

  FixedFlat(FieldVector vector, int width, FlatGather gather, Filler filler) {
    super(vector, gather.morsels);
    this.width = width;
    this.filler = filler;
    room = new Room(gather.buffers);
  }

  @Override
  long estimate(long rows) {
    return rows * width;
  }

  @Override
  void reserve(long rows, boolean boldly) {
    room.resize(rows * width);
  }

  @Override
  boolean copy(MorselRows rows) {
    if (rows.fits(room.segment(), width)) {
      if (rows.count > 0) {
        Apart.run(() -> filler.fill(rows, rows.target(room.segment(), width)));
      }
      copied[rows.morsel] = true;
    }
    return true;
  }

  @Override
  List<ArrowBuf> buffers(long rows) {
    return List.of(room.cutTo(rows * width));
  }
}
