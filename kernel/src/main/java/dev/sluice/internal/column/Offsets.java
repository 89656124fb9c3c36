package dev.sluice.internal.column;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** A buffer of 32-bit or 64-bit offsets. */
public record Offsets(MemorySegment segment, int width) {
  public long get(long index) {
    return width == Integer.BYTES
        ? segment.get(JAVA_INT_UNALIGNED, index * Integer.BYTES)
        : segment.get(JAVA_LONG_UNALIGNED, index * Long.BYTES);
  }
}
