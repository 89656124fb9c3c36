package dev.sluice.formats;

import dev.sluice.BoundFilter;
import dev.sluice.DataException;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A chunk with the rows of another, which it owns. A subclass overrides what it changes. */
public abstract class ForwardingChunk<C extends Chunk> implements Chunk {
  /** The chunk that does the work. */
  protected final C chunk;

  /** Takes over a chunk. */
  protected ForwardingChunk(C chunk) {
    this.chunk = chunk;
  }

  @Override
  public long size() {
    return chunk.size();
  }

  @Override
  public @Nullable Waterfall settle(BoundFilter filter) throws IOException {
    return chunk.settle(filter);
  }

  @Override
  public Batch read(List<Integer> columns) throws IOException {
    return chunk.read(columns);
  }

  @Override
  public @Nullable Selection start() throws IOException {
    return chunk.start();
  }

  @Override
  public abstract Chunk part(int index, int count);

  @Override
  public @Nullable DataException fault() {
    return chunk.fault();
  }

  @Override
  public String place(long row) {
    return chunk.place(row);
  }

  @Override
  public void close() {
    chunk.close();
  }
}
