package dev.sluice.formats;

import dev.sluice.Filtered;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;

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

  /** Takes over the result of a gather. */
  public static Batch of(Filtered filtered) {
    return new Batch(filtered.rows(), filtered.dictionaries(), filtered::close);
  }

  /** Makes a batch column by column, and frees the earlier ones if one fails. */
  public static Batch build(int rowCount, int columnCount, IntFunction<FieldVector> column) {
    List<FieldVector> vectors = new ArrayList<>(columnCount);
    List<Field> fields = new ArrayList<>(columnCount);
    try {
      while (vectors.size() < columnCount) {
        vectors.add(column.apply(vectors.size()));
        fields.add(vectors.getLast().getField());
      }
      return of(new VectorSchemaRoot(fields, vectors, rowCount));
    } catch (RuntimeException | Error e) {
      vectors.forEach(FieldVector::close);
      throw e;
    }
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
