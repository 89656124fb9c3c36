package dev.sluice.delta;

import dev.sluice.formats.Source;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * How a table keeps its rows in files. With it, a process can read or write those without the log.
 *
 * @param path the table's folder
 * @param schema the columns, partition columns included
 * @param storedSchema the same columns, under the names or ids that the files know them by
 * @param notNull the paths of the columns and members that no row may have NULL in
 */
public record TableLayout(
    String path,
    Schema schema,
    Schema storedSchema,
    List<String> partitionColumns,
    List<List<String>> notNull) {
  /** Copies the lists. */
  public TableLayout {
    partitionColumns = List.copyOf(partitionColumns);
    notNull = List.copyOf(notNull);
  }

  /**
   * The rows of one file, with the table's columns. Deleted rows are outside each chunk's start.
   *
   * @param zone of a partition's timestamp that names none
   */
  public Source open(Storage storage, DataFile file, ZoneId zone, BufferAllocator allocator)
      throws IOException {
    Log log = new Log(storage, path);
    return log.call(() -> new DataFileSource(log, this, file, zone, allocator));
  }

  /** A file's bytes, if the storage can {@linkplain Storage#assume assume} them. */
  public Optional<InputFile> assume(Storage storage, DataFile file) throws IOException {
    return storage.assume(file.locate(path), file.size(), Instant.ofEpochMilli(file.modified()));
  }
}
