package dev.sluice.internal.gather;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Owns the buffers of one gather until vectors have taken their own references, or it has failed.
 */
final class Buffers implements AutoCloseable {
  /** An allocation takes longer than a gather of this much, so such buffers share a block. */
  private static final long MOST_SHARED_BYTES = 2048;

  /** Blocks grow fourfold from the one size to the other, so a tiny result stays small. */
  private static final long FIRST_BLOCK = 512;

  private static final long LARGEST_BLOCK = 8192;

  /** That of {@code malloc}, which native readers of decimals and views rely on. */
  private static final long ALIGNMENT = 16;

  private final BufferAllocator allocator;
  private final List<ArrowBuf> owned = new ArrayList<>();

  private @Nullable ArrowBuf block;
  private long used;

  Buffers(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  /** A buffer of exactly this size, not zeroed. */
  ArrowBuf allocate(long bytes) {
    if (bytes == 0) {
      return allocator.getEmpty();
    }
    if (bytes <= MOST_SHARED_BYTES) {
      return carve(bytes);
    }
    ArrowBuf buffer = PagePool.allocate(allocator, bytes);
    owned.add(buffer);
    // The allocator may round up. What lies outside is stale memory, which no one should see.
    return buffer.capacity() == bytes ? buffer : buffer.slice(0, bytes);
  }

  /** Frees a buffer that {@link #allocate} gave, unless it shares its block. */
  void release(ArrowBuf buffer) {
    if (buffer.capacity() > MOST_SHARED_BYTES) {
      buffer.close();
    }
  }

  long headroom() {
    return allocator.getHeadroom();
  }

  private ArrowBuf carve(long bytes) {
    if (block == null || used + bytes > block.capacity()) {
      long size = block == null ? FIRST_BLOCK : Math.min(LARGEST_BLOCK, 4 * block.capacity());
      block = allocator.buffer(Math.max(bytes, size));
      owned.add(block);
      used = 0;
    }
    ArrowBuf part = block.slice(used, bytes);
    used += (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    return part;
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
    for (ArrowBuf buffer : owned) {
      if (buffer.refCnt() > 0) {
        buffer.close();
      }
    }
  }
}
