package dev.sluice.formats.parquet;

import dev.hardwood.internal.reader.Dictionary.ByteArrayDictionary;
import dev.hardwood.internal.reader.NestedLevelComputer;
import dev.hardwood.internal.reader.NestedLevelComputer.RealView;
import dev.hardwood.reader.ParquetReadException;
import dev.sluice.formats.Batch;
import dev.sluice.internal.Vectors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Builds one batch, column by column, from the entries of leaves. */
final class Assembler {
  private final int rowCount;
  private final Function<Node.Leaf, Entries> entries;
  private final BufferAllocator allocator;
  private final List<Field> fields = new ArrayList<>();
  private final List<FieldVector> vectors = new ArrayList<>();
  private final MapDictionaryProvider dictionaries = new MapDictionaryProvider();

  /** The leaves that groups have looked at, until they are filled themselves. */
  private final IdentityHashMap<Node.Leaf, Nested> opened = new IdentityHashMap<>();

  private record Nested(Entries values, RealView view) {}

  Assembler(int rowCount, Function<Node.Leaf, Entries> entries, BufferAllocator allocator) {
    this.rowCount = rowCount;
    this.entries = entries;
    this.allocator = allocator;
  }

  /** The field that a text or binary column has as a dictionary's indices. */
  static Field encoded(Field plain, long id, boolean ordered) {
    ArrowType.Int indices = new ArrowType.Int(32, true);
    DictionaryEncoding encoding = new DictionaryEncoding(id, ordered, indices);
    FieldType type = new FieldType(plain.isNullable(), indices, encoding, plain.getMetadata());
    return new Field(plain.getName(), type, List.of());
  }

  static Dictionary emptyDictionary(Field plain, Field encoded, BufferAllocator allocator) {
    FieldVector values = Vectors.create(Field.nullable("values", plain.getType()), allocator);
    return new Dictionary(values, encoded.getDictionary());
  }

  /** Adds a column with the given field, which is the node's own or its encoded form. */
  void add(Node column, Field field) {
    FieldVector vector = create(field);
    if (rowCount == 0 && field.getDictionary() != null) {
      dictionaries.put(emptyDictionary(column.field(), field, allocator));
    } else if (column instanceof Node.Leaf leaf && field.getDictionary() != null) {
      fillEncoded(vector, leaf, entries.apply(leaf));
    } else if (rowCount > 0) {
      fill(vector, column, rowCount, /* inNullable= */ false);
    }
  }

  /** Adds a column for steps to test: encoded where the file has it so, and a test costs less. */
  void addForTesting(Node column, Field field, int index) {
    if (column instanceof Node.Leaf leaf && LeafVectors.isVariableWidth(field.getType())) {
      ByteArrayDictionary dictionary = entries.apply(leaf).dictionary;
      if (dictionary != null && dictionary.size() <= rowCount) {
        add(column, encoded(field, index, false));
        return;
      }
    }
    add(column, field);
  }

  Batch build(Map<String, String> metadata) {
    VectorSchemaRoot rows = new VectorSchemaRoot(new Schema(fields, metadata), vectors, rowCount);
    return new Batch(rows, dictionaries, releaser(vectors, dictionaries));
  }

  /** Frees a batch that will not be built. */
  void abandon() {
    releaser(vectors, dictionaries).run();
  }

  /** Static, so that a waiting batch does not keep its chunk's decoded pages alive. */
  private static Runnable releaser(List<FieldVector> vectors, MapDictionaryProvider dictionaries) {
    return () -> {
      vectors.forEach(FieldVector::close);
      dictionaries.close();
    };
  }

  private FieldVector create(Field field) {
    FieldVector vector = Vectors.create(field, allocator);
    fields.add(field);
    vectors.add(vector);
    return vector;
  }

