package dev.sluice.test.support;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Lays {@linkplain Cells cells} out in buffers, as awkwardly as the Arrow format allows: garbage in
 * NULL slots and padding, buffers with no padding at all, first offsets above 0, NULLs that span
 * items, dictionaries with repeated, unused and NULL values, and runs that repeat a value.
 */
record VectorWriter(BufferAllocator allocator, MapDictionaryProvider dictionaries, Dice dice) {
  private static final int INLINE_VIEW_BYTES = 12;

  FieldVector write(Field field, List<?> cells) {
    FieldVector vector = inMemory(field).createVector(allocator);
    load(vector, field, cells);
    return vector;
  }

  /** In memory, Arrow Java gives a dictionary-encoded field the type of its indices. */
  static Field inMemory(Field field) {
    DictionaryEncoding encoding = field.getDictionary();
    return encoding == null
        ? new Field(
            field.getName(),
            field.getFieldType(),
            field.getChildren().stream().map(VectorWriter::inMemory).toList())
        : new Field(
            field.getName(),
            new FieldType(
                field.isNullable(), encoding.getIndexType(), encoding, field.getMetadata()),
            null);
  }

  void load(FieldVector vector, Field field, List<?> values) {
    vector.clear();
    List<?> cells = field.getDictionary() == null ? values : codes(field, values);
    ArrowType type = inMemory(field).getType();
    List<byte[]> buffers = new ArrayList<>();
    int nulls = 0;
    switch (type) {
      case ArrowType.Null _ -> nulls = cells.size();
      case ArrowType.RunEndEncoded _ -> runs(vector, field, cells);
      case ArrowType.Union union -> union(vector, field, union, cells, buffers);
      default -> {
        nulls = Collections.frequency(cells, null);
        buffers.add(bits(cells.size(), row -> cells.get(row) != null));
        data(vector, field, type, cells, buffers);
      }
    }
    List<ArrowBuf> loaded = buffers.stream().map(this::buffer).toList();
    vector.loadFieldBuffers(new ArrowFieldNode(cells.size(), nulls), loaded);
    loaded.forEach(ArrowBuf::close);
  }

  private void loadChild(FieldVector vector, Field field, int child, List<?> cells) {
    load(vector.getChildrenFromFields().get(child), field.getChildren().get(child), cells);
  }

  private void data(
      FieldVector vector, Field field, ArrowType type, List<?> cells, List<byte[]> buffers) {
    switch (type) {
      case ArrowType.Bool _ ->
          buffers.add(
              bits(
                  cells.size(),
                  row -> cells.get(row) instanceof Boolean bit ? bit : dice.oneIn(2)));
      case ArrowType.Utf8View _, ArrowType.BinaryView _ -> views(type, cells, buffers);
      case ArrowType.Struct _ -> {
        for (int child = 0; child < field.getChildren().size(); child++) {
          List<Object> members = new ArrayList<>();
          Object filler = filler(field.getChildren().get(child));
          for (Object cell : cells) {
            members.add(cell instanceof List<?> struct ? struct.get(child) : filler);
          }
          loadChild(vector, field, child, members);
        }
      }
      case ArrowType.FixedSizeList list -> {
        List<Object> filler =
            Collections.nCopies(list.getListSize(), filler(field.getChildren().getFirst()));
        List<Object> items = new ArrayList<>();
        cells.forEach(cell -> items.addAll(cell instanceof List<?> some ? some : filler));
        loadChild(vector, field, 0, items);
      }
      case ArrowType.ListView _, ArrowType.LargeListView _ ->
          listViews(vector, field, cells, buffers);
      case ArrowType.ComplexType _ -> lists(vector, field, cells, buffers);
      default -> {
        if (Types.width(type) > 0) {
          buffers.add(fixed(type, cells));
        } else {
          strings(type, cells, buffers);
        }
      }
    }
  }

