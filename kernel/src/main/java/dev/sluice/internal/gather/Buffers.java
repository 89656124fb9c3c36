package dev.sluice.internal.gather;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * Owns the buffers of one gather until vectors have taken their own references, or it has failed.
 */
final class Buffers implements AutoCloseable {
  private final BufferAllocator allocator;
  private final List<ArrowBuf> owned = new ArrayList<>();

  Buffers(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  /** A buffer of exactly this size, not zeroed. */
  ArrowBuf allocate(long bytes) {
    if (bytes == 0) {
      return allocator.getEmpty();
    }
    ArrowBuf buffer = allocator.buffer(bytes);
    owned.add(buffer);
    FreshPages.prepare(buffer.memoryAddress(), bytes);
    // The allocator may round up. What lies beyond is stale memory, which no one should see.
    return buffer.capacity() == bytes ? buffer : buffer.slice(0, bytes);
  }

  /**
   * Part of an input buffer. Only allocators with one root can share, so otherwise it is a copy.
   */
  ArrowBuf share(ArrowBuf source, long offset, long bytes) {
    MemorySegment part = Segments.of(source).asSlice(offset, bytes);
    if (bytes > 0
        && source.getReferenceManager().getAllocator().getRoot().equals(allocator.getRoot())) {
      return source.slice(offset, bytes);
    }
    ArrowBuf copy = allocate(bytes);
    Segments.of(copy).copyFrom(part);
    return copy.writerIndex(bytes);
  }

  ArrowBuf share(ArrowBuf source) {
    return share(source, 0, source.capacity());
  }

  /**
   * The bytes behind views. Only the writer index tells where they end and stale memory starts, and
   * an IPC writer sends all up to it. A buffer that was filled by address has none.
   */
  ArrowBuf shareWritten(ArrowBuf source) {
    return source.writerIndex() > 0 ? share(source, 0, source.writerIndex()) : share(source);
  }

  @Override
  public void close() {
    owned.forEach(ArrowBuf::close);
  }
}
