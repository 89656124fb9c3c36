package dev.sluice.delta;

import dev.sluice.delta.DeltaTypes.Naming;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Sink;
import dev.sluice.formats.input.Widening;
import dev.sluice.formats.storage.Storage;
import dev.sluice.internal.Fields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes one version of a table. Batches have the definition's columns in its order. {@link
 * #publish} commits, or throws {@link CommitConflictException} if the table is no longer at the
 * version that the writer was given.
 */
public final class DeltaWriter implements Sink {
  private final Log log;
  private final Commit commit;
  private final List<Field> fields;
  private final List<Integer> partitionColumns;
  private final List<Integer> dataColumns;
  private final NewFiles files;
  private final BufferAllocator allocator;
  private final Reshaper reshaper;
  private final Map<String, String> records = new LinkedHashMap<>();
  private boolean ownsFolder;
  private boolean mayBeCommitted;

  private DeltaWriter(
      Log log,
      @Nullable DeltaTable base,
      boolean replaces,
      TableDefinition definition,
      BufferAllocator allocator)
      throws IOException {
    this.log = log;
    this.allocator = allocator;
    reshaper = new Reshaper(allocator);
    ownsFolder = !log.storage().isFolder(log.path());
    commit = log.call(() -> new Commit(log, base, replaces, definition));
    fields = definition.schema().getFields();
    List<String> names = fields.stream().map(Field::getName).toList();
    partitionColumns = definition.partitionColumns().stream().map(names::indexOf).toList();
    dataColumns =
        IntStream.range(0, names.size())
            .filter(i -> !partitionColumns.contains(i))
            .boxed()
            .toList();
    List<Field> logical = DeltaTypes.toArrow(commit.schema(), Naming.LOGICAL).getFields();
    List<Field> physical =
        DeltaTypes.toArrow(commit.schema(), Naming.PHYSICAL_WITH_IDS).getFields();
    List<Field> stored = fields.stream().map(f -> physical.get(Reshaper.find(f, logical))).toList();
    files =
        new NewFiles(
            log,
            new Schema(dataColumns.stream().map(stored::get).toList()),
            partitionColumns.stream().map(column -> stored.get(column).getName()).toList());
  }

  /** Starts the first version of a table. */
  public static DeltaWriter create(
      Storage storage, String path, TableDefinition definition, BufferAllocator allocator)
      throws IOException {
    return new DeltaWriter(new Log(storage, path), null, true, definition, allocator);
  }

  /** Starts a version that adds rows, and any columns that the table lacks. */
  public static DeltaWriter append(
      DeltaTable table, TableDefinition definition, BufferAllocator allocator) throws IOException {
    return new DeltaWriter(table.log(), table, false, definition, allocator);
  }

  /** Starts a version that keeps none of the table's rows, columns or records. */
  public static DeltaWriter replace(
      DeltaTable table, TableDefinition definition, BufferAllocator allocator) throws IOException {
    return new DeltaWriter(table.log(), table, true, definition, allocator);
  }

  /**
   * Whether a table may be made at a path that has none. Delta's clean-up deletes every file that
   * the log does not name, so nothing may be there but what an interrupted write left.
   */
  public static boolean isVacant(Storage storage, String path) throws IOException {
    if (!storage.isFolder(path)) {
      return storage.find(path).isEmpty();
    }
    return storage.list(path, Integer.MAX_VALUE).stream()
        .map(file -> file.name().substring(file.name().lastIndexOf('/') + 1))
        .allMatch(name -> name.startsWith(".") || name.endsWith(NewFiles.SUFFIX));
  }

  /** Stores a text in the same commit as the rows, as the table's metadata for a domain. */
  public void record(String domain, String text) {
    records.put(domain, text);
  }

  /** Copies what it needs, and closes the batch before it returns. */
  @Override
  public Encoded encode(Batch batch) {
    List<FieldVector> converted = new ArrayList<>();
    List<Encoded> parts = new ArrayList<>();
    try (batch) {
      List<FieldVector> data = vectors(batch, dataColumns, converted);
      var rows =
          new VectorSchemaRoot(
              data.stream().map(FieldVector::getField).toList(), data, batch.rowCount());
      if (partitionColumns.isEmpty()) {
        return files.encode(Partition.WHOLE, new Batch(rows, batch.dictionaries(), () -> {}));
      }
      Partition.split(
          vectors(batch, partitionColumns, converted),
          batch.rowCount(),
          (partition, own) -> {
            Batch part = Batch.of(own.gather(rows, batch.dictionaries(), allocator));
            parts.add(files.encode(partition, part));
          });
      return new Parts(parts);
    } catch (RuntimeException | Error e) {
      parts.forEach(Encoded::close);
      throw e;
    } finally {
      converted.forEach(FieldVector::close);
    }
  }

  /** Data columns may stay encoded, as the Parquet writer sees through that. */
  private List<FieldVector> vectors(
      Batch batch, List<Integer> columns, List<FieldVector> converted) {
    List<FieldVector> vectors = new ArrayList<>();
    for (int column : columns) {
      FieldVector vector = batch.rows().getVector(column);
      Field wanted = fields.get(column);
      if (partitionColumns.contains(column)
          || !Widening.isSame(Fields.decoded(vector.getField(), batch.dictionaries()), wanted)) {
        vector = reshaper.convert(vector, batch.dictionaries(), wanted);
        converted.add(vector);
      }
      vectors.add(vector);
    }
    return vectors;
  }

  private record Parts(List<Encoded> parts) implements Encoded {
    @Override
    public long size() {
      return parts.stream().mapToLong(Encoded::size).sum();
    }

    @Override
    public void write() throws IOException {
      for (Encoded part : parts) {
        part.write();
      }
    }

    @Override
    public void close() {
      parts.forEach(Encoded::close);
    }
  }

  @Override
  public void finish() throws IOException {
    files.finish();
  }

  /** How many rows the finished files hold. */
  public long rowCount() {
    return files.rowCount();
  }

  @Override
  public void publish() throws IOException {
    // After any failure but a conflict the commit may exist, and then it needs its files.
    mayBeCommitted = true;
    try {
      var _ = log.call(() -> commit.run(files.actions(), records));
    } catch (CommitConflictException e) {
      mayBeCommitted = false;
      ownsFolder = false;
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    if (!mayBeCommitted) {
      files.abandon(ownsFolder);
    }
  }
}
