package dev.sluice.delta;

import dev.sluice.delta.DeltaTypes.Naming;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Sink;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.formats.input.FileList;
import dev.sluice.formats.storage.Storage;
import io.delta.kernel.data.Row;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes one version of a table. Batches have the definition's columns in its order. {@link
 * #publish} commits, or throws {@link CommitConflictException} if the table is no longer at the
 * version that the writer was given.
 */
public final class DeltaWriter implements Sink {
  private final Log log;
  private final Commit commit;
  private final TableLayout layout;
  private final DataWriter own;
  private final Map<String, @Nullable String> records = new LinkedHashMap<>();
  private final Set<DataFile.Id> withdrawn = new HashSet<>();
  private WrittenFiles files = WrittenFiles.NONE;
  private boolean ownsFolder;
  private boolean mayBeCommitted;

  private DeltaWriter(
      Log log,
      @Nullable DeltaTable base,
      boolean replaces,
      TableDefinition definition,
      BufferAllocator allocator)
      throws IOException {
    this.log = log;
    ownsFolder = !log.storage().isFolder(log.path());
    commit = log.call(() -> new Commit(log, base, replaces, definition));
    List<Field> logical = DeltaTypes.toArrow(commit.schema(), Naming.LOGICAL).getFields();
    List<Field> physical =
        DeltaTypes.toArrow(commit.schema(), Naming.PHYSICAL_WITH_IDS).getFields();
    List<Field> stored =
        definition.schema().getFields().stream()
            .map(field -> physical.get(Reshaper.find(field, logical)))
            .toList();
    layout =
        new TableLayout(
            log.path(),
            definition.schema(),
            new Schema(stored),
            definition.partitionColumns(),
            NotNull.paths(commit.schema()));
    own = new DataWriter(log.storage(), layout, allocator);
  }

  /** Starts the first version of a table. */
  public static DeltaWriter create(
      Storage storage, String path, TableDefinition definition, BufferAllocator allocator)
      throws IOException {
    return new DeltaWriter(new Log(storage, path), null, true, definition, allocator);
  }

  /** Starts a version that adds rows, and any columns that the table lacks. */
  public static DeltaWriter append(
      DeltaTable table, TableDefinition definition, BufferAllocator allocator) throws IOException {
    return new DeltaWriter(table.log(), table, false, definition, allocator);
  }

  /** Starts a version that keeps none of the table's rows, columns or records. */
  public static DeltaWriter replace(
      DeltaTable table, TableDefinition definition, BufferAllocator allocator) throws IOException {
    return new DeltaWriter(table.log(), table, true, definition, allocator);
  }

  /**
   * Whether a table may be made at a path that has none. Delta's clean-up deletes every file that
   * the log does not name, so nothing may be there but what an interrupted write left.
   */
  public static boolean isVacant(Storage storage, String path) throws IOException {
    if (!storage.isFolder(path)) {
      return storage.find(path).isEmpty();
    }
    return storage.list(path, Integer.MAX_VALUE).stream()
        .map(file -> file.name().substring(file.name().lastIndexOf('/') + 1))
        .allMatch(name -> name.startsWith(".") || name.endsWith(FileList.DELTA_FILE_SUFFIX));
  }

  /** Stores a text in the same commit as the rows, as the table's metadata for a domain. */
  public void record(String domain, String text) {
    records.put(domain, text);
  }

  /** Removes what was recorded for a domain, in the same commit. */
  public void forget(String domain) {
    records.put(domain, null);
  }

  /** Takes a file's rows out of a table that is appended to, in the same commit. */
  public void withdraw(DataFile file) {
    withdrawn.add(file.id());
  }

  /** How the rows of this version lie in files, for {@link DataWriter}s of the caller's. */
  public TableLayout layout() {
    return layout;
  }

  /** Takes over files that were written by {@link #layout}, to commit them or to delete them. */
  public void adopt(WrittenFiles written) {
    files = WrittenFiles.concat(List.of(files, written));
  }

  /** Copies what it needs, and closes the batch before it returns. */
  @Override
  public Encoded encode(Batch batch) {
    return own.encode(batch);
  }

  @Override
  public void finish() throws IOException {
    own.finish();
    adopt(own.handOver());
  }

  /** How many rows the finished files hold. */
  public long rowCount() {
    return files.finished().stream().mapToLong(WrittenFiles.Finished::rowCount).sum();
  }

  @Override
  public void publish() throws IOException {
    // After any failure but a conflict the commit may exist, and then it needs its files.
    mayBeCommitted = true;
    try {
      List<Row> actions = files.finished().stream().map(WrittenFiles.Finished::action).toList();
      var _ = log.call(() -> commit.run(actions, withdrawn, records));
    } catch (CommitConflictException e) {
      mayBeCommitted = false;
      ownsFolder = false;
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    if (!mayBeCommitted) {
      adopt(own.handOver());
      files.delete(log.storage(), log.path(), ownsFolder);
    }
  }
}
