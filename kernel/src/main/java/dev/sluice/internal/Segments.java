package dev.sluice.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;

/** Bounded access to Arrow's memory, so that a bad offset throws rather than crashes the JVM. */
public final class Segments {
  @SuppressWarnings("restricted") // Only ever handed out in slices the size of an Arrow buffer.
  static final MemorySegment ALL_MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private Segments() {}

  /** The whole of a buffer. The segment must not be used once the buffer is released. */
  public static MemorySegment of(ArrowBuf buffer) {
    long capacity = buffer.capacity();
    if (capacity > 0 && buffer.refCnt() <= 0) {
      throw new IllegalStateException("the buffer has been released");
    }
    return ALL_MEMORY.asSlice(buffer.memoryAddress(), capacity);
  }

  /**
   * The same memory with the same bounds, for a hot loop to call first. C2 keeps such a fresh
   * segment in registers and knows its class and lifetime, so that only the bounds check is left in
   * the loop.
   */
  public static MemorySegment local(MemorySegment segment) {
    return ALL_MEMORY.asSlice(segment.address(), segment.byteSize());
  }

  /** The eight bytes at an offset, with zeros for those past the end. */
  public static long paddedLong(MemorySegment segment, long offset) {
    return offset <= segment.byteSize() - Long.BYTES
        ? segment.get(JAVA_LONG_UNALIGNED, offset)
        : lastBytes(segment, offset);
  }

  private static long lastBytes(MemorySegment segment, long offset) {
    Objects.checkFromToIndex(offset, segment.byteSize(), segment.byteSize());
    long word = 0;
    for (long i = segment.byteSize() - 1; i >= offset; i--) {
      word = word << Byte.SIZE | Byte.toUnsignedLong(segment.get(JAVA_BYTE, i));
    }
    return word;
  }

  /** The signed integer at an index. Of one wider than eight bytes, the low eight. */
  public static long integer(MemorySegment segment, int width, long index) {
    if (width >= Long.BYTES) {
      return segment.get(JAVA_LONG_UNALIGNED, index * width);
    }
    if (width == Integer.BYTES) {
      return segment.get(JAVA_INT_UNALIGNED, index * Integer.BYTES);
    }
    return width == Short.BYTES
        ? segment.get(JAVA_SHORT_UNALIGNED, index * Short.BYTES)
        : segment.get(JAVA_BYTE, index);
  }

  /** Stores an integer of up to eight bytes at an index. */
  public static void setInteger(MemorySegment segment, int width, long index, long value) {
    switch (width) {
      case Integer.BYTES -> segment.set(JAVA_INT_UNALIGNED, index * Integer.BYTES, (int) value);
      case Long.BYTES -> segment.set(JAVA_LONG_UNALIGNED, index * Long.BYTES, value);
      case Byte.BYTES -> segment.set(JAVA_BYTE, index, (byte) value);
      default -> segment.set(JAVA_SHORT_UNALIGNED, index * Short.BYTES, (short) value);
    }
  }

  /** The float of two, four or eight bytes at an index. */
  public static double floating(MemorySegment segment, int width, long index) {
    if (width == Double.BYTES) {
      return segment.get(JAVA_DOUBLE_UNALIGNED, index * Double.BYTES);
    }
    return width == Float.BYTES
        ? segment.get(JAVA_FLOAT_UNALIGNED, index * Float.BYTES)
        : Float.float16ToFloat(segment.get(JAVA_SHORT_UNALIGNED, index * Short.BYTES));
  }
}
