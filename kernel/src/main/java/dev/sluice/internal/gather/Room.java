package dev.sluice.internal.gather;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.memory.ArrowBuf;

/** An output buffer that is filled before its size is certain. */
final class Room {
  /** Moving a buffer to save fewer bytes would not repay the allocation. */
  private static final long TRIFLE = 256;

  private final Buffers buffers;
  private ArrowBuf buffer;
  private MemorySegment segment = MemorySegment.NULL;

  Room(Buffers buffers) {
    this.buffers = buffers;
    buffer = buffers.allocate(0);
  }

  MemorySegment segment() {
    return segment;
  }

  /** Moves what has been written if there is too little room for this size, or far too much. */
  void resize(long bytes) {
    long capacity = segment.byteSize();
    if (bytes > capacity || capacity > bytes + bytes / 2 + TRIFLE) {
      ArrowBuf moved = buffers.allocate(bytes);
      MemorySegment.copy(segment, 0, Segments.of(moved), 0, Math.min(bytes, capacity));
      buffers.release(buffer);
      buffer = moved;
      segment = Segments.of(moved);
    }
  }

  /** The buffer, without the stale memory past its content. */
  ArrowBuf cutTo(long bytes) {
    return bytes == buffer.capacity() ? buffer : buffer.slice(0, bytes);
  }
}
