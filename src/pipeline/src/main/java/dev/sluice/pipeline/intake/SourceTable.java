package dev.sluice.pipeline.intake;

import dev.sluice.delta.Change;
import dev.sluice.delta.DataFile;
import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One version of a table that stages read, and the files by which it has grown. */
public final class SourceTable {
  private final Storage storage;
  private final DeltaTable table;
  private final Map<SourceFile, DataFile> readable = new LinkedHashMap<>();
  private final List<SourceFile> files;

  /**
   * The rows that a table has gained.
   *
   * @param files that hold just those
   * @param compacted whether the earlier rows are now in other files than they were
   * @param expiresSoon whether the log may soon lose what tells this
   */
  record Growth(List<SourceFile> files, boolean compacted, boolean expiresSoon) {}

  /** Loads the latest version. */
  public SourceTable(Storage storage, String path) throws IOException {
    this.storage = storage;
    table = DeltaTable.require(storage, path);
    table.files().forEach(file -> readable.put(SourceFile.of(file), file));
    files = List.copyOf(readable.keySet());
  }

  /** The version that was loaded. */
  public DeltaTable table() {
    return table;
  }

  /** The version's files, and those of earlier ones that a {@link Backlog} has named so far. */
  public Map<SourceFile, DataFile> readable() {
    return Collections.unmodifiableMap(readable);
  }

  List<SourceFile> files() {
    return files;
  }

  /** Empty if rows have gone since the table had some files, or the new ones cannot be told. */
  Optional<Growth> growthSince(Collection<SourceFile> taken) throws IOException {
    Set<SourceFile> fresh = new LinkedHashSet<>(files);
    if (taken.stream().allMatch(fresh::remove)) {
      return Optional.of(new Growth(List.copyOf(fresh), false, false));
    }
    // OPTIMIZE mixes old rows with new, which are then found in the files that they came in.
    Rewind rewind = new Rewind(table, table.version(), ids(files), ids(taken));
    List<Change> changes = new ArrayList<>();
    do {
      Change change = rewind.undo().orElse(null);
      if (change == null || change.removesRows()) {
        return Optional.empty();
      }
      changes.add(change);
    } while (!rewind.hasArrived());
    List<SourceFile> gained = new ArrayList<>();
    for (DataFile file :
        changes.reversed().stream().flatMap(change -> change.newRows().stream()).toList()) {
      gained.add(SourceFile.of(file));
      if (!readable.containsKey(gained.getLast())
          && storage.find(file.locate(table.path())).isEmpty()) {
        return Optional.empty();
      }
      readable.putIfAbsent(gained.getLast(), file);
    }
    return Optional.of(new Growth(gained, true, changes.getLast().expiresSoon()));
  }

  private static List<DataFile.Id> ids(Collection<SourceFile> files) {
    return files.stream().map(file -> new DataFile.Id(file.path(), file.check())).toList();
  }
}
