package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.CopyVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.jspecify.annotations.Nullable;

/** Gathers string and binary views. What they point to is retained if it may be, or else copied. */
final class ViewGather {
  private static final int WIDTH = Values.Views.WIDTH;

  private final Values.Views column;

  /** The sizes of the buffers, and then 0 for every index that is out of range. */
  private final long[] sizes;

  ViewGather(Values.Views column) {
    this.column = column;
    sizes =
        Arrays.copyOf(
            column.buffers().stream().mapToLong(MemorySegment::byteSize).toArray(),
            column.buffers().size() + 1);
  }

  static Flat flat(Values.Views column, FlatGather flats) {
    return new FixedFlat(column.vector(), WIDTH, flats, new ViewGather(column)::checkAndCopy);
  }

  /** Plans the buffers that the views point into. */
  static void plan(Values.Views column, Level level, Output output) {
    if (!level.mayShare) {
      level.afterwards(column.vector(), () -> ViewBytes.copy(column, level, output));
      return;
    }
    for (ArrowBuf buffer : ((BaseVariableWidthViewVector) column.vector()).getDataBuffers()) {
      output.add(level.buffers.shareWritten(buffer));
    }
  }

  /**
   * Checks a morsel's picked views while copying them, when the processor is waiting for memory
   * anyway.
   */
  void checkAndCopy(MorselRows rows, @Nullable MemorySegment target) {
    MemorySegment views = rows.source(column.views(), WIDTH, 0);
    if (Prefetch.pays(rows.count, views.byteSize())) {
      Prefetch.rows(views, WIDTH, rows.rows(), rows.count);
    }
    boolean inside;
    if (target != null && column.buffers().isEmpty() && Simd.suits(rows.rowCount)) {
      inside =
          CopyVectors.copyBlocks(views, rows.rows(), rows.count, target) <= Values.Views.MAX_INLINE;
    } else {
      inside = pointInside(views, rows.rows(), rows.count, target);
    }
    if (!inside) {
      checkUnlessNull(rows);
    }
  }

  private boolean pointInside(
      MemorySegment from, char[] rows, int count, @Nullable MemorySegment copyTo) {
    MemorySegment views = Segments.local(from);
    MemorySegment target = Segments.local(copyTo != null ? copyTo : MemorySegment.NULL);
    long signs = 0;
    for (int i = 0; i < count; i++) {
      long head = views.get(JAVA_LONG_UNALIGNED, (long) rows[i] * WIDTH);
      long place = views.get(JAVA_LONG_UNALIGNED, (long) rows[i] * WIDTH + Long.BYTES);
      if (copyTo != null) {
        target.set(JAVA_LONG_UNALIGNED, (long) i * WIDTH, head);
        target.set(JAVA_LONG_UNALIGNED, (long) i * WIDTH + Long.BYTES, place);
      }
      long length = Integer.toUnsignedLong((int) head);
      long size = sizes[(int) Math.min(Integer.toUnsignedLong((int) place), sizes.length - 1L)];
      // Negative if the value is not inline, and also ends past its buffer.
      signs |= (Values.Views.MAX_INLINE - length) & (size - (place >>> Integer.SIZE) - length);
    }
    return signs >= 0;
  }

  /** Moving to a cell checks its view. That of a NULL may hold anything. */
  private void checkUnlessNull(MorselRows rows) {
    ByteCells cells = new ByteCells(column);
    for (int i = 0; i < rows.count; i++) {
      int row = rows.firstRow + rows.rows()[i];
      if (Bits.get(column.validity(), row)) {
        cells.moveTo(row);
      }
    }
  }
}
