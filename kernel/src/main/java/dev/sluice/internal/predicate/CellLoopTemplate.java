package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The loop that each {@link CellTest} gets a copy of, for each width of offsets. */
final class CellLoopTemplate implements CellTest.Loop {
  @Override
  public void flag(
      CellTest test,
      Offsets bounds,
      MemorySegment bytes,
      char @Nullable [] rows,
      int count,
      byte[] flags) {
    MemorySegment offsets = Segments.local(bounds.segment());
    MemorySegment data = Segments.local(bytes);
    boolean wide = bounds.width() == Long.BYTES;
    long lengths = 0;
    for (int i = 0; i < count; i++) {
      int row = rows == null ? i : rows[i];
      long start =
          wide
              ? offsets.get(JAVA_LONG_UNALIGNED, 8L * row)
              : offsets.get(JAVA_INT_UNALIGNED, 4L * row);
      long length =
          wide
              ? offsets.get(JAVA_LONG_UNALIGNED, 8L * row + 8) - start
              : offsets.get(JAVA_INT_UNALIGNED, 4L * row + 4) - start;
      lengths |= length;
      flags[row] = (byte) test.passes(data, start, (int) length);
    }
    Objects.checkIndex(lengths, Integer.MAX_VALUE + 1L);
  }
}
