package dev.sluice.formats.ipc;

import dev.sluice.DataException;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.Scan;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Hands out batches with the dictionaries in force, and cuts large ones so that threads share. */
final class IpcScan implements Scan {
  /** What a chunk gathers then fits a cache, and the allocator reuses its memory. */
  private static final long SLICE_BYTES = 8 << 20;

  private static final int MAX_SLICE_ROWS = 1 << 20;

  private final String name;
  private final Messages messages;
  private final IpcSchema schema;
  private final BufferAllocator allocator;
  private final boolean sliceable;

  /** By id, a dictionary and the deltas that have followed it. */
  private final Map<Long, GrowingDictionary> dictionaries = new HashMap<>();

  private @Nullable Body batch;
  private int sliceRows;
  private int nextRow;
  private long rowsBefore;
  private long bytesCounted;

  IpcScan(String name, Messages messages, IpcSchema schema, BufferAllocator allocator) {
    this.name = name;
    this.messages = messages;
    this.schema = schema;
    this.allocator = allocator;
    this.sliceable = schema.schema().getFields().stream().allMatch(SliceLoader::canSlice);
  }

  @Override
  public @Nullable Chunk next() throws IOException {
    try {
      while (batch == null || nextRow == batch.rowCount()) {
        releaseBatch();
        Message message = messages.next();
        if (message == null) {
          return null;
        }
        read(message);
      }
      return slice(batch);
    } catch (RuntimeException e) {
      throw Damage.from(e) instanceof DataException damage
          ? new DataException(name + ": " + damage.reason())
          : e;
    }
  }

  private Chunk slice(Body body) {
    Map<Long, Body> inForce = new HashMap<>();
    for (Long id : schema.dictionaries().keySet()) {
      // A column of NULLs may come before its dictionary, which is then empty.
      inForce.put(id, dictionary(id).values());
    }
    int from = nextRow;
    int left = body.rowCount() - from;
    int count = Math.min(sliceRows, left);
    long size = (long) ((double) (messages.position() - bytesCounted) * count / left);
    nextRow += count;
    bytesCounted += size;
    rowsBefore += count;
    IpcChunk.Extent extent = new IpcChunk.Extent(name, rowsBefore - count, from, nextRow, size);
    return new IpcChunk(schema, body, inForce, extent, allocator);
  }

  private void read(Message message) throws IOException {
    switch (message.headerType()) {
      case MessageHeader.RecordBatch -> {
        RecordBatch header = (RecordBatch) message.header(new RecordBatch());
        Body body = body(message, header, schema.schema().getFields());
        batch = body;
        nextRow = 0;
        sliceRows = sliceRows(body);
      }
      case MessageHeader.DictionaryBatch -> {
        DictionaryBatch header = (DictionaryBatch) message.header(new DictionaryBatch());
        List<Field> values = List.of(schema.values(header.id()));
        GrowingDictionary dictionary = dictionary(header.id());
        if (!header.isDelta()) {
          dictionary.close();
        }
        dictionary.add(body(message, header.data(), values));
      }
      default -> throw Damage.of("a message is neither a batch nor a dictionary");
    }
  }

  private GrowingDictionary dictionary(long id) {
    return dictionaries.computeIfAbsent(
        id, _ -> new GrowingDictionary(schema.values(id), allocator));
  }

  private Body body(Message message, RecordBatch header, List<Field> fields) throws IOException {
    if (header.length() > Integer.MAX_VALUE) {
      throw new DataException("a batch has " + header.length() + " rows; Arrow Java takes 2^31-1");
    }
    ArrowBuf bytes = messages.body(message.bodyLength());
    try {
      return new Body(MessageSerializer.deserializeRecordBatch(header, bytes), fields, allocator);
    } catch (IOException e) {
      throw Damage.of(String.valueOf(e.getMessage()));
    }
  }

  private int sliceRows(Body body) {
    long slices =
        Math.max(body.decodedSize() / SLICE_BYTES, Math.ceilDiv(body.rowCount(), MAX_SLICE_ROWS));
    return sliceable && slices > 1
        ? (int) (Math.ceilDiv(body.rowCount(), slices * Long.SIZE) * Long.SIZE)
        : body.rowCount();
  }

  private void releaseBatch() {
    if (batch != null) {
      batch.close();
      batch = null;
    }
  }

  @Override
  public void close() throws IOException {
    releaseBatch();
    dictionaries.values().forEach(GrowingDictionary::close);
    dictionaries.clear();
    messages.close();
  }
}
