package dev.sluice.formats.ipc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Sink;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.jspecify.annotations.Nullable;

/**
 * Writes an Arrow IPC file or stream. Each batch may bring dictionaries of its own. Of those, and
 * of the bytes behind views, only what its rows show is written.
 */
public final class IpcSink implements Sink {
  /** The two forms of Arrow IPC. */
  public enum Form {
    /** With a footer, for random access: {@code .arrow} and {@code .feather}. */
    FILE,
    /** For pipes: {@code .arrows}. */
    STREAM
  }

  private final BufferedChannel channel;
  private final WriteChannel out;
  private final Form form;
  private final Compression compression;
  private final BufferAllocator allocator;
  private final Schema stored;
  private final IpcSchema schema;
  private final Map<Long, WrittenDictionary> dictionaries = new LinkedHashMap<>();
  private final List<ArrowBlock> batchBlocks = new ArrayList<>();

  /** The columns that have dictionaries or views. */
  private final List<Integer> indirect;

  /**
   * The dictionaries that a file takes whole, and trims at the end: ordered ones, and those of
   * nested values, which Arrow cannot always append. The batches wait for their final indices.
   */
  private final Set<Long> takenWhole = new HashSet<>();

  private final HeldBatches held = new HeldBatches();

  /**
   * Prepares to write, and leaves the channel open at the end.
   *
   * @param types the dictionaries that the schema names; only their types count
   */
  public IpcSink(
      WritableByteChannel channel,
      Schema schema,
      DictionaryProvider types,
      Form form,
      Compression compression,
      BufferAllocator allocator) {
    this.channel = new BufferedChannel(channel);
    this.out = new WriteChannel(this.channel);
    this.form = form;
    this.compression = compression;
    this.allocator = allocator;
    List<Field> fields = new ArrayList<>();
    for (Field field : schema.getFields()) {
      fields.add(DictionaryUtility.toMessageFormat(field, types, new HashSet<>()));
    }
    this.stored = new Schema(fields, schema.getCustomMetadata());
    this.schema = IpcSchema.of(stored);
    for (Long id : this.schema.dictionaries().keySet()) {
      dictionaries.put(id, new WrittenDictionary(this.schema.values(id), allocator));
    }
    this.schema
        .dictionaries()
        .forEach(
            (id, each) -> {
              List<Field> inside = each.values().getChildren();
              if (form == Form.FILE
                  && (each.encoding().isOrdered() || !inside.isEmpty())
                  && inside.stream().noneMatch(f -> usesAny(f, dictionaries.keySet()))) {
                takenWhole.add(id);
              }
            });
    indirect =
        IntStream.range(0, fields.size()).filter(i -> isIndirect(fields.get(i))).boxed().toList();
  }

  private static boolean isIndirect(Field field) {
    return field.getDictionary() != null
        || Slot.isView(field)
        || field.getChildren().stream().anyMatch(IpcSink::isIndirect);
  }

  @Override
  public Encoded encode(Batch batch) {
    Pending pending = new Pending(batch);
    try {
      pending.prepare();
      return pending;
    } catch (RuntimeException e) {
      pending.close();
      throw Damage.from(e);
    }
  }

  private final class Pending implements Encoded {
    private final Batch batch;
    private @Nullable Filtered trimmed;
    private @Nullable Outgoing rows;
    private @Nullable ArrowRecordBatch message;

    Pending(Batch batch) {
      this.batch = batch;
    }

    void prepare() {
      List<FieldVector> columns = new ArrayList<>(batch.rows().getFieldVectors());
      int count = batch.rowCount();
      trimmed =
          Selection.all(count)
              .gather(
                  root(indirect.stream().map(columns::get).toList(), count),
                  batch.dictionaries(),
                  allocator);
      for (int i = 0; i < indirect.size(); i++) {
        columns.set(indirect.get(i), trimmed.rows().getVector(i));
      }
      ArrowRecordBatch unloaded = new VectorUnloader(root(columns, count)).getRecordBatch();
      rows = new Outgoing(unloaded, schema.schema().getFields(), allocator);
      message = rows.toBatch(compression);
    }

    @Override
    public long size() {
      return Objects.requireNonNull(message).computeBodyLength();
    }

