package dev.sluice.formats;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One pass over a source. It is closed after all of its chunks are. */
public interface Scan extends Closeable {
  /**
   * The next chunk, or null at the end. Calls come from one thread at a time, so they leave all the
   * work that they can to the chunk.
   */
  @Nullable Chunk next() throws IOException;

  /** The same pass with each chunk wrapped. Closing it closes this one. */
  default Scan wrapping(UnaryOperator<Chunk> wrapper) {
    return new Scan() {
      @Override
      public @Nullable Chunk next() throws IOException {
        Chunk chunk = Scan.this.next();
        return chunk == null ? null : wrapper.apply(chunk);
      }

      @Override
      public void close() throws IOException {
        Scan.this.close();
      }
    };
  }

  @Override
  default void close() throws IOException {}
}
