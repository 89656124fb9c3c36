package dev.sluice.formats.parquet;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.jspecify.annotations.Nullable;

/** The buffers of one vector while they are filled, in the order of its layout. */
final class Buffers implements AutoCloseable {
  private final BufferAllocator allocator;
  private final int count;
  private final List<ArrowBuf> buffers = new ArrayList<>(3);
  private int nullCount;

  /** Starts with the validity; null if no value is NULL. */
  Buffers(int count, long @Nullable [] validity, BufferAllocator allocator) {
    this.allocator = allocator;
    this.count = count;
    if (validity == null) {
      buffers.add(allocator.getEmpty());
      return;
    }
    int words = Math.ceilDiv(count, Long.SIZE);
    MemorySegment.copy(validity, 0, add((long) words * Long.BYTES), JAVA_LONG_UNALIGNED, 0, words);
    nullCount = count;
    for (int i = 0; i < words; i++) {
      nullCount -= Long.bitCount(validity[i]);
    }
  }

  /** Adds a buffer, whose bytes are not yet set. */
  MemorySegment add(long size) {
    ArrowBuf buffer = allocator.buffer(size);
    buffers.add(buffer);
    return Segments.of(buffer).asSlice(0, size);
  }

  void add(int[] values) {
    MemorySegment to = add((long) values.length * Integer.BYTES);
    MemorySegment.copy(values, 0, to, JAVA_INT_UNALIGNED, 0, values.length);
  }

  void loadInto(FieldVector vector) {
    vector.loadFieldBuffers(new ArrowFieldNode(count, nullCount), buffers);
  }

  @Override
  public void close() {
    buffers.forEach(ArrowBuf::close);
  }
}