  private void fillEncoded(FieldVector indices, Node.Leaf leaf, Entries values) {
    Dictionary dictionary = emptyDictionary(leaf.field(), indices.getField(), allocator);
    dictionaries.put(dictionary);
    if (values.dictionary != null) {
      LeafVectors.fillEncoded(
          indices, dictionary.getVector(), values, values.dictionary, allocator);
      return;
    }
    // The writer gave up its dictionary part way, and the schema still promises one.
    Distinct distinct = new Distinct((byte[][]) values.data);
    LeafVectors.fill(indices, Entries.plain(distinct.indices), values.validity(), allocator);
    LeafVectors.fill(dictionary.getVector(), Entries.plain(distinct.entries()), null, allocator);
  }

  private static final class Distinct {
    final int[] indices;
    private final Map<ByteBuffer, Integer> seen = new LinkedHashMap<>();

    Distinct(byte[][] values) {
      indices = new int[values.length];
      for (int i = 0; i < values.length; i++) {
        if (values[i] != null) {
          indices[i] = seen.computeIfAbsent(ByteBuffer.wrap(values[i]), _ -> seen.size());
        }
      }
    }

    byte[][] entries() {
      return seen.keySet().stream().map(ByteBuffer::array).toArray(byte[][]::new);
    }
  }

  private void fill(FieldVector vector, Node node, int count, boolean inNullable) {
    switch (node) {
      case Node.Leaf leaf when leaf.layers().count() == 0 -> {
        Entries values = entries.apply(leaf);
        LeafVectors.fill(vector, values, values.validity(), allocator);
      }
      case Node.Leaf leaf -> {
        Nested nested = open(leaf);
        opened.remove(leaf);
        requireCount(nested.view.valueCount(), count);
        int[] positions = nested.view.realToRawLeaf();
        Entries values = positions == null ? nested.values : nested.values.take(positions);
        long[] validity = validity(node, nested.view.leafValidity(), inNullable);
        LeafVectors.fill(vector, values, validity, allocator);
      }
      case Node.Group group -> fillGroup(vector, group, count, inNullable);
    }
    if (node instanceof Node.Leaf leaf && leaf.calendar() != null) {
      leaf.calendar().rebase(vector);
    }
  }

  private void fillGroup(FieldVector vector, Node.Group group, int count, boolean inNullable) {
    long[] validity = null;
    int[] offsets = null;
    if (group.layer() >= 0) {
      RealView view = open(group.firstLeaf()).view;
      validity = validity(group, view.layerValidity()[group.layer()], inNullable);
      offsets = view.layerOffsets()[group.layer()];
    }
    try (Buffers out = new Buffers(count, validity, allocator)) {
      if (offsets != null) {
        requireCount(offsets.length - 1, count);
        out.add(offsets);
      }
      out.loadInto(vector);
    }
    for (int i = 0; i < group.children().size(); i++) {
      fill(
          vector.getChildrenFromFields().get(i),
          group.children().get(i),
          offsets == null ? count : offsets[count],
          offsets == null && (inNullable || group.field().isNullable()));
    }
  }

  /** Under a NULL struct a required field has no value, but Arrow wants it valid all the same. */
  private static long @Nullable [] validity(Node node, long @Nullable [] bits, boolean inNullable) {
    if (bits == null || node.field().isNullable()) {
      return bits;
    }
    if (!inNullable) {
      throw new ParquetReadException("a map has a NULL key");
    }
    return null;
  }

  private Nested open(Node.Leaf leaf) {
    return opened.computeIfAbsent(
        leaf,
        _ -> {
          Entries values = entries.apply(leaf);
          return new Nested(
              values,
              NestedLevelComputer.computeRealView(
                  values.definitions,
                  values.repetitions,
                  values.size,
                  rowCount,
                  values.maxDefinition,
                  leaf.layers()));
        });
  }

  private static void requireCount(int found, int expected) {
    if (found != expected) {
      throw new ParquetReadException("the parts of a nested column differ in length");
    }
  }
}
