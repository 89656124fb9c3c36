package dev.sluice;

import dev.sluice.internal.Vectors;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * The kept rows of a batch. They stay valid until this is closed, whatever becomes of the input.
 */
public final class Filtered implements AutoCloseable {
  private final VectorSchemaRoot rows;
  private final Waterfall waterfall;
  private final DictionaryProvider.MapDictionaryProvider dictionaries =
      new DictionaryProvider.MapDictionaryProvider();

  Filtered(VectorSchemaRoot rows, Waterfall waterfall) {
    this.rows = rows;
    this.waterfall = waterfall;
  }

  /** The rows, in their order, with the input's schema. */
  public VectorSchemaRoot rows() {
    return rows;
  }

  /**
   * The dictionaries of the rows' encoded columns, if the input's were given. They hold only the
   * values that these rows use, in the input's order, unless {@linkplain Filter#withSharedBuffers()
   * buffers are shared}.
   */
  public DictionaryProvider dictionaries() {
    return dictionaries;
  }

  /** How many rows each step removed. */
  public Waterfall waterfall() {
    return waterfall;
  }

  /** Adds an empty vector for each of the source's dictionaries that these fields use. */
  void declare(List<Field> fields, DictionaryProvider source, BufferAllocator allocator) {
    for (Field field : fields) {
      DictionaryEncoding encoding = field.getDictionary();
      if (encoding != null && dictionaries.lookup(encoding.getId()) == null) {
        Dictionary original = source.lookup(encoding.getId());
        if (original != null) {
          Field values = original.getVector().getField();
          dictionaries.put(new Dictionary(Vectors.create(values, allocator), encoding));
          declare(List.of(values), source, allocator);
        }
      }
      declare(field.getChildren(), source, allocator);
    }
  }

  @Override
  public void close() {
    rows.close();
    dictionaries.close();
  }
}
