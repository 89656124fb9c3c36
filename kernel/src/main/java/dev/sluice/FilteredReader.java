package dev.sluice;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.sluice.internal.FirstFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The kept rows of another reader, which is read on demand and never closed. Batches in which no
 * row is kept are skipped. As with any reader, a batch and its dictionaries last until the next is
 * loaded.
 */
public final class FilteredReader extends ArrowReader {
  private final Filter filter;
  private final ArrowReader source;
  private final boolean ownsSource;
  private final FirstFailure failure = new FirstFailure();
  private @Nullable Run run;

  FilteredReader(Filter filter, ArrowReader source, boolean ownsSource, BufferAllocator allocator) {
    super(allocator);
    this.filter = filter;
    this.source = source;
    this.ownsSource = ownsSource;
  }

  /** The counts of all batches read so far. */
  public Waterfall waterfall() {
    return started().waterfall;
  }

  private Run started() {
    try {
      return run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Loads the next batch that has a kept row. Once it has failed, it throws that again.
   *
   * @throws OutputClearedException if a key step set to {@link OnMiss#CLEAR} has a miss
   */
  @Override
  public boolean loadNextBatch() throws IOException {
    return failure.guard(run()::load);
  }

  @Override
  public VectorSchemaRoot getVectorSchemaRoot() throws IOException {
    return run().rows;
  }

  @Override
  public Map<Long, Dictionary> getDictionaryVectors() throws IOException {
    DictionaryProvider shown = run().dictionaries;
    return shown.getDictionaryIds().stream().collect(toUnmodifiableMap(id -> id, shown::lookup));
  }

  @Override
  public Dictionary lookup(long id) {
    return started().dictionaries.lookup(id);
  }

  @Override
  public Set<Long> getDictionaryIds() {
    return started().dictionaries.getDictionaryIds();
  }

  @Override
  public long bytesRead() {
    return source.bytesRead();
  }

  @Override
  protected Schema readSchema() throws IOException {
    return source.getVectorSchemaRoot().getSchema();
  }

  @Override
  public void close(boolean closeReadSource) throws IOException {
    if (run != null) {
      run.result.close();
    }
    if (closeReadSource) {
      closeReadSource();
    }
  }

  @Override
  protected void closeReadSource() throws IOException {
    if (ownsSource) {
      source.close();
    }
  }

  private Run run() throws IOException {
    if (run == null) {
      run = new Run(readSchema());
    }
    return run;
  }

  private final class Run {
    final BoundFilter bound;
    final VectorSchemaRoot rows;
    final Filtered result;
    final DictionaryProvider dictionaries;
    Waterfall waterfall;

    Run(Schema schema) {
      bound = filter.bind(schema, source);
      result = new Filtered(schema, allocator);
      rows = result.rows();
      waterfall = bound.emptyWaterfall();
      result.declare(schema.getFields(), source, allocator);
      dictionaries = filter.sharesBuffers() ? source : result.dictionaries();
    }

    boolean load() throws IOException {
      // Freed first, so that the allocator can hand the same, still cached, memory back.
      rows.clear();
      while (waterfall.miss() == null && source.loadNextBatch()) {
        apply(source.getVectorSchemaRoot());
        waterfall = waterfall.plus(result.waterfall());
        if (result.waterfall().finalCount() > 0) {
          rows.setRowCount((int) result.waterfall().finalCount());
          return true;
        }
        rows.clear();
      }
      Waterfall.KeyMiss miss = waterfall.miss();
      if (miss != null && miss.action() == OnMiss.CLEAR) {
        throw new OutputClearedException(waterfall, miss);
      }
      return false;
    }

    private void apply(VectorSchemaRoot batch) {
      try {
        result.declare(batch.getSchema().getFields(), source, allocator);
        bound.applyInto(result, batch, source, batch, allocator);
      } catch (DataException e) {
        throw e.after(waterfall.scannedRows());
      }
    }
  }
}
