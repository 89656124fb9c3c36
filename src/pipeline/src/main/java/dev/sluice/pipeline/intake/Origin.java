package dev.sluice.pipeline.intake;

import dev.sluice.delta.Change;
import dev.sluice.delta.DeltaTable;
import java.io.IOException;
import java.util.Optional;

/**
 * The record that a table's rows go back to, and what other programs have done since. That is the
 * latest record, unless the table was restored: RESTORE puts back the rows but not the record.
 *
 * @param restored whether the record is an earlier one
 * @param expiresSoon whether the log may soon lose what tells all this
 */
record Origin(Intake intake, boolean restored, Since since, boolean expiresSoon) {
  /** What other programs did to the rows, from the least to the most doubtful. */
  enum Since {
    /** At most, they moved them between files or set properties. */
    NOTHING,
    CHANGED,
    /** The log has been cleaned of their commits. */
    UNKNOWN,
    /** They restored a version of which the log has been cleaned. */
    RESTORED_TO_UNKNOWN
  }

  static Origin of(DeltaTable table, Intake latest) throws IOException {
    Intake intake = latest;
    boolean changedRows = false;
    boolean changedMetadata = false;
    boolean expiresSoon = false;
    for (long version = table.version(); version > intake.tableVersion(); ) {
      Change change = table.change(version--).orElse(null);
      if (change == null) {
        return new Origin(intake, !intake.equals(latest), Since.UNKNOWN, true);
      }
      changedMetadata |= change.changesMetadata();
      expiresSoon |= change.expiresSoon();
      if (change.restores()) {
        DeltaTable earlier = restoredVersion(table, version, change).orElse(null);
        Intake own = earlier == null ? null : Intake.of(earlier).orElse(null);
        if (earlier == null || own == null) {
          return new Origin(latest, false, Since.RESTORED_TO_UNKNOWN, true);
        }
        version = earlier.version();
        intake = own;
      } else {
        changedRows |= change.changesRows();
      }
    }
    boolean changed =
        changedRows || (changedMetadata && !hasColumnsOf(table, intake.tableVersion()));
    return new Origin(
        intake, !intake.equals(latest), changed ? Since.CHANGED : Since.NOTHING, expiresSoon);
  }

  /** A RESTORE may name only a time, so this looks for the last version with the same files. */
  private static Optional<DeltaTable> restoredVersion(DeltaTable table, long before, Change restore)
      throws IOException {
    Rewind rewind = new Rewind(table, before, restore.removed(), restore.added());
    while (!rewind.hasArrived()) {
      if (rewind.undo().isEmpty()) {
        return Optional.empty();
      }
    }
    return table.at(rewind.version());
  }

  private static boolean hasColumnsOf(DeltaTable table, long version) throws IOException {
    return table
        .at(version)
        .map(DeltaTable::layout)
        .filter(then -> then.schema().equals(table.schema()))
        .filter(then -> then.storedSchema().equals(table.layout().storedSchema()))
        .isPresent();
  }
}
