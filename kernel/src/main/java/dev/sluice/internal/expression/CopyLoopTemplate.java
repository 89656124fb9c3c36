package dev.sluice.internal.expression;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;

/** Widens or gathers a column's values. Each copy meets one pair of widths. */
final class CopyLoopTemplate implements FixedWidthReaders.Copying {
  @Override
  public void copy(
      MemorySegment buffer, int width, long mask, Rows rows, MemorySegment target, boolean wide) {
    MemorySegment data = Segments.local(buffer);
    MemorySegment lanes = Segments.local(target);
    long first = rows.first;
    int[] listed = rows.listed;
    int count = rows.count;
    for (int i = 0; i < count; i++) {
      long row = first >= 0 ? first + i : listed[i];
      long value;
      if (width == Long.BYTES) {
        value = data.get(JAVA_LONG_UNALIGNED, 8 * row);
      } else if (width == Integer.BYTES) {
        value = data.get(JAVA_INT_UNALIGNED, 4 * row);
      } else if (width == Short.BYTES) {
        value = data.get(JAVA_SHORT_UNALIGNED, 2 * row);
      } else {
        value = data.get(JAVA_BYTE, row);
      }
      if (wide) {
        lanes.set(JAVA_LONG_UNALIGNED, 8L * i, value & mask);
      } else {
        lanes.set(JAVA_INT_UNALIGNED, 4L * i, (int) (value & mask));
      }
    }
  }
}
