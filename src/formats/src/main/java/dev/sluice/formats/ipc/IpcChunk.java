package dev.sluice.formats.ipc;

import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A range of a batch's rows. What {@link #read} gives may lie in a read-only mapping. */
final class IpcChunk implements Chunk {
  private final IpcSchema schema;
  private final Body body;
  private final Map<Long, Body> dictionaries;
  private final Extent extent;
  private final BufferAllocator allocator;

  /** Rows {@code from} up to {@code to} of a batch, which follow {@code rowsBefore} in the file. */
  record Extent(String file, long rowsBefore, int from, int to, long size) {}

  IpcChunk(
      IpcSchema schema,
      Body body,
      Map<Long, Body> dictionaries,
      Extent extent,
      BufferAllocator allocator) {
    this.schema = schema;
    this.body = body.retain();
    this.dictionaries = dictionaries;
    this.extent = extent;
    this.allocator = allocator;
    dictionaries.values().forEach(Body::retain);
  }

  @Override
  public long size() {
    return extent.size;
  }

  @Override
  public Batch read(List<Integer> columns) {
    List<Field> fields = columns.stream().map(schema.schema().getFields()::get).toList();
    List<FieldVector> vectors = new ArrayList<>();
    MapDictionaryProvider provider = new MapDictionaryProvider();
    Runnable release =
        () -> {
          vectors.forEach(FieldVector::close);
          provider.close();
        };
    try {
      for (int column : columns) {
        vectors.add(body.load(column, extent.from, extent.to));
      }
      loadDictionaries(fields, provider);
      Schema chosen = new Schema(fields, schema.schema().getCustomMetadata());
      return new Batch(
          new VectorSchemaRoot(chosen, vectors, extent.to - extent.from), provider, release);
    } catch (RuntimeException e) {
      release.run();
      throw e;
    }
  }

  private void loadDictionaries(List<Field> fields, MapDictionaryProvider provider) {
    for (Field field : fields) {
      DictionaryEncoding encoding = field.getDictionary();
      if (encoding != null && provider.lookup(encoding.getId()) == null) {
        Body values = Objects.requireNonNull(dictionaries.get(encoding.getId()));
        provider.put(new Dictionary(values.load(0, 0, values.rowCount()), encoding));
        loadDictionaries(schema.values(encoding.getId()).getChildren(), provider);
      }
      loadDictionaries(field.getChildren(), provider);
    }
  }

  @Override
  public Batch take(Selection rows, List<Integer> columns) {
    Batch all = read(columns);
    try {
      // The dictionaries stay whole, as only they tell the order of all values.
      Filtered kept = rows.gather(all.rows(), allocator);
      return new Batch(
          kept.rows(),
          all.dictionaries(),
          () -> {
            kept.close();
            all.close();
          });
    } catch (RuntimeException e) {
      all.close();
      throw Damage.from(e);
    } finally {
      all.rows().clear();
    }
  }

  @Override
  public String place(long row) {
    return row < 0 ? extent.file : extent.file + ", row " + (extent.rowsBefore + row + 1);
  }

  @Override
  public void close() {
    body.close();
    dictionaries.values().forEach(Body::close);
  }
}
