package dev.sluice.formats;

import dev.sluice.DataException;
import dev.sluice.internal.FirstFailure;
import dev.sluice.internal.Vectors;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A source as an {@link ArrowReader}: one batch for each chunk that has rows, on one thread. */
final class SourceReader extends ArrowReader {
  private final FirstFailure failure = new FirstFailure();
  private final Source source;
  private final SplittingScan scan;
  private final List<Integer> columns;
  private final VectorSchemaRoot root;
  private @Nullable Batch current;
  private long bytesRead;

  private SourceReader(Source source, BufferAllocator allocator) throws IOException {
    super(allocator);
    this.source = source;
    columns = IntStream.range(0, source.schema().getFields().size()).boxed().toList();
    root = Vectors.create(source.schema(), 0, allocator);
    scan = new SplittingScan(source.scan(true));
  }

  /** Takes over a source, even if it throws. A schema that is a guess is first made certain. */
  static ArrowReader of(Source source, BufferAllocator allocator) throws IOException {
    try {
      if (source.isGuess()) {
        source.infer(new Workforce(1));
      }
      return new SourceReader(source, allocator);
    } catch (IOException | RuntimeException e) {
      source.close();
      throw e;
    }
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    return failure.guard(this::loadOrClose);
  }

  /** Closing the scan tells whether the input changed, which explains an early end or an error. */
  private boolean loadOrClose() throws IOException {
    boolean loaded = false;
    try {
      loaded = load();
      return loaded;
    } finally {
      if (!loaded) {
        scan.close();
      }
    }
  }

  private boolean load() throws IOException {
    root.clear();
    for (Chunk next; (next = scan.next()) != null; ) {
      Batch batch = readAll(next);
      if (batch == null) {
        continue;
      }
      release();
      current = batch;
      if (batch.rowCount() > 0) {
        try (ArrowRecordBatch buffers = new VectorUnloader(batch.rows()).getRecordBatch()) {
          new VectorLoader(root).load(buffers);
        }
        return true;
      }
    }
    return false;
  }

  /** Takes over a chunk. Null if its parts come next. */
  private @Nullable Batch readAll(Chunk chunk) throws IOException {
    boolean isSplit = false;
    try {
      Batch batch = chunk.readAll(columns);
      bytesRead += chunk.size();
      return batch;
    } catch (OversizedChunkException e) {
      scan.split(chunk, e);
      isSplit = true;
      return null;
    } catch (DataException e) {
      throw chunk.placed(e);
    } finally {
      if (!isSplit) {
        chunk.close();
      }
    }
  }

  private void release() {
    if (current != null) {
      current.close();
      current = null;
    }
  }

  private DictionaryProvider provider() {
    return current != null ? current.dictionaries() : source.dictionaries();
  }

  @Override
  public VectorSchemaRoot getVectorSchemaRoot() {
    return root;
  }

  @Override
  public Dictionary lookup(long id) {
    return provider().lookup(id);
  }

  @Override
  public Set<Long> getDictionaryIds() {
    return provider().getDictionaryIds();
  }

  @Override
  public Map<Long, Dictionary> getDictionaryVectors() {
    Map<Long, Dictionary> byId = new HashMap<>();
    getDictionaryIds().forEach(id -> byId.put(id, lookup(id)));
    return byId;
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  protected Schema readSchema() {
    return source.schema();
  }

  @Override
  public void close(boolean closeReadSource) throws IOException {
    root.close();
    release();
    super.close(closeReadSource);
  }

  @Override
  protected void closeReadSource() throws IOException {
    try (source) {
      scan.close();
    }
  }
}
