package dev.sluice.formats.ipc;

import dev.sluice.internal.Vectors;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * A record batch that threads share, from which each loads the columns and rows that it needs. A
 * compressed buffer is inflated when it is first needed, once.
 */
final class Body implements AutoCloseable {
  private final ArrowRecordBatch batch;
  private final List<Slot> columns;
  private final BufferAllocator allocator;
  private final CodecType codec;
  private final @Nullable ArrowBuf[] inflated;
  private final AtomicInteger owners = new AtomicInteger(1);

  /** Takes over the batch, even if it throws. */
  Body(ArrowRecordBatch batch, List<Field> fields, BufferAllocator allocator) {
    this.batch = batch;
    this.allocator = allocator;
    this.inflated = new ArrowBuf[batch.getBuffers().size()];
    try {
      this.codec = CodecType.fromCompressionType(batch.getBodyCompression().getCodec());
      this.columns = Slot.of(fields, batch);
      for (Slot column : columns) {
        Damage.unless(node(column).getLength() == rowCount(), "columns differ in length");
      }
      Damage.unless(rowCount() >= 0, "a batch has a negative length");
    } catch (RuntimeException e) {
      batch.close();
      throw e;
    }
  }

  /** A batch of one column, which shares the vector's buffers. */
  static ArrowRecordBatch unload(FieldVector vector) {
    return new VectorUnloader(
            new VectorSchemaRoot(
                List.of(vector.getField()), List.of(vector), vector.getValueCount()))
        .getRecordBatch();
  }

  ArrowRecordBatch batch() {
    return batch;
  }

  int rowCount() {
    return batch.getLength();
  }

  /** About how many bytes the columns hold once they are inflated. */
  long decodedSize() {
    long size = 0;
    for (ArrowBuf stored : batch.getBuffers()) {
      boolean prefixed = codec != CodecType.NO_COMPRESSION && stored.capacity() >= Long.BYTES;
      size +=
          prefixed ? Math.clamp(stored.getLong(0), stored.capacity(), 1L << 40) : stored.capacity();
    }
    return size;
  }

  /** Some rows of a column, in this batch's own memory. {@code from} is a multiple of 8. */
  FieldVector load(int column, int from, int to) {
    Slot slot = columns.get(column);
    FieldVector vector = Vectors.create(slot.field(), allocator);
    try {
      new SliceLoader(this, allocator).load(vector, slot, from, to);
      return vector;
    } catch (RuntimeException e) {
      vector.close();
      throw Damage.from(e);
    }
  }

  ArrowFieldNode node(Slot slot) {
    return batch.getNodes().get(slot.node());
  }

  /** One of a field's buffers, uncompressed. It stays this batch's. */
  ArrowBuf buffer(Slot slot, int which) {
    int index = slot.buffer() + which;
    ArrowBuf stored = batch.getBuffers().get(index);
    if (codec == CodecType.NO_COMPRESSION || stored.capacity() == 0) {
      return stored;
    }
    synchronized (stored) {
      ArrowBuf buffer = inflated[index];
      if (buffer == null) {
        buffer = Compression.inflate(codec, stored, allocator);
        inflated[index] = buffer;
      }
      return buffer.slice(0, buffer.writerIndex());
    }
  }

  /** Adds an owner, who must close it too. */
  Body retain() {
    owners.incrementAndGet();
    return this;
  }

  @Override
  public void close() {
    if (owners.decrementAndGet() == 0) {
      batch.close();
      for (ArrowBuf buffer : inflated) {
        if (buffer != null) {
          buffer.close();
        }
      }
    }
  }
}
