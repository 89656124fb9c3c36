package dev.sluice.formats;

import dev.sluice.Filtered;
import dev.sluice.Selection;
import java.io.Closeable;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches to an output, on the calling thread. Closing it without {@link #publish} leaves an
 * earlier file as it was.
 */
public final class TableWriter implements Closeable {
  private final Sink sink;
  private final BufferAllocator allocator;

  private TableWriter(Sink sink, BufferAllocator allocator) {
    this.sink = sink;
    this.allocator = allocator;
  }

  /** Starts a table that has no dictionary-encoded column. */
  public static TableWriter open(Output output, Schema schema, BufferAllocator allocator)
      throws IOException {
    return open(output, schema, new DictionaryProvider.MapDictionaryProvider(), allocator);
  }

  /**
   * Starts a table.
   *
   * @throws InvalidOptionException if the output cannot hold one of the types
   */
  public static TableWriter open(
      Output output, Schema schema, DictionaryProvider dictionaries, BufferAllocator allocator)
      throws IOException {
    return new TableWriter(
        output.open(new Output.Layout(schema, dictionaries, TextStyle.DEFAULT, false, allocator)),
        allocator);
  }

  /** Appends a batch, which the caller may then close or refill. */
  public void write(VectorSchemaRoot batch) throws IOException {
    write(batch, null);
  }

  /** Appends a batch that has dictionaries. */
  public void write(VectorSchemaRoot batch, @Nullable DictionaryProvider dictionaries)
      throws IOException {
    if (batch.getRowCount() > 0) {
      // The sink gets whole dictionaries, as only they tell the order of all values.
      Filtered rows = Selection.all(batch.getRowCount()).gather(batch, allocator);
      Batch copy =
          new Batch(
              rows.rows(), dictionaries != null ? dictionaries : rows.dictionaries(), rows::close);
      try (Sink.Encoded encoded = sink.encode(copy)) {
        encoded.write();
      }
    }
  }

  /** Appends a reader's remaining batches. The reader stays open. */
  public void write(ArrowReader reader) throws IOException {
    while (reader.loadNextBatch()) {
      write(reader.getVectorSchemaRoot(), reader);
    }
  }

  /** Ends the table and makes it visible. */
  public void publish() throws IOException {
    sink.finish();
    sink.publish();
  }

  @Override
  public void close() throws IOException {
    sink.close();
  }
}
