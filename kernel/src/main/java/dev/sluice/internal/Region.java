package dev.sluice.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * A buffer of input, read eight bytes at a time at offsets that the data dictates.
 *
 * <p>A {@link MemorySegment} checks its class, thread and lifetime on each access, and C2 cannot
 * hoist that out of a loop with branches. This checks the one thing that varies: the bounds.
 */
public final class Region {
  /** Tells C2 that an address is in range of the constant segment, whose own checks then vanish. */
  private static final long ADDRESS_BITS = (1L << 62) - 1;

  private final long address;
  private final long size;
  private final long tailStart;
  private final long tail;

  public Region(MemorySegment segment) {
    address = segment.address();
    size = segment.byteSize();
    tailStart = Math.max(0, size - Long.BYTES);
    tail = Segments.paddedLong(segment, tailStart);
  }

  public long size() {
    return size;
  }

  /** The eight bytes at an offset from 0 to the size, with zeros for those past the end. */
  public long word(long offset) {
    if (Long.compareUnsigned(offset, tailStart) < 0) {
      return Segments.ALL_MEMORY.get(JAVA_LONG_UNALIGNED, (address + offset) & ADDRESS_BITS);
    }
    long halfShift = (Objects.checkIndex(offset, size + 1) - tailStart) * (Byte.SIZE / 2);
    return tail >>> halfShift >>> halfShift;
  }
}
