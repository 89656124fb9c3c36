package dev.sluice.formats;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One pass over a source. It is closed after all of its chunks are. */
public interface Scan extends Closeable {
  /**
   * The next chunk, or null at the end. Calls come from one thread at a time, so they leave all the
   * work that they can to the chunk.
   */
  @Nullable Chunk next() throws IOException;

  @Override
  default void close() throws IOException {}
}
