package dev.sluice;

import dev.sluice.internal.Vectors;
import dev.sluice.internal.set.KeyCollector;
import dev.sluice.internal.set.Keys;
import java.io.IOException;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.function.LongPredicate;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reference keys for {@link Step#keys}, in one column or several.
 *
 * <p>A key set copies its keys to the heap, so it outlives its source, has nothing to close and is
 * safe to share between threads. Rows with a NULL are ignored. Numbers match by exact value across
 * types, and an integer matches the text that is its plain decimal spelling. A row that would match
 * but for leading zeros, as 7 and "007", is a {@link DataException}.
 */
public final class KeySet implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final Keys keys;

  private KeySet(Keys keys) {
    this.keys = keys;
  }

  /**
   * The rows of one or more equally long vectors.
   *
   * @throws DataException if a key is repeated; see {@link Builder#allowDuplicates()}
   */
  public static KeySet of(FieldVector... columns) {
    return of(List.of(columns), null);
  }

  /** As {@link #of(FieldVector...)}, for a column that may be dictionary-encoded. */
  public static KeySet of(FieldVector column, @Nullable DictionaryProvider dictionaries) {
    return of(List.of(column), dictionaries);
  }

  /** As {@link #of(FieldVector...)}, for columns that may be dictionary-encoded. */
  public static KeySet of(
      List<? extends FieldVector> columns, @Nullable DictionaryProvider dictionaries) {
    return builder().add(columns, dictionaries).build();
  }

  /**
   * The named columns, or all if none is named, of a reader's remaining batches. The reader stays
   * open.
   */
  public static KeySet of(ArrowReader reader, String... columns) throws IOException {
    return builder().add(reader, columns).build();
  }

  /** The values of a bitmap, which are unsigned 32-bit integers. */
  public static KeySet of(RoaringBitmap values) {
    return new KeySet(Keys.of(values));
  }

  /** Starts a key set that comes in several parts, or may hold duplicates. */
  public static Builder builder() {
    return new Builder();
  }

  /** The number of distinct keys. */
  public long size() {
    return keys.size();
  }

  /**
   * Tests one integer at a time, as a key step would, for an engine that has rows and no batches.
   *
   * @throws InvalidStepException if the keys have several columns, or cannot match integers
   */
  public LongPredicate asIntegerTest() {
    return keys.integerTest();
  }

  Keys keys() {
    return keys;
  }

  @Override
  public String toString() {
    return size() + (size() == 1 ? " key" : " keys");
  }

  /** Collects keys from any number of batches, which all have the same kinds of column. */
  public static final class Builder {
    private final KeyCollector collector = new KeyCollector();

    private Builder() {}

    /** Turns the uniqueness check off. Duplicates then change nothing, and take no memory. */
    public Builder allowDuplicates() {
      collector.allowDuplicates();
      return this;
    }

    /** Copies and indexes keys on up to this many threads, the calling one included. */
    public Builder threads(int threads) {
      collector.setThreads(threads);
      return this;
    }

    /** Copies the rows of one or more equally long vectors. */
    public Builder add(
        List<? extends FieldVector> columns, @Nullable DictionaryProvider dictionaries) {
      collector.add(columns, dictionaries);
      return this;
    }

    /** Copies the named columns, or all if none is named, of a reader's remaining batches. */
    public Builder add(ArrowReader reader, String... columns) throws IOException {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      List<FieldVector> vectors =
          columns.length == 0 ? batch.getFieldVectors() : Vectors.named(batch, List.of(columns));
      while (reader.loadNextBatch()) {
        add(vectors, reader);
      }
      return this;
    }

    /**
     * Builds the set.
     *
     * @throws DataException if a key is repeated and that is not allowed; it names both rows
     */
    public KeySet build() {
      return new KeySet(collector.build());
    }
  }
}
