package dev.sluice.formats;

import dev.sluice.BoundFilter;
import dev.sluice.DataException;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a source, which one thread decodes while others decode other chunks. Columns are
 * indices into the source's schema. A {@link DataException} counts rows from the chunk's first.
 */
public interface Chunk extends AutoCloseable {
  /** The chunk's share of {@link Source#size}. */
  long size();

  /**
   * The exact waterfall, if statistics prove without reading that no row is kept; else null. Its
   * {@code scannedRows} is the chunk's row count.
   */
  default @Nullable Waterfall settle(BoundFilter filter) throws IOException {
    return null;
  }

  /**
   * Every row of some columns, possibly none, for steps to test. It comes before the methods below.
   * A column may be dictionary-encoded where the schema's is plain. The caller closes the batch
   * after its last {@link #take}, and before the chunk.
   */
  Batch read(List<Integer> columns) throws IOException;

  /** The rows that exist, where some were deleted; null if all do. */
  default @Nullable Selection start() throws IOException {
    return null;
  }

  /**
   * Some rows of some columns, in the order given and with exactly the schema's fields. It may be
   * called several times. The caller owns the batch, which stays valid until the source is closed.
   */
  Batch take(Selection rows, List<Integer> columns) throws IOException;

  /** As {@link #take}, but a column that the file holds as text may come as it was typed there. */
  default Batch takeAsTyped(Selection rows, List<Integer> columns) throws IOException {
    return take(rows, columns);
  }

  /** As {@link #take}, for a JSON sink alone: a JSON file's values come as they were typed. */
  default Batch takeAsJson(Selection rows, List<Integer> columns) throws IOException {
    return take(rows, columns);
  }

  /**
   * One of {@code count} chunks that together have this one's rows, for a chunk whose {@link #read}
   * or {@link #take} threw an {@link OversizedChunkException}. It is closed before this one.
   */
  default Chunk part(int index, int count) {
    throw new UnsupportedOperationException("this chunk is never oversized");
  }

  /**
   * What is wrong with the record after the last row that {@link #read} gave, if it ended early. It
   * counts only if no earlier row fails or ends the input.
   */
  default @Nullable DataException fault() {
    return null;
  }

  /**
   * Where a row is, as in {@code orders.csv, line 12}; -1 asks for the file alone. It is called
   * only when all earlier chunks have been read.
   */
  String place(long row);

  /** An error in one of this chunk's rows, with the row's {@link #place} in its message. */
  default DataException placed(DataException error) {
    return new DataException(place(error.rowIndex()) + ": " + error.reason(), -1, error);
  }

  /**
   * Every row that exists of some columns, as {@link #take} gives them. It replaces {@link #read}.
   */
  default Batch readAll(List<Integer> columns) throws IOException {
    try (Batch counted = read(List.of())) {
      Selection start = start();
      Batch rows = take(start != null ? start : Selection.all(counted.rowCount()), columns);
      DataException fault = fault();
      if (fault != null) {
        rows.close();
        throw fault;
      }
      return rows;
    }
  }

  /** The format's own chunk, if this one wraps it and changes no column; else this one. */
  default Chunk unwrapped() {
    return this;
  }

  @Override
  default void close() {}
}
