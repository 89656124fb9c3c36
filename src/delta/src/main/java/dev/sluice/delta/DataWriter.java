package dev.sluice.delta;

import dev.sluice.formats.Batch;
import dev.sluice.formats.Sink;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.formats.input.Widening;
import dev.sluice.formats.storage.Storage;
import dev.sluice.internal.Fields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Writes rows to new files in a table's folder, and commits nothing. Any number of them, in any
 * processes, may write for one {@link DeltaWriter}. Batches have the layout's columns in its order.
 */
public final class DataWriter implements Sink {
  private final Storage storage;
  private final String table;
  private final List<Field> fields;
  private final List<Integer> partitionColumns;
  private final List<Integer> dataColumns;
  private final NewFiles files;
  private final BufferAllocator allocator;
  private final Reshaper reshaper;

  /** Makes no file until rows are written. */
  public DataWriter(Storage storage, TableLayout layout, BufferAllocator allocator) {
    this.storage = storage;
    this.allocator = allocator;
    table = layout.path();
    reshaper = new Reshaper(allocator);
    fields = layout.schema().getFields();
    List<String> names = fields.stream().map(Field::getName).toList();
    partitionColumns = layout.partitionColumns().stream().map(names::indexOf).toList();
    dataColumns =
        IntStream.range(0, names.size())
            .filter(i -> !partitionColumns.contains(i))
            .boxed()
            .toList();
    List<Field> stored = layout.storedSchema().getFields();
    files =
        new NewFiles(
            storage,
            table,
            new Schema(dataColumns.stream().map(stored::get).toList()),
            partitionColumns.stream().map(column -> stored.get(column).getName()).toList());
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

  /** Ends the writing, and leaves the files to the caller. Rows that were not finished are lost. */
  public WrittenFiles handOver() throws IOException {
    return files.handOver();
  }

  /** Deletes the files that were not handed over. */
  @Override
  public void close() throws IOException {
    handOver().delete(storage, table, /* withFolders= */ false);
  }
}
