package dev.sluice.delta;

import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one commit did to a table.
 *
 * @param restores whether it put the table back to an earlier version
 * @param changesMetadata whether it set the columns or the properties
 * @param added the files that came, also those that only hold old rows in a new way
 * @param newRows the files that came with rows of their own
 * @param removesRows whether any file went and took its rows along
 * @param expiresSoon whether the log has kept it for half of the time that it must
 */
public record Change(
    boolean restores,
    boolean changesMetadata,
    List<DataFile.Id> added,
    List<DataFile.Id> removed,
    List<DataFile> newRows,
    boolean removesRows,
    boolean expiresSoon) {
  private static final int ADD = 0;
  private static final int REMOVE = 1;
  private static final int INFO = 2;
  private static final int METADATA = 3;
  private static final StructType ACTIONS =
      new StructType()
          .add("add", AddFile.SCHEMA_WITHOUT_STATS)
          .add("remove", RemoveFile.FULL_SCHEMA)
          .add("commitInfo", new StructType().add("operation", StringType.STRING))
          .add("metaData", new StructType().add("id", StringType.STRING));

  static Change read(Log log, FileStatus commit, long retentionMillis) throws IOException {
    boolean restores = false;
    boolean changesMetadata = false;
    boolean removesRows = false;
    List<DataFile.Id> added = new ArrayList<>();
    List<DataFile.Id> removed = new ArrayList<>();
    List<DataFile> newRows = new ArrayList<>();
    try (CloseableIterator<Row> actions =
        Utils.intoRows(
            log.getJsonHandler()
                .readJsonFiles(Utils.singletonCloseableIterator(commit), ACTIONS, Optional.empty())
                .map(batch -> new FilteredColumnarBatch(batch, Optional.empty())))) {
      while (actions.hasNext()) {
        Row action = actions.next();
        if (!action.isNullAt(ADD)) {
          AddFile add = new AddFile(action.getStruct(ADD));
          DataFile file = new DataFile(add);
          added.add(file.id());
          if (add.getDataChange()) {
            newRows.add(file);
          }
        } else if (!action.isNullAt(REMOVE)) {
          RemoveFile remove = new RemoveFile(action.getStruct(REMOVE));
          var deletions = remove.getDeletionVector().map(DeletionVectorDescriptor::getUniqueId);
          removed.add(new DataFile.Id(remove.getPath(), deletions.orElse("")));
          removesRows |= remove.getDataChange();
        } else if (!action.isNullAt(INFO)) {
          Row info = action.getStruct(INFO);
          restores = !info.isNullAt(0) && info.getString(0).equals("RESTORE");
        }
        changesMetadata |= !action.isNullAt(METADATA);
      }
    }
    // Files that bring no rows and replace none were there before, and only get new statistics.
    boolean restates = removed.isEmpty() && newRows.isEmpty();
    long age = System.currentTimeMillis() - commit.getModificationTime();
    return new Change(
        restores,
        changesMetadata,
        restates ? List.of() : added,
        removed,
        newRows,
        removesRows,
        age > retentionMillis / 2);
  }

  /** Whether the table has other rows after it. */
  public boolean changesRows() {
    return removesRows || !newRows.isEmpty();
  }
}
