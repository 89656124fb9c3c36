package dev.sluice;

import dev.sluice.internal.Fields;
import dev.sluice.internal.Vectors;
import dev.sluice.internal.gather.Gather;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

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

  /** The dictionaries of the rows' encoded columns, if the input's were given. */
  public DictionaryProvider dictionaries() {
    return dictionaries;
  }

  /** How many rows each step removed. */
  public Waterfall waterfall() {
    return waterfall;
  }

  void retain(@Nullable DictionaryProvider source, BufferAllocator allocator) {
    if (source != null) {
      retain(rows.getSchema().getFields(), source, allocator);
    }
  }

  private void retain(List<Field> fields, DictionaryProvider source, BufferAllocator allocator) {
    for (Field field : fields) {
      if (field.getDictionary() != null
          && dictionaries.lookup(field.getDictionary().getId()) == null) {
        FieldVector original = Fields.dictionary(field, source);
        FieldVector shared = Vectors.create(original.getField(), allocator);
        dictionaries.put(new Dictionary(shared, field.getDictionary()));
        Gather.share(shared, original, allocator);
        retain(List.of(original.getField()), source, allocator);
      }
      retain(field.getChildren(), source, allocator);
    }
  }

  @Override
  public void close() {
    rows.close();
    dictionaries.close();
  }
}
