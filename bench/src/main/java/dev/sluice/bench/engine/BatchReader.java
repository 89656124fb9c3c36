package dev.sluice.bench.engine;

import dev.sluice.bench.data.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** Serves batches that are already in memory, without copying them. */
final class BatchReader extends ArrowReader {
  private final Table table;
  private final Iterator<ArrowRecordBatch> batches;
  private final VectorSchemaRoot root;
  private final VectorLoader loader;

  /** A table cut into batches, ready to be read any number of times. */
  static final class Batches implements AutoCloseable {
    private final Table table;
    private final List<ArrowRecordBatch> batches = new ArrayList<>();

    Batches(Table table, int batchRows) {
      this.table = table;
      VectorSchemaRoot rows = table.rows();
      if (rows.getRowCount() <= batchRows) {
        batches.add(new VectorUnloader(rows).getRecordBatch());
        return;
      }
      for (int first = 0; first < rows.getRowCount(); first += batchRows) {
        try (var slice = rows.slice(first, Math.min(batchRows, rows.getRowCount() - first))) {
          batches.add(new VectorUnloader(slice).getRecordBatch());
        }
      }
    }

    @Override
    public void close() {
      batches.forEach(ArrowRecordBatch::close);
    }
  }

  BatchReader(Batches source, BufferAllocator allocator) {
    super(allocator);
    table = source.table;
    batches = source.batches.iterator();
    root = VectorSchemaRoot.create(table.rows().getSchema(), allocator);
    loader = new VectorLoader(root);
  }

  /** Reads to the end, and returns the number of rows. */
  static long drain(ArrowReader reader) throws IOException {
    long rows = 0;
    while (reader.loadNextBatch()) {
      rows += reader.getVectorSchemaRoot().getRowCount();
    }
    return rows;
  }

  @Override
  public boolean loadNextBatch() {
    if (!batches.hasNext()) {
      return false;
    }
    loader.load(batches.next());
    return true;
  }

  @Override
  public VectorSchemaRoot getVectorSchemaRoot() {
    return root;
  }

  @Override
  public Dictionary lookup(long id) {
    return table.dictionaries().lookup(id);
  }

  @Override
  public Set<Long> getDictionaryIds() {
    return table.dictionaries().getDictionaryIds();
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected void closeReadSource() {
    root.close();
  }

  @Override
  protected Schema readSchema() {
    return root.getSchema();
  }
}
