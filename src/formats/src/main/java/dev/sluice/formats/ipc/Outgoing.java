package dev.sluice.formats.ipc;

import dev.sluice.DataException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** A batch on its way out, whose buffers can be replaced without touching the vectors it shares. */
final class Outgoing implements AutoCloseable {
  private final int rowCount;
  private final List<Part> parts = new ArrayList<>();
  private final BufferAllocator allocator;

  private record Part(Field field, ArrowFieldNode node, List<ArrowBuf> buffers) {
    boolean isValid(int row) {
      return node.getNullCount() == 0 || BitVectorHelper.get(buffers.getFirst(), row) != 0;
    }

    void replace(int index, ArrowBuf buffer) {
      buffers.set(index, buffer).close();
    }
  }

  /** Takes over a batch that was just unloaded. */
  Outgoing(ArrowRecordBatch unloaded, List<Field> fields, BufferAllocator allocator) {
    this.rowCount = unloaded.getLength();
    this.allocator = allocator;
    try (unloaded) {
      for (Slot slot : Slot.flatten(Slot.of(fields, unloaded))) {
        List<ArrowBuf> buffers = new ArrayList<>();
        for (int i = 0; i < slot.bufferCount(); i++) {
          ArrowBuf buffer = unloaded.getBuffers().get(slot.buffer() + i);
          buffer.getReferenceManager().retain();
          // Not by its writer index: Arrow leaves that at 0 in the data behind some views.
          boolean viewData = i >= 2 && Slot.isView(slot.field());
          buffers.add(buffer.slice(0, viewData ? buffer.capacity() : buffer.writerIndex()));
        }
        parts.add(new Part(slot.field(), unloaded.getNodes().get(slot.node()), buffers));
      }
    }
  }

  /** Translates dictionary indices. {@code mappings} gives null for an id whose indices hold. */
  void remap(LongFunction<int @Nullable []> mappings) {
    for (Part part : parts) {
      DictionaryEncoding encoding = part.field.getDictionary();
      int[] mapping = encoding == null ? null : mappings.apply(encoding.getId());
      if (encoding != null && mapping != null) {
        remap(part, encoding.getIndexType(), mapping);
      }
    }
  }

  private void remap(Part part, ArrowType.Int type, int[] mapping) {
    int width = type.getBitWidth() / Byte.SIZE;
    int highest =
        (int) ((1L << Math.min(31, type.getBitWidth() - (type.getIsSigned() ? 1 : 0))) - 1);
    long size = (long) part.node.getLength() * width;
    ArrowBuf from = part.buffers.get(1);
    try (ArrowBuf to = allocator.buffer(size)) {
      to.setZero(0, size);
      for (int row = 0; row < part.node.getLength(); row++) {
        if (!part.isValid(row)) {
          continue;
        }
        long at = (long) row * width;
        long old =
            switch (width) {
              case 1 -> from.getByte(at) & 0xFF;
              case 2 -> from.getShort(at) & 0xFFFF;
              case 4 -> from.getInt(at);
              default -> from.getLong(at);
            };
        Damage.unless(old >= 0 && old < mapping.length, "an index lies outside its dictionary");
        int index = mapping[(int) old];
        if (index > highest) {
          throw new DataException(
              ("the dictionaries of column '%s' together have more values than its %d-bit indices"
                      + " can number, and an Arrow file has only one; write an .arrows stream")
                  .formatted(part.field.getName(), type.getBitWidth()));
        }
        switch (width) {
          case 1 -> to.setByte(at, index);
          case 2 -> to.setShort(at, index);
          default -> to.setInt(at, index);
        }
      }
      part.replace(1, retained(to, size));
    }
  }

  private static ArrowBuf retained(ArrowBuf buffer, long length) {
    buffer.getReferenceManager().retain();
    return buffer.slice(0, length);
  }

  /** The batch as it is now, which the caller closes. */
  ArrowRecordBatch toBatch(Compression compression) {
    CompressionCodec codec = compression.codec();
    List<ArrowFieldNode> nodes = new ArrayList<>();
    List<Long> dataBuffers = new ArrayList<>();
    List<ArrowBuf> buffers = new ArrayList<>();
    try {
      for (Part part : parts) {
        nodes.add(part.node);
        if (Slot.isView(part.field)) {
          dataBuffers.add(part.buffers.size() - 2L);
        }
        for (ArrowBuf buffer : part.buffers) {
          buffers.add(codec.compress(allocator, retained(buffer, buffer.capacity())));
        }
      }
      return new ArrowRecordBatch(
          rowCount,
          nodes,
          buffers,
          CompressionUtil.createBodyCompression(codec),
          dataBuffers,
          true);
    } finally {
      buffers.forEach(ArrowBuf::close);
    }
  }

  @Override
  public void close() {
    parts.forEach(part -> part.buffers.forEach(ArrowBuf::close));
    parts.clear();
  }
}
