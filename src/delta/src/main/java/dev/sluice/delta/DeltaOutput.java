package dev.sluice.delta;

import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.Output;
import dev.sluice.formats.Sink;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Delta table as a job's output. It is made if there is none. One that such an output made before
 * is replaced by a new version, and any other is refused.
 */
public final class DeltaOutput implements Output {
  private static final Map<String, String> MARK = Map.of("sluice.madeBy", "filter");

  private final Storage storage;
  private final String path;
  private final List<String> partitionColumns;

  /** A table in the folder at a path, partitioned by some columns or by none. */
  public DeltaOutput(Storage storage, String path, List<String> partitionColumns) {
    this.storage = storage;
    this.path = path;
    this.partitionColumns = List.copyOf(partitionColumns);
  }

  @Override
  public Sink open(Layout layout) throws IOException {
    var definition =
        new TableDefinition(layout.schema(), layout.dictionaries(), partitionColumns, MARK);
    if (DeltaWriter.isVacant(storage, path)) {
      return DeltaWriter.create(storage, path, definition, layout.allocator());
    }
    Optional<DeltaTable> table = DeltaTable.find(storage, path);
    if (table.isEmpty()) {
      throw new InvalidOptionException(
          path + " holds other files; a Delta table needs a folder of its own");
    }
    if (!table.get().properties().entrySet().containsAll(MARK.entrySet())) {
      throw new InvalidOptionException(
          path + " is a Delta table that sluice filter did not make; write to another folder");
    }
    return DeltaWriter.replace(table.get(), definition, layout.allocator());
  }

  @Override
  public Optional<String> path() {
    return Optional.of(path);
  }
}
