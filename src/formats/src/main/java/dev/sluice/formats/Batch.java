package dev.sluice.formats;

import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/**
 * Rows with their dictionaries.
 *
 * @param release frees what this batch owns
 */
public record Batch(VectorSchemaRoot rows, DictionaryProvider dictionaries, Runnable release)
    implements AutoCloseable {

  /** Takes over rows that have no dictionaries. */
  public static Batch of(VectorSchemaRoot rows) {
    return new Batch(rows, new DictionaryProvider.MapDictionaryProvider(), rows::close);
  }

  /** How many rows there are. */
  public int rowCount() {
    return rows.getRowCount();
  }

  @Override
  public void close() {
    release.run();
  }
}
