package dev.sluice.internal.cdata;

import dev.sluice.internal.FirstFailure;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.CDataDictionaryProvider;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a C stream. Arrow's reader gives no chance to look at an array before it is imported. */
public final class ImportedStream extends ArrowReader {
  private final FirstFailure failure = new FirstFailure();
  private final ArrowArrayStream stream;
  private final CDataDictionaryProvider provider = new CDataDictionaryProvider();
  private @Nullable VectorSchemaRoot batch;
  private boolean closed;

  /** Moves a stream into this reader. */
  public ImportedStream(ArrowArrayStream source, BufferAllocator allocator) {
    super(allocator);
    if (source.snapshot().release == 0) {
      throw new IllegalArgumentException("the stream has been released, or was never filled");
    }
    try {
      stream = ArrowArrayStream.allocateNew(allocator);
      stream.save(source.snapshot());
      source.markReleased();
    } finally {
      source.release();
    }
  }

  @Override
  public VectorSchemaRoot getVectorSchemaRoot() throws IOException {
    if (batch == null) {
      try (ArrowSchema schema = ArrowSchema.allocateNew(allocator)) {
        stream.getSchema(schema);
        batch = Imports.emptyBatch(schema, provider, allocator);
      }
    }
    return batch;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    return failure.guard(this::load);
  }

  private boolean load() throws IOException {
    VectorSchemaRoot target = getVectorSchemaRoot();
    target.clear();
    try (ArrowArray array = ArrowArray.allocateNew(allocator)) {
      stream.getNext(array);
      if (array.snapshot().release == 0) {
        return false;
      }
      try {
        Imports.load(array, target, provider, allocator);
      } finally {
        array.release();
      }
      return true;
    }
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
  public Map<Long, Dictionary> getDictionaryVectors() throws IOException {
    getVectorSchemaRoot();
    return getDictionaryIds().stream().collect(Collectors.toMap(id -> id, this::lookup));
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected Schema readSchema() throws IOException {
    return getVectorSchemaRoot().getSchema();
  }

  @Override
  protected void closeReadSource() {
    if (closed) {
      return;
    }
    closed = true;
    if (batch != null) {
      batch.close();
    }
    provider.close();
    stream.release();
    stream.close();
  }
}
