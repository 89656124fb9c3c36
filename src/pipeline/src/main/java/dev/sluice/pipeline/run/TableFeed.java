package dev.sluice.pipeline.run;

import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.Source;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/** One version of a Delta table as input. */
record TableFeed(Reading.OfTable table, Storage storage, ZoneId zone, BufferAllocator allocator)
    implements Feed {
  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public Source open(SourceFile file) throws IOException {
    return table
        .layout()
        .open(storage, Objects.requireNonNull(table.files().get(file)), zone, allocator);
  }

  @Override
  public Optional<InputFile> assume(SourceFile file) throws IOException {
    return table.layout().assume(storage, Objects.requireNonNull(table.files().get(file)));
  }

  @Override
  public Batch read(SourceFile file, Chunk chunk, List<Integer> columns) throws IOException {
    return chunk.read(columns);
  }
}
