package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthViewVector;

/** Gathers string and binary views, and retains the buffers that they point into. */
final class ViewGather {
  private ViewGather() {}

  static void plan(Values.Views column, Level level, Output output) {
    level.addFixed(column.vector(), column.vector().getDataBuffer(), Values.Views.WIDTH, output);
    MemorySegment gathered = Segments.of(output.buffers.getLast());
    long[] sizes = column.buffers().stream().mapToLong(MemorySegment::byteSize).toArray();
    level.first.perMorsel(
        column.vector(),
        rows -> {
          if (!pointInside(rows.target(gathered, Values.Views.WIDTH), sizes)) {
            checkUnlessNull(column, level.picks, rows);
          }
        });
    for (ArrowBuf buffer : ((BaseVariableWidthViewVector) column.vector()).getDataBuffers()) {
      output.add(level.buffers.share(buffer));
    }
  }

  /** Looks at views that were just gathered, and so are in the cache. */
  private static boolean pointInside(MemorySegment views, long[] sizes) {
    long signs = 0;
    for (long at = 0; at < views.byteSize(); at += Values.Views.WIDTH) {
      long length = Integer.toUnsignedLong(views.get(JAVA_INT_UNALIGNED, at));
      int buffer = views.get(JAVA_INT_UNALIGNED, at + 2 * Integer.BYTES);
      long offset = Integer.toUnsignedLong(views.get(JAVA_INT_UNALIGNED, at + 3 * Integer.BYTES));
      long size = Integer.compareUnsigned(buffer, sizes.length) < 0 ? sizes[buffer] : 0;
      // Negative if the value is not inline, and also ends past its buffer.
      signs |= (Values.Views.MAX_INLINE - length) & (size - offset - length);
    }
    return signs >= 0;
  }

  /** Asking for a length checks the view. That of a NULL may hold anything. */
  private static void checkUnlessNull(Values.Views column, Picks picks, MorselRows rows) {
    ByteCells cells = new ByteCells(column);
    int end = rows.firstRow + rows.rowCount;
    for (int row = picks.next(rows.firstRow); row < end; row = picks.next(row + 1)) {
      if (Bits.get(column.validity(), row)) {
        int _ = cells.length(row);
      }
    }
  }
}
