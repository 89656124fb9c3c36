package dev.sluice.cli;

import dev.sluice.delta.DeltaOutput;
import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.Output;
import dev.sluice.formats.Source;
import dev.sluice.formats.input.FileList;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** Delta tables as inputs and outputs. Delta's classes load only when one is opened. */
final class DeltaPaths {
  private DeltaPaths() {}

  static boolean namesDelta(String format) {
    return format.equalsIgnoreCase("delta");
  }

  static boolean isTable(String path) {
    try {
      return FileList.isDeltaTable(Storage.anywhere(), path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Source open(String path, ZoneId zone, BufferAllocator allocator) throws IOException {
    return DeltaTable.require(Storage.anywhere(), path).open(zone, allocator);
  }

  static Output output(String path, List<String> partitionColumns) {
    if (path.equals(Streams.DASH)) {
      throw new UsageException("a Delta table is a folder. Add -o FOLDER");
    }
    return new DeltaOutput(Storage.anywhere(), path, partitionColumns);
  }
}
