package dev.sluice;

import dev.sluice.internal.Vectors;
import dev.sluice.internal.gather.Gather;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The kept rows of a batch. They stay valid until this is closed, whatever becomes of the input.
 */
public final class Filtered implements AutoCloseable {
  private static final Waterfall NO_ROWS = new Waterfall(0, List.of(), 0, null);

  private final DictionaryProvider.MapDictionaryProvider dictionaries =
      new DictionaryProvider.MapDictionaryProvider();
  private final Schema schema;
  private final List<FieldVector> vectors = new ArrayList<>();
  private @Nullable VectorSchemaRoot rows;
  private Waterfall waterfall = NO_ROWS;

  Filtered(Schema schema, BufferAllocator allocator) {
    this.schema = schema;
    for (Field field : schema.getFields()) {
      vectors.add(Vectors.create(field, allocator));
    }
  }

  /** Makes the result of a batch, and frees it if {@code filling} fails. */
  static Filtered of(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider source,
      Settings settings,
      BufferAllocator allocator,
      Consumer<Filtered> filling) {
    Filtered result = new Filtered(batch.getSchema(), allocator);
    try {
      if (source != null) {
        result.declare(batch.getSchema().getFields(), source, allocator);
      }
      filling.accept(result);
      if (source != null && settings.shareBuffers()) {
        for (long id : result.dictionaries.getDictionaryIds()) {
          Gather.share(
              result.dictionaries.lookup(id).getVector(), source.lookup(id).getVector(), allocator);
        }
      }
      return result;
    } catch (RuntimeException | Error failure) {
      result.close();
      throw failure;
    }
  }

  void fill(Gather gather, Selection kept, IntPredicate noNulls) {
    gather.into(kept.wordsFor(kept.rowCount()), noNulls, vectors, dictionaries);
    waterfall = kept.waterfall();
  }

  /** The rows, in their order, with the input's schema. */
  public synchronized VectorSchemaRoot rows() {
    if (rows == null) {
      rows = new VectorSchemaRoot(schema, vectors, (int) waterfall.finalCount());
    }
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
    vectors.forEach(FieldVector::close);
    dictionaries.close();
  }
}
