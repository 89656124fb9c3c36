package dev.sluice.delta;

import dev.sluice.SluiceException;
import dev.sluice.formats.input.FileList;
import dev.sluice.formats.parquet.ParquetSource;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.lang.Lazy;
import io.delta.kernel.internal.metrics.SnapshotQueryContext;
import io.delta.kernel.internal.replay.LogReplay;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Delta Kernel's engine for one table. */
final class Log extends DefaultEngine {
  private final LogFiles files;
  private final Set<String> soundCheckpoints = ConcurrentHashMap.newKeySet();

  /** Something asked of Kernel. */
  interface Call<T> {
    T run() throws IOException;
  }

  Log(Storage storage, String path) {
    this(new LogFiles(storage, path.replaceFirst("(?<=.)/+$", ""), null));
  }

  private Log(LogFiles files) {
    super(files);
    this.files = files;
  }

  Storage storage() {
    return files.storage();
  }

  String path() {
    return files.table();
  }

  /** The table at a version, or if that is null, at its latest. */
  SnapshotImpl snapshot(@Nullable Long version) {
    SnapshotBuilder builder = TableManager.loadSnapshot(LogFiles.ROOT);
    var loaded =
        (SnapshotImpl) (version == null ? builder : builder.atVersion(version)).build(this);
    return VoidType.parsedIn(loaded.getMetadata())
        .map(metadata -> withMetadata(loaded, metadata, version == null))
        .orElse(loaded);
  }

  private SnapshotImpl withMetadata(SnapshotImpl loaded, Metadata metadata, boolean isLatest) {
    var segment = loaded.getLazyLogSegment();
    SnapshotQueryContext query =
        isLatest
            ? SnapshotQueryContext.forLatestSnapshot(LogFiles.ROOT)
            : SnapshotQueryContext.forVersionSnapshot(LogFiles.ROOT, loaded.getVersion());
    // Kernel reports this after a commit, and would fail one that it has made.
    query.setResolvedVersion(loaded.getVersion());
    return new SnapshotImpl(
        loaded.getDataPath(),
        loaded.getVersion(),
        segment,
        new LogReplay(this, loaded.getDataPath(), segment, new Lazy<>(Optional::empty)),
        loaded.getProtocol(),
        metadata,
        loaded.getCommitter(),
        query,
        Optional.empty());
  }

  /** A version's commit, unless the log no longer has it. */
  Optional<FileStatus> commit(long version) throws IOException {
    try {
      String folder = LogFiles.ROOT + "/" + FileList.DELTA_LOG;
      return Optional.of(files.getFileStatus(FileNames.deltaFile(folder, version)));
    } catch (FileNotFoundException _) {
      return Optional.empty();
    }
  }

  /** Runs a call. Kernel has many unchecked ways to say that a log is damaged or too new. */
  <T> T call(Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (SluiceException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new IOException(
          "Delta table " + path() + ": " + reason(e).replace(LogFiles.ROOT, path()), e);
    }
  }

  /** Only Kernel's own errors and the storage's are worded for users. */
  private static String reason(RuntimeException failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String line = Objects.requireNonNullElse(cause.getMessage(), "").lines().findFirst().orElse("");
    if (cause instanceof KernelException
        || cause instanceof SluiceException
        || cause instanceof FileSystemException
        || cause instanceof FileNotFoundException) {
      return line;
    }
    // What follows a colon is a dump of the record.
    String summary = line.replaceFirst("[.!]? (Root node|Struct):.*", "");
    String damaged = "its log cannot be read, and may be damaged or cut short";
    return summary.isEmpty() || cause instanceof NullPointerException || summary.contains("java.")
        ? damaged
        : damaged + ": " + summary;
  }

  /** Kernel's Parquet reader allocates whatever a length in the file says. */
  private FileStatus checked(FileStatus checkpoint) {
    if (soundCheckpoints.contains(checkpoint.getPath())) {
      return checkpoint;
    }
    try (InputFile file = files.find(checkpoint.getPath())) {
      ParquetSource.checkLengths(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    soundCheckpoints.add(checkpoint.getPath());
    return checkpoint;
  }

  @Override
  public List<MetricsReporter> getMetricsReporters() {
    return List.of();
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new DefaultParquetHandler(files) {
      @Override
      public CloseableIterator<FileReadResult> readParquetFiles(
          CloseableIterator<FileStatus> checkpoints, StructType schema, Optional<Predicate> filter)
          throws IOException {
        return super.readParquetFiles(checkpoints.map(Log.this::checked), schema, filter);
      }

      // Kernel closes a checkpoint also when writing it failed, so closing must not publish.
      @Override
      public void writeParquetFileAtomically(
          String path, CloseableIterator<FilteredColumnarBatch> actions) throws IOException {
        try (OutputFile file = storage().createNew(files.locate(path))) {
          new DefaultParquetHandler(new LogFiles(storage(), path(), file.channel()))
              .writeParquetFileAtomically(path, actions);
          file.publish();
        }
      }
    };
  }
}
