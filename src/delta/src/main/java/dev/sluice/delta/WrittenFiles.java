package dev.sluice.delta;

import dev.sluice.formats.storage.Storage;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.VectorUtils;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link DataWriter} has left in a table's folder, for a {@link DeltaWriter} to commit or to
 * delete.
 *
 * @param paths of every file that was begun, relative to the table
 * @param finished the files that are whole
 */
public record WrittenFiles(List<String> paths, List<Finished> finished) {
  /** No file. */
  public static final WrittenFiles NONE = new WrittenFiles(List.of(), List.of());

  /**
   * A file as the log is to describe it.
   *
   * @param statistics as JSON
   */
  public record Finished(
      String path,
      Map<String, @Nullable String> partitionValues,
      long size,
      long modified,
      long rowCount,
      String statistics) {
    Row action() {
      Map<Integer, Object> values = new HashMap<>();
      Map.of(
              // The log holds a URI, so the escapes in a folder's name are escaped again.
              "path",
              path.replace("%", "%25"),
              "partitionValues",
              VectorUtils.stringStringMapValue(partitionValues),
              "size",
              size,
              "modificationTime",
              modified,
              "dataChange",
              true,
              "stats",
              statistics)
          .forEach((name, value) -> values.put(AddFile.FULL_SCHEMA.indexOf(name), value));
      return SingleAction.createAddFileSingleAction(new GenericRow(AddFile.FULL_SCHEMA, values));
    }
  }

  /** The files of several writers, in order. */
  public static WrittenFiles concat(List<WrittenFiles> parts) {
    return new WrittenFiles(
        parts.stream().flatMap(part -> part.paths.stream()).toList(),
        parts.stream().flatMap(part -> part.finished.stream()).toList());
  }

  /** Deletes the files and, if asked to, the folders that this leaves empty. */
  public void delete(Storage storage, String table, boolean withFolders) throws IOException {
    Set<String> folders = new TreeSet<>(Comparator.reverseOrder());
    for (String path : paths) {
      storage.delete(table + "/" + path);
      for (int end = path.length(); withFolders && end >= 0; ) {
        end = path.lastIndexOf('/', end - 1);
        folders.add(table + "/" + path.substring(0, end + 1));
      }
    }
    for (String folder : folders) {
      try {
        storage.delete(folder);
      } catch (DirectoryNotEmptyException _) {
        // Another writer uses it.
      }
    }
  }
}