    @Override
    public void write() throws IOException {
      start();
      for (long id : takenWhole) {
        dictionary(id).reserve(batch.dictionaries().lookup(id).getVector());
      }
      updateDictionaries(Objects.requireNonNull(trimmed).dictionaries());
      if (!takenWhole.isEmpty()) {
        Objects.requireNonNull(rows).remap(IpcSink.this::mapping);
        try (ArrowRecordBatch remapped = rows.toBatch(Compression.NONE)) {
          held.add(remapped);
        }
        return;
      }
      if (dictionaries.values().stream().allMatch(each -> each.mapping() == null)) {
        writeBatch(Objects.requireNonNull(message));
        return;
      }
      writeRemapped(Objects.requireNonNull(rows));
    }

    @Override
    public void close() {
      try (batch;
          Filtered _ = trimmed;
          Outgoing _ = rows;
          ArrowRecordBatch _ = message) {
        trimmed = null;
        rows = null;
        message = null;
      }
    }
  }

  private static VectorSchemaRoot root(List<FieldVector> columns, int rowCount) {
    return new VectorSchemaRoot(
        columns.stream().map(FieldVector::getField).toList(), columns, rowCount);
  }

  private void writeRemapped(Outgoing rows) throws IOException {
    rows.remap(this::mapping);
    try (ArrowRecordBatch remapped = rows.toBatch(compression)) {
      writeBatch(remapped);
    }
  }

  private void writeBatch(ArrowRecordBatch batch) throws IOException {
    ArrowBlock block = MessageSerializer.serialize(out, batch);
    if (form == Form.FILE) {
      batchBlocks.add(block);
    }
    channel.flush();
  }

  private void start() throws IOException {
    if (out.getCurrentPosition() == 0) {
      if (form == Form.FILE) {
        out.write(MappedMessages.MAGIC.getBytes(US_ASCII));
        out.align();
      }
      MessageSerializer.serialize(out, stored);
    }
  }

  private void updateDictionaries(DictionaryProvider provider) throws IOException {
    Set<Long> changed = new HashSet<>();
    for (Map.Entry<Long, WrittenDictionary> each : dictionaries.entrySet()) {
      long id = each.getKey();
      FieldVector values = provider.lookup(id).getVector();
      if (each.getValue().changesTo(values) || usesAny(schema.values(id), changed)) {
        changed.add(id);
        if (form == Form.FILE) {
          each.getValue().merge(values, provider, this::mapping);
        } else {
          writeDictionary(id, values);
        }
      }
    }
  }

  private static boolean usesAny(Field field, Set<Long> ids) {
    return (field.getDictionary() != null && ids.contains(field.getDictionary().getId()))
        || field.getChildren().stream().anyMatch(child -> usesAny(child, ids));
  }

  private int @Nullable [] mapping(long id) {
    return dictionary(id).mapping();
  }

  private WrittenDictionary dictionary(long id) {
    return Objects.requireNonNull(dictionaries.get(id));
  }

  private ArrowBlock writeDictionary(long id, FieldVector values) throws IOException {
    try (Outgoing all = new Outgoing(Body.unload(values), List.of(schema.values(id)), allocator)) {
      all.remap(this::mapping);
      try (var message = new ArrowDictionaryBatch(id, all.toBatch(compression), false)) {
        return MessageSerializer.serialize(out, message);
      }
    }
  }

  @Override
  public void finish() throws IOException {
    start();
    List<ArrowBlock> dictionaryBlocks = new ArrayList<>();
    if (form == Form.FILE) {
      for (Map.Entry<Long, WrittenDictionary> each : dictionaries.entrySet()) {
        try (Filtered values = each.getValue().finish()) {
          dictionaryBlocks.add(writeDictionary(each.getKey(), values.rows().getVector(0)));
        }
      }
      held.replay(
          allocator,
          batch -> {
            try (Outgoing rows = new Outgoing(batch, schema.schema().getFields(), allocator)) {
              writeRemapped(rows);
            }
          });
    }
    ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
    if (form == Form.FILE) {
      long length = out.write(new ArrowFooter(stored, dictionaryBlocks, batchBlocks), false);
      out.writeIntLittleEndian(Math.toIntExact(length));
      out.write(MappedMessages.MAGIC.getBytes(US_ASCII));
    }
    channel.flush();
  }

  @Override
  public void close() throws IOException {
    dictionaries.values().forEach(WrittenDictionary::close);
    held.close();
  }
}
