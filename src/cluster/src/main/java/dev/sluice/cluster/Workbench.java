package dev.sluice.cluster;

import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.run.EmbeddedEngine;
import java.io.Closeable;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** What one of Spark's tasks works with: the embedded engine, on the task's one thread. */
final class Workbench implements Closeable {
  private final BufferAllocator allocator = new RootAllocator();
  private final EmbeddedEngine engine = new EmbeddedEngine(Storage.anywhere(), 1, allocator);

  BufferAllocator allocator() {
    return allocator;
  }

  EmbeddedEngine engine() {
    return engine;
  }

  @Override
  public void close() throws IOException {
    try (allocator) {
      engine.close();
    }
  }
}