  private Object filler(Field field) {
    return RandomCells.value(field, dice);
  }

  private byte[] fixed(ArrowType type, List<?> cells) {
    int width = Types.width(type);
    byte[] data = dice.bytes(cells.size() * width);
    for (int row = 0; row < cells.size(); row++) {
      if (cells.get(row) != null) {
        System.arraycopy(Cells.encode(type, cells.get(row)), 0, data, row * width, width);
      }
    }
    return data;
  }

  private void strings(ArrowType type, List<?> cells, List<byte[]> buffers) {
    var data = new ByteArrayOutputStream();
    data.writeBytes(dice.bytes(dice.pick(0, 0, 1, 13)));
    List<Integer> offsets = new ArrayList<>(List.of(data.size()));
    byte[] underNull = new byte[0];
    boolean nullsHoldText = dice.oneIn(2);
    for (Object cell : cells) {
      byte[] bytes = cell == null ? underNull : Cells.encode(type, cell);
      underNull = nullsHoldText ? bytes : underNull;
      data.writeBytes(bytes);
      offsets.add(data.size());
    }
    buffers.add(offsets(type, offsets));
    buffers.add(data.toByteArray());
  }

  private void views(ArrowType type, List<?> cells, List<byte[]> buffers) {
    ByteBuffer views = ByteBuffer.wrap(dice.bytes(16 * cells.size())).order(LITTLE_ENDIAN);
    List<ByteArrayOutputStream> data = new ArrayList<>();
    for (int row = 0; row < cells.size(); row++) {
      if (cells.get(row) == null) {
        continue;
      }
      byte[] bytes = Cells.encode(type, cells.get(row));
      views.position(16 * row).putInt(bytes.length);
      if (bytes.length <= INLINE_VIEW_BYTES) {
        views.put(Arrays.copyOf(bytes, INLINE_VIEW_BYTES));
        continue;
      }
      int buffer = dice.below(Math.min(3, data.size() + 1));
      if (buffer == data.size()) {
        data.add(new ByteArrayOutputStream());
      }
      views.put(bytes, 0, 4).putInt(buffer).putInt(data.get(buffer).size());
      data.get(buffer).writeBytes(bytes);
    }
    buffers.add(views.array());
    data.forEach(each -> buffers.add(each.toByteArray()));
  }

  private void lists(FieldVector vector, Field field, List<?> cells, List<byte[]> buffers) {
    Object filler = filler(field.getChildren().getFirst());
    List<Object> items = new ArrayList<>(Collections.nCopies(dice.pick(0, 0, 1, 9), filler));
    List<Object> underNull = Collections.nCopies(dice.below(3), filler);
    List<Integer> offsets = new ArrayList<>(List.of(items.size()));
    for (Object cell : cells) {
      items.addAll(cell instanceof List<?> list ? list : underNull);
      offsets.add(items.size());
    }
    buffers.add(offsets(field.getType(), offsets));
    loadChild(vector, field, 0, items);
  }

