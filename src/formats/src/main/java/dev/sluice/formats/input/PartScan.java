package dev.sluice.formats.input;

import dev.sluice.formats.Chunk;
import dev.sluice.formats.Scan;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** A pass over many files, which opens each when its turn comes. */
final class PartScan implements Scan {
  private final List<Part> parts;
  private final TableSchema table;
  private final VectorSchemaRoot partitions;
  private final boolean last;
  private final BufferAllocator allocator;
  private int opened;
  private @Nullable OpenPart current;

  PartScan(
      List<Part> parts,
      TableSchema table,
      VectorSchemaRoot partitions,
      boolean last,
      BufferAllocator allocator) {
    this.parts = parts;
    this.table = table;
    this.partitions = partitions;
    this.last = last;
    this.allocator = allocator;
  }

  @Override
  public @Nullable Chunk next() throws IOException {
    while (current != null || opened < parts.size()) {
      if (current == null) {
        current = new OpenPart(parts.get(opened), table, partitions, opened, last, allocator);
        opened++;
      }
      Chunk chunk = current.next();
      if (chunk != null) {
        return chunk;
      }
      close();
    }
    return null;
  }

  @Override
  public void close() {
    OpenPart done = current;
    current = null;
    if (done != null) {
      done.release();
    }
  }
}
