package dev.sluice.test.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads a table in batches. As real readers do, it reloads the same vectors and dictionaries. */
public final class Batches extends ArrowReader {
  private final Table table;
  private final int batchRows;
  private final VectorWriter writer;
  private final MapDictionaryProvider provider = new MapDictionaryProvider();
  private final List<FieldVector> vectors;
  private final Root root;
  private int rowsRead;
  private boolean closed;

  public Batches(Table table, int batchRows, BufferAllocator allocator) {
    super(allocator);
    this.table = table;
    this.batchRows = batchRows;
    writer = new VectorWriter(allocator, provider, new Dice(batchRows));
    vectors = table.fields().stream().map(field -> writer.write(field, List.of())).toList();
    root = new Root(table.schema(), vectors);
  }

  /** The columns of all remaining batches of any reader. */
  public static List<List<Object>> drain(ArrowReader reader) {
    try {
      List<List<Object>> columns = new ArrayList<>();
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      batch.getFieldVectors().forEach(_ -> columns.add(new ArrayList<>()));
      while (reader.loadNextBatch()) {
        for (int i = 0; i < columns.size(); i++) {
          columns
              .get(i)
              .addAll(
                  VectorReader.read(batch.getVector(i), reader).subList(0, batch.getRowCount()));
        }
      }
      return columns;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int rowsRead() {
    return rowsRead;
  }

  public boolean isClosed() {
    return closed;
  }

  @Override
  public boolean loadNextBatch() {
    int count = Math.min(batchRows, table.rowCount() - rowsRead);
    for (int i = 0; i < vectors.size(); i++) {
      writer.load(
          vectors.get(i),
          table.fields().get(i),
          table.cells(i).subList(rowsRead, rowsRead + count));
    }
    root.rowCount = count;
    rowsRead += count;
    return count > 0;
  }

  @Override
  public VectorSchemaRoot getVectorSchemaRoot() {
    return root;
  }

  @Override
  public Dictionary lookup(long id) {
    return provider.lookup(id);
  }

  @Override
  public Set<Long> getDictionaryIds() {
    return provider.getDictionaryIds();
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected Schema readSchema() {
    return table.schema();
  }

  @Override
  public void close() {
    closed = true;
    root.close();
    provider.close();
  }

  @Override
  protected void closeReadSource() {}

  /** Arrow's own {@code setRowCount} would rewrite the buffers that were loaded. */
  private static final class Root extends VectorSchemaRoot {
    private int rowCount;

    Root(Schema schema, List<FieldVector> vectors) {
      super(schema, vectors, 0);
    }

    @Override
    public int getRowCount() {
      return rowCount;
    }
  }
}
