package dev.sluice.formats;

import dev.sluice.DataException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.apache.arrow.vector.FieldVector;

/**
 * Works on a scan's chunks with several threads, and hands over the results in the order of the
 * chunks. So the outcome, an error included, is the same for any number of threads.
 */
public final class Workforce {
  private final int threads;
  private final Listener listener;

  /** Uses the calling thread and {@code threads - 1} more. */
  public Workforce(int threads) {
    this(threads, size -> {});
  }

  /** Also tells a listener of each chunk that is done. */
  public Workforce(int threads, Listener listener) {
    if (threads < 1) {
      throw new IllegalArgumentException("threads must be at least 1: " + threads);
    }
    this.threads = threads;
    this.listener = listener;
  }

  /** One thread for each core. */
  static Workforce everyCore() {
    return new Workforce(Runtime.getRuntime().availableProcessors());
  }

  /** How many threads work at once. */
  public int threads() {
    return threads;
  }

  /**
   * Runs a pass, and closes the scan and its chunks. It returns only when every thread has stopped.
   *
   * @throws DataException for the first chunk that throws one, with the place of its row
   * @throws CancellationException if the calling thread is interrupted
   */
  public <T> void run(Scan scan, Work<T> work) throws IOException {
    try {
      var _ = new OrderedPass<>(scan, work, listener, threads).run();
    } finally {
      scan.close(); // If it finds that the input has changed, that is why anything else failed.
    }
  }

  /**
   * Decodes some columns of all rows, and lends each batch to an action, one at a time and in
   * order.
   */
  public void forEachBatch(Source source, List<Integer> columns, Consumer<Batch> action)
      throws IOException {
    run(
        source.scan(false),
        new Work<Batch>() {
          @Override
          public Batch process(Chunk chunk) throws IOException {
            return chunk.readAll(columns);
          }

          @Override
          public boolean accept(Batch batch) {
            try (batch) {
              action.accept(batch);
            }
            return true;
          }

          @Override
          public long size(Batch batch) {
            return batch.rows().getFieldVectors().stream()
                .mapToLong(FieldVector::getBufferSize)
                .sum();
          }

          @Override
          public void discard(Batch batch) {
            batch.close();
          }
        });
  }

  /** What to do with each chunk. */
  public interface Work<T> {
    /** Works on one chunk, on any thread. The result is not null. */
    T process(Chunk chunk) throws IOException;

    /** Takes over a result, one at a time and in order. False ends the pass. */
    boolean accept(T result) throws IOException;

    /** About how many bytes a result holds. Workers wait while too many are not yet accepted. */
    default long size(T result) {
      return 0;
    }

    /** Whether the result's chunk must stay open until the result is accepted. */
    default boolean needsChunk(T result) {
      return false;
    }

    /** Frees a result that will never be accepted. */
    default void discard(T result) {}
  }

  /** Hears of each chunk that is done, one at a time. It may throw to end the pass. */
  public interface Listener {
    /** Gives the chunk's {@link Chunk#size}. */
    void done(long size);
  }
}
