package dev.sluice.delta;

import dev.sluice.DataException;
import dev.sluice.delta.DeltaTypes.Naming;
import dev.sluice.formats.ChainedScan;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.input.FileList;
import dev.sluice.formats.storage.Lookahead;
import dev.sluice.formats.storage.Storage;
import io.delta.kernel.data.Row;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.checkpoints.Checkpointer;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * One version of a Delta table. It holds nothing open.
 *
 * {@snippet :
 * try (Source source = DeltaTable.require(Storage.local(), "orders").open(allocator)) {
 *   new FilterJob(source, Filter.where("total > 100"), allocator)
 *       .to(new DeltaOutput(Storage.local(), "large_orders", List.of("region")))
 *       .run();
 * }
 * }
 */
public final class DeltaTable {
  private final Log log;
  private final SnapshotImpl snapshot;
  private final Schema schema;
  private final TableLayout layout;

  private DeltaTable(Log log, SnapshotImpl snapshot) {
    this.log = log;
    this.snapshot = snapshot;
    schema = DeltaTypes.toArrow(snapshot.getSchema(), Naming.LOGICAL);
    Schema storedSchema =
        switch (ColumnMapping.getColumnMappingMode(snapshot.getTableProperties())) {
          case NONE -> schema;
          case NAME -> DeltaTypes.toArrow(snapshot.getSchema(), Naming.PHYSICAL);
          case ID -> DeltaTypes.toArrow(snapshot.getSchema(), Naming.PHYSICAL_WITH_IDS);
        };
    layout =
        new TableLayout(
            log.path(),
            schema,
            storedSchema,
            snapshot.getPartitionColumnNames(),
            NotNull.paths(snapshot.getSchema()));
  }

  /**
   * The latest version of the table at a path, if there is a table.
   *
   * @throws IOException also if the table needs a feature that Sluice lacks, which it names
   */
  public static Optional<DeltaTable> find(Storage storage, String path) throws IOException {
    if (!FileList.isDeltaTable(storage, path)) {
      return Optional.empty();
    }
    Log log = new Log(storage, path);
    try {
      return log.call(() -> latest(log));
    } catch (DataException e) {
      throw new IOException("Delta table " + path + ": " + e.reason(), e);
    }
  }

  private static Optional<DeltaTable> latest(Log log) {
    try {
      return Optional.of(new DeltaTable(log, log.snapshot(null)));
    } catch (TableNotFoundException e) {
      return Optional.empty();
    }
  }

  /** As {@link #find}, for a table that must exist. */
  public static DeltaTable require(Storage storage, String path) throws IOException {
    return find(storage, path)
        .orElseThrow(() -> new NoSuchFileException(path, null, "no Delta table is there"));
  }

  /** The table at an earlier version, unless its log has been cleaned of that. */
  public Optional<DeltaTable> at(long version) throws IOException {
    return log.call(
        () -> {
          boolean canReplay =
              log.commit(version).isPresent()
                  && (log.commit(0).isPresent()
                      || Checkpointer.findLastCompleteCheckpointBefore(
                              log, snapshot.getLogPath(), version + 1)
                          .isPresent());
          return canReplay
              ? Optional.of(new DeltaTable(log, log.snapshot(version)))
              : Optional.empty();
        });
  }

  /** What the commit of a version did, unless the log has been cleaned of it. */
  public Optional<Change> change(long version) throws IOException {
    return log.call(
        () -> {
          Optional<FileStatus> commit = version < 0 ? Optional.empty() : log.commit(version);
          long retention = TableConfig.LOG_RETENTION.fromMetadata(snapshot.getMetadata());
          return commit.isEmpty()
              ? Optional.empty()
              : Optional.of(Change.read(log, commit.get(), retention));
        });
  }

  /** What tells it from a table that is later made in the same folder. */
  public String id() {
    return snapshot.getMetadata().getId();
  }

  /** The table's folder. */
  public String path() {
    return log.path();
  }

  /** The number of the commit that made this version. */
  public long version() {
    return snapshot.getVersion();
  }

  /** The columns, partition columns included. */
  public Schema schema() {
    return schema;
  }

  /** The schema as the log spells it, which also tells the columns' physical names. */
  public String schemaText() {
    return snapshot.getMetadata().getSchemaString();
  }

  /** The columns whose values name the folders. */
  public List<String> partitionColumns() {
    return snapshot.getPartitionColumnNames();
  }

  /** The table's properties. */
  public Map<String, String> properties() {
    return snapshot.getTableProperties();
  }

  /** What a writer {@linkplain DeltaWriter#record recorded} under a domain. */
  public Optional<String> recorded(String domain) throws IOException {
    return log.call(() -> snapshot.getDomainMetadata(domain));
  }

  /** The files that hold the rows, oldest first. */
  public List<DataFile> files() throws IOException {
    return log.call(
        () -> {
          List<DataFile> files = new ArrayList<>();
          forEachFile(action -> files.add(new DataFile(action)));
          files.sort(Comparator.comparingLong(DataFile::modified).thenComparing(DataFile::path));
          return files;
        });
  }

  void forEachFile(Consumer<AddFile> action) throws IOException {
    try (CloseableIterator<Row> rows =
        Utils.intoRows(snapshot.getScanBuilder().build().getScanFiles(log))) {
      while (rows.hasNext()) {
        action.accept(new AddFile(rows.next().getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL)));
      }
    }
  }

  /** What it takes to read the {@link #files} one by one. */
  public TableLayout layout() {
    return layout;
  }

  /** All rows. A partition's timestamp that names no zone is in UTC. */
  public Source open(BufferAllocator allocator) throws IOException {
    return open(ZoneOffset.UTC, allocator);
  }

  /** All rows, with the zone of a partition's timestamp that names none. */
  public Source open(ZoneId zone, BufferAllocator allocator) throws IOException {
    List<DataFile> files = files();
    return new Source() {
      @Override
      public Schema schema() {
        return schema;
      }

      @Override
      public List<String> paths() {
        List<String> paths = new ArrayList<>(List.of(path()));
        files.forEach(file -> paths.add(file.locate(path())));
        return paths;
      }

      @Override
      public long size() {
        return files.stream().mapToLong(DataFile::size).sum();
      }

      @Override
      public Scan scan(boolean last) {
        return new ChainedScan(
            files.size(),
            index -> {
              Lookahead.reach(
                  index, files.size(), next -> layout.assume(log.storage(), files.get(next)));
              return layout.open(log.storage(), files.get(index), zone, allocator);
            });
      }
    };
  }

  Log log() {
    return log;
  }

  SnapshotImpl snapshot() {
    return snapshot;
  }
}
