package dev.sluice.test.support;

import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Gives one batch, which it borrows, over and over. So a stream of any length costs nothing. */
public final class Replay extends ArrowReader {
  /** May change the batch, or fail, before it is given. */
  public interface Step {
    void before(long index) throws IOException;
  }

  private final VectorSchemaRoot batch;
  private final long times;
  private final Step step;
  private long given;

  public Replay(VectorSchemaRoot batch, long times, Step step, BufferAllocator allocator) {
    super(allocator);
    this.batch = batch;
    this.times = times;
    this.step = step;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    if (given == times) {
      return false;
    }
    step.before(given++);
    return true;
  }

  @Override
  public VectorSchemaRoot getVectorSchemaRoot() {
    return batch;
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected Schema readSchema() {
    return batch.getSchema();
  }

  @Override
  protected void closeReadSource() {}
}
