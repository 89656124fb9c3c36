package dev.sluice.delta;

import dev.sluice.SluiceException;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** Delta Kernel's engine for one table. */
final class Log extends DefaultEngine {
  private final LogFiles files;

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

  /** Runs a call. Kernel has many unchecked ways to say that a log is damaged or too new. */
  <T> T call(Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (SluiceException e) {
      throw e;
    } catch (RuntimeException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
      throw new IOException(
          "Delta table "
              + path()
              + ": "
              + reason.lines().findFirst().orElse("").replace(LogFiles.ROOT, path()),
          e);
    }
  }

  @Override
  public List<MetricsReporter> getMetricsReporters() {
    return List.of();
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new DefaultParquetHandler(files) {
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
