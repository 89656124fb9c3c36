package dev.sluice.pipeline.intake;

import dev.sluice.delta.Change;
import dev.sluice.delta.DataFile;
import dev.sluice.delta.DeltaTable;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Walks back through a table's commits, until the table has a given set of files. */
final class Rewind {
  private final DeltaTable table;
  private long version;

  /** The files that only one of the two has: the table at {@link #version}, or the wanted set. */
  private final Set<DataFile.Id> difference = new HashSet<>();

  /**
   * Starts at a version, with the files that it has and those that are wanted. Both may omit any
   * that they share.
   */
  Rewind(
      DeltaTable table,
      long version,
      Collection<DataFile.Id> present,
      Collection<DataFile.Id> wanted) {
    this.table = table;
    this.version = version;
    toggle(present);
    toggle(wanted);
  }

  boolean hasArrived() {
    return difference.isEmpty();
  }

  long version() {
    return version;
  }

  /** Undoes one more commit. Empty if the log has none. */
  Optional<Change> undo() throws IOException {
    Optional<Change> change = table.change(version--);
    if (change.isPresent()) {
      toggle(change.get().added());
      toggle(change.get().removed());
    }
    return change;
  }

  private void toggle(Collection<DataFile.Id> files) {
    for (DataFile.Id file : files) {
      if (!difference.remove(file)) {
        difference.add(file);
      }
    }
  }
}
