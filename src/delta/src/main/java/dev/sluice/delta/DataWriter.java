package dev.sluice.delta;

import dev.sluice.DataException;
import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Sink;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.formats.input.Widening;
import dev.sluice.formats.storage.Storage;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Spelling;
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
  private final List<List<String>> notNull;
  private final NewFiles files;
  private final PartitionSpill spill;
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
    spill = new PartitionSpill(files, dataColumns.stream().map(fields::get).toList(), allocator);
    notNull = layout.notNull();
  }

  /** Copies what it needs, and closes the batch before it returns. */
  @Override
  public Encoded encode(Batch batch) {
    List<FieldVector> converted = new ArrayList<>();
    List<Encoded> parts = new ArrayList<>();
    try (batch) {
      for (List<String> path : notNull) {
        requireValues(batch, path, converted);
      }
      List<FieldVector> data = vectors(batch, dataColumns, /* mayStayEncoded= */ true, converted);
      var rows =
          new VectorSchemaRoot(
              data.stream().map(FieldVector::getField).toList(), data, batch.rowCount());
      if (partitionColumns.isEmpty()) {
        return files.encode(Partition.WHOLE, new Batch(rows, batch.dictionaries(), () -> {}));
      }
      List<FieldVector> keys =
          vectors(batch, partitionColumns, /* mayStayEncoded= */ false, converted);
      Map<Partition, int[]> scattered = new LinkedHashMap<>();
      Partition.split(keys, batch.rowCount())
          .forEach(
              (partition, own) -> {
                if (spill.takes(partition, own.length)) {
                  scattered.put(partition, own);
                } else {
                  Selection kept = Selection.fromIndices(own, batch.rowCount());
                  Batch part = Batch.of(kept.gather(rows, batch.dictionaries(), allocator));
                  parts.add(files.encode(partition, part));
                }
              });
      if (!scattered.isEmpty()) {
        List<FieldVector> plain =
            vectors(batch, dataColumns, /* mayStayEncoded= */ false, converted);
        parts.add(spill.encode(plain, batch.rowCount(), scattered));
      }
      return new Parts(parts);
    } catch (RuntimeException | Error e) {
      parts.forEach(Encoded::close);
      throw e;
    } finally {
      converted.forEach(FieldVector::close);
    }
  }

  private void requireValues(Batch batch, List<String> path, List<FieldVector> converted) {
    int column = Reshaper.find(path.getFirst(), fields);
    if (column < 0
        || NotNull.isBroken(
            vectors(batch, List.of(column), /* mayStayEncoded= */ false, converted).getFirst(),
            path.subList(1, path.size()))) {
      throw new DataException(
          "%s would get a NULL in column %s, which is NOT NULL there"
              .formatted(table, Spelling.quote(String.join(".", path))));
    }
  }

  /** The Parquet writer sees through an encoding. */
  private List<FieldVector> vectors(
      Batch batch, List<Integer> columns, boolean mayStayEncoded, List<FieldVector> converted) {
    List<FieldVector> vectors = new ArrayList<>();
    for (int column : columns) {
      FieldVector vector = batch.rows().getVector(column);
      Field wanted = fields.get(column);
      if (!mayStayEncoded
          || !Widening.isSame(Fields.decoded(vector.getField(), batch.dictionaries()), wanted)) {
        vector = reshaper.convert(vector, batch.dictionaries(), wanted);
        converted.add(vector);
      }
      vectors.add(vector);
    }
    return vectors;
  }

  @Override
  public void finish() throws IOException {
    spill.drain();
    files.finish();
  }

  /** Ends the writing, and leaves the files to the caller. Rows that were not finished are lost. */
  public WrittenFiles handOver() throws IOException {
    spill.close();
    return files.handOver();
  }

  /** Deletes the files that were not handed over. */
  @Override
  public void close() throws IOException {
    handOver().delete(storage, table, /* withFolders= */ false);
  }
}
