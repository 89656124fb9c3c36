package dev.sluice.formats;

import dev.sluice.Selection;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table. Batches are encoded on any thread and in any order, then written one at a time in
 * the order of the rows. Closing a sink before it is published abandons the output.
 */
public interface Sink extends Closeable {
  /** Encodes at least one row. Takes over the batch, even if it throws. */
  Encoded encode(Batch batch) throws IOException;

  /** Encodes whole rows of a chunk in the sink's own format by copying them; null for any other. */
  default @Nullable Encoded copy(Chunk chunk, Selection rows) throws IOException {
    return null;
  }

  /** Writes all that remains, such as a footer, or the header of a table with no rows. */
  void finish() throws IOException;

  /** Makes the finished output visible. A sink that was given a channel has nothing to do. */
  default void publish() throws IOException {}

  @Override
  default void close() throws IOException {}

  /** Rows that wait for their turn. They are closed whether or not they were written. */
  interface Encoded extends AutoCloseable {
    /** About how much memory they hold, in bytes. */
    long size();

    /** Appends them to the output. */
    void write() throws IOException;

    @Override
    default void close() {}
  }
}