  /** The lists stand in no order, and equal ones may share their items. */
  private void listViews(FieldVector vector, Field field, List<?> cells, List<byte[]> buffers) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, cells.size()).boxed().toList());
    dice.shuffle(order);
    List<Object> items = new ArrayList<>();
    Map<List<?>, Integer> written = new HashMap<>();
    List<Integer> starts = new ArrayList<>(Collections.nCopies(cells.size(), 0));
    List<Integer> sizes = new ArrayList<>(starts);
    for (int row : order) {
      if (cells.get(row) instanceof List<?> list) {
        if (!written.containsKey(list) || dice.oneIn(2)) {
          written.put(list, items.size());
          items.addAll(list);
        }
        starts.set(row, written.get(list));
        sizes.set(row, list.size());
      }
    }
    buffers.add(offsets(field.getType(), starts));
    buffers.add(offsets(field.getType(), sizes));
    loadChild(vector, field, 0, items);
  }

  private void union(
      FieldVector vector, Field field, ArrowType.Union type, List<?> cells, List<byte[]> buffers) {
    boolean dense = type.getMode() == UnionMode.Dense;
    byte[] typeIds = new byte[cells.size()];
    Integer[] offsets = new Integer[cells.size()];
    for (int child = 0; child < field.getChildren().size(); child++) {
      Object filler = filler(field.getChildren().get(child));
      List<Object> members = new ArrayList<>();
      for (int row = 0; row < cells.size(); row++) {
        if (cells.get(row) instanceof Cells.Member member && member.child() == child) {
          typeIds[row] = (byte) type.getTypeIds()[child];
          offsets[row] = members.size();
          members.add(member.value());
        } else if (!dense || dice.oneIn(8)) {
          members.add(filler);
        }
      }
      loadChild(vector, field, child, members);
    }
    buffers.add(typeIds);
    if (dense) {
      buffers.add(fixed(Types.INT32, List.of(offsets)));
    }
  }

  private void runs(FieldVector vector, Field field, List<?> cells) {
    List<Integer> ends = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (int end = 1; end <= cells.size(); end++) {
      if (end == cells.size()
          || !Objects.equals(cells.get(end - 1), cells.get(end))
          || dice.oneIn(500)) {
        ends.add(end);
        values.add(cells.get(end - 1));
      }
    }
    loadChild(vector, field, 0, ends);
    loadChild(vector, field, 1, values);
  }

  /** Writes a dictionary, and returns the cells' indices into it. */
  private List<Integer> codes(Field field, List<?> cells) {
    Field plain = Types.field("values", field.getType(), field.getChildren().toArray(Field[]::new));
    DictionaryEncoding encoding = field.getDictionary();
    int room =
        encoding.getIndexType().getBitWidth() > 8
            ? Short.MAX_VALUE
            : encoding.getIndexType().getIsSigned() ? 128 : 256;
    List<Object> values = new ArrayList<>(new LinkedHashSet<>(cells));
    if (dice.oneIn(2)) {
      values.remove(null);
    }
    int extras = Math.min(room - values.size(), dice.pick(0, 0, 3, 250));
    for (int i = 0; i < extras; i++) {
      values.add(values.isEmpty() || dice.oneIn(2) ? filler(plain) : dice.pick(values));
    }
    dice.shuffle(values);
    Dictionary earlier = dictionaries.lookup(encoding.getId());
    if (earlier != null) {
      load(earlier.getVector(), plain, values);
    } else {
      dictionaries.put(new Dictionary(write(plain, values), encoding));
    }
    Map<Object, List<Integer>> places = new HashMap<>();
    places.computeIfAbsent(null, _ -> new ArrayList<>()).add(null);
    for (int code = 0; code < values.size(); code++) {
      places.computeIfAbsent(values.get(code), _ -> new ArrayList<>()).add(code);
    }
    return cells.stream().map(cell -> dice.pick(places.get(cell))).toList();
  }

  private byte[] offsets(ArrowType type, List<Integer> offsets) {
    return fixed(Types.offsetWidth(type) == 8 ? Types.INT64 : Types.INT32, offsets);
  }

  private byte[] bits(int length, IntPredicate set) {
    byte[] bits = dice.bytes((length + 7) / 8);
    for (int row = 0; row < length; row++) {
      int bit = 1 << (row % 8);
      bits[row / 8] = (byte) (set.test(row) ? bits[row / 8] | bit : bits[row / 8] & ~bit);
    }
    return bits;
  }

  private ArrowBuf buffer(byte[] bytes) {
    byte[] padding = dice.bytes(dice.pick(0, 0, 64));
    ArrowBuf buffer = allocator.buffer((long) bytes.length + padding.length);
    buffer.setBytes(0, bytes);
    buffer.setBytes(bytes.length, padding);
    return buffer.slice(0, (long) bytes.length + padding.length);
  }
}
