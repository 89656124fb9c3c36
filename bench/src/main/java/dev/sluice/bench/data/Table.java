package dev.sluice.bench.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileReader;

/** A whole table in memory, as one batch. */
public record Table(VectorSchemaRoot rows, ArrowFileReader reader) implements AutoCloseable {

  static Table load(Path file, BufferAllocator allocator) {
    try {
      var reader = new ArrowFileReader(FileChannel.open(file), allocator);
      reader.loadNextBatch();
      return new Table(reader.getVectorSchemaRoot(), reader);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public DictionaryProvider dictionaries() {
    return reader;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
