package dev.sluice.pipeline.run;

import dev.sluice.delta.DataFile;
import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.Source;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/** One version of a Delta table as input. */
final class TableFeed implements Feed {
  private final DeltaTable table;
  private final BufferAllocator allocator;
  private final Map<SourceFile, DataFile> files = new LinkedHashMap<>();

  TableFeed(DeltaTable table, BufferAllocator allocator) throws IOException {
    this.table = table;
    this.allocator = allocator;
    for (DataFile file : table.files()) {
      files.put(new SourceFile(file.path(), file.size(), file.modified(), file.deletionId()), file);
    }
  }

  DeltaTable table() {
    return table;
  }

  List<SourceFile> files() {
    return List.copyOf(files.keySet());
  }

  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public Source open(SourceFile file) throws IOException {
    return table.open(Objects.requireNonNull(files.get(file)), allocator);
  }

  @Override
  public Batch read(SourceFile file, Chunk chunk, List<Integer> columns) throws IOException {
    return chunk.read(columns);
  }

  @Override
  public SourceFile sealed(SourceFile file) {
    return file;
  }
}
