package dev.sluice.formats;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.formats.job.FilterJob;
import dev.sluice.internal.Vectors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No text that only removed rows or unselected columns had reaches a file of any format. */
class RemovedBytesTest extends FileTestBase {
  private static final int ROWS = 40;
  private static final int BATCHES = 4;
  private static final int TEXT_BYTES = 24;
  private static final ArrowType.Int INT = new ArrowType.Int(32, true);

  private static final List<ArrowType> LEAVES =
      List.of(ArrowType.Utf8.INSTANCE, ArrowType.LargeUtf8.INSTANCE, ArrowType.Utf8View.INSTANCE);

  /** Each holds one value of its child for each row. */
  private static final List<ArrowType> PARENTS =
      List.of(
          ArrowType.List.INSTANCE,
          ArrowType.LargeList.INSTANCE,
          ArrowType.ListView.INSTANCE,
          new ArrowType.FixedSizeList(1),
          ArrowType.Struct.INSTANCE,
          new ArrowType.Union(UnionMode.Sparse, new int[] {0}),
          new ArrowType.Union(UnionMode.Dense, new int[] {0}),
          ArrowType.RunEndEncoded.INSTANCE);

  private final MapDictionaryProvider dictionaries = new MapDictionaryProvider();

  static List<Field> layouts() {
    List<Field> leaves = new ArrayList<>();
    for (ArrowType type : LEAVES) {
      Field leaf = Field.nullable("x", type);
      leaves.addAll(List.of(leaf, encoded(leaf, 1, false), encoded(leaf, 1, true)));
    }
    List<Field> all = new ArrayList<>(leaves);
    for (int i = 0; i < leaves.size(); i++) {
      for (ArrowType type : PARENTS) {
        // Large text adds nothing inside other layouts.
        if (i / 3 != 1) {
          all.add(parent(type, leaves.get(i)));
        }
      }
      all.add(encoded(parent(ArrowType.List.INSTANCE, leaves.get(i)), 2, false));
    }
    all.add(encoded(parent(ArrowType.ListView.INSTANCE, leaves.getFirst()), 2, false));
    return all;
  }

  private static Field parent(ArrowType type, Field child) {
    return new Field(
        "x",
        FieldType.nullable(type),
        type instanceof ArrowType.RunEndEncoded
            ? List.of(Field.notNullable("ends", INT), child)
            : List.of(child));
  }

  private static Field encoded(Field values, int id, boolean ordered) {
    var encoding = new DictionaryEncoding(id, ordered, INT);
    return new Field("x", new FieldType(true, values.getType(), encoding), values.getChildren());
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void onlyTheTextOfKeptCellsIsWritten(Field layout) throws IOException {
    Random random = new Random(layout.toString().hashCode());
    List<String> texts = Stream.generate(() -> text(random)).limit(2L * ROWS).toList();
    int[] keep = random.ints(ROWS * BATCHES, 0, 6).toArray();
    // Kept rows share their text, also with removed ones. The unselected column has the rest.
    IntUnaryOperator textOfRow = row -> keep[row] == 0 ? row % 7 : row % ROWS;
    Path input = save(layout, texts, keep, textOfRow);
    List<String> shown =
        IntStream.range(0, keep.length)
            .filter(row -> keep[row] == 0)
            .mapToObj(row -> texts.get(textOfRow.applyAsInt(row)))
            .toList();
    for (Format format : Format.values()) {
      if (format == Format.PARQUET && layout.getType() instanceof ArrowType.Union) {
        continue;
      }
      Path output = folder.resolve("kept." + format);
      Filter filter = Filter.where("keep = 0");
      try (Source source = inputs().open(input.toString())) {
        new FilterJob(source, random.nextBoolean() ? filter : filter.withSharedBuffers(), allocator)
            .select(List.of("x"))
            .to(Output.file(output.toString(), format))
            .run();
      }
      String written = Files.readString(output, ISO_8859_1);
      assertThat(texts.stream().filter(text -> written.contains(text.substring(4, 16))))
          .as("%s", format)
          .hasSameElementsAs(shown);
      if (!format.isText()) {
        assertThat(values(output.toString()))
            .zipSatisfy(shown, (row, text) -> assertThat(row.getFirst()).contains(text));
      }
    }
  }

  /** Random, so that no compression hides it. */
  private static String text(Random random) {
    return new String(random.ints(TEXT_BYTES, 'a', 'z' + 1).toArray(), 0, TEXT_BYTES);
  }

  private Path save(Field layout, List<String> texts, int[] keep, IntUnaryOperator textOfRow)
      throws IOException {
    Path path = folder.resolve("input.arrow");
    Field other = new Field("unselected", layout.getFieldType(), layout.getChildren());
    List<Field> fields = List.of(inMemory(layout), inMemory(other), Field.nullable("keep", INT));
    try (dictionaries;
        VectorSchemaRoot root = Vectors.create(new Schema(fields), 0, allocator)) {
      List<FieldVector> columns = root.getFieldVectors();
      fill(columns.getFirst(), layout, texts, new int[0]);
      try (var writer =
          new ArrowFileWriter(
              root,
              dictionaries,
              FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE))) {
        for (int first = 0; first < keep.length; first += ROWS) {
          int[] own = IntStream.range(first, first + ROWS).map(textOfRow).toArray();
          fill(columns.get(0), layout, texts, own);
          fill(columns.get(1), other, texts, IntStream.range(ROWS, 2 * ROWS).toArray());
          load(columns.get(2), ROWS, valid(ROWS), ints(Arrays.stream(keep, first, first + ROWS)));
          root.setRowCount(ROWS);
          writer.writeBatch();
        }
      }
    }
    return path;
  }

  private static Field inMemory(Field field) {
    return field.getDictionary() != null
        ? new Field(field.getName(), new FieldType(true, INT, field.getDictionary()), null)
        : new Field(
            field.getName(),
            field.getFieldType(),
            field.getChildren().stream().map(RemovedBytesTest::inMemory).toList());
  }

  /** Lays out the texts at some indices. Views and dictionaries point into all texts. */
  private void fill(FieldVector vector, Field field, List<String> texts, int[] cells) {
    int count = cells.length;
    DictionaryEncoding encoding = field.getDictionary();
    if (encoding != null) {
      if (dictionaries.lookup(encoding.getId()) == null) {
        Field plain = new Field("values", FieldType.nullable(field.getType()), field.getChildren());
        FieldVector values = Vectors.create(inMemory(plain), allocator);
        dictionaries.put(new Dictionary(values, encoding));
        fill(values, plain, texts, IntStream.range(0, texts.size()).toArray());
      }
      load(vector, count, valid(count), ints(Arrays.stream(cells)));
      return;
    }
    if (!field.getChildren().isEmpty()) {
      fill(vector.getChildrenFromFields().getLast(), field.getChildren().getLast(), texts, cells);
    }
    byte[] valid = valid(count);
    byte[] own = join(Arrays.stream(cells).mapToObj(texts::get).toList());
    switch (field.getType()) {
      case ArrowType.Utf8 _ -> load(vector, count, valid, offsets(count, TEXT_BYTES, 4), own);
      case ArrowType.LargeUtf8 _ -> load(vector, count, valid, offsets(count, TEXT_BYTES, 8), own);
      case ArrowType.Utf8View _ -> load(vector, count, valid, views(texts, cells), join(texts));
      case ArrowType.List _ -> load(vector, count, valid, offsets(count, 1, 4));
      case ArrowType.LargeList _ -> load(vector, count, valid, offsets(count, 1, 8));
      case ArrowType.ListView _ ->
          load(vector, count, valid, offsets(count, 1, 4), ints(Arrays.stream(cells).map(_ -> 1)));
      case ArrowType.Union union when union.getMode() == UnionMode.Dense ->
          load(vector, count, new byte[count], offsets(count, 1, 4));
      case ArrowType.Union _ -> load(vector, count, new byte[count]);
      case ArrowType.RunEndEncoded _ -> {
        FieldVector ends = vector.getChildrenFromFields().getFirst();
        load(ends, count, valid, ints(IntStream.rangeClosed(1, count)));
        load(vector, count);
      }
      default -> load(vector, count, valid);
    }
  }

  private void load(FieldVector vector, int count, byte[]... contents) {
    List<ArrowBuf> buffers = new ArrayList<>();
    for (byte[] content : contents) {
      buffers.add(allocator.buffer(content.length).slice(0, content.length));
      buffers.getLast().setBytes(0, content);
    }
    vector.loadFieldBuffers(new ArrowFieldNode(count, 0), buffers);
    buffers.forEach(ArrowBuf::close);
  }

  private static byte[] valid(int count) {
    byte[] bits = new byte[Math.ceilDiv(count, 8)];
    Arrays.fill(bits, (byte) -1);
    return bits;
  }

  private static byte[] join(List<String> texts) {
    return String.join("", texts).getBytes(ISO_8859_1);
  }

  private static byte[] offsets(int count, int step, int width) {
    return ints(
        IntStream.rangeClosed(0, count).flatMap(i -> IntStream.of(i * step, 0).limit(width / 4)));
  }

  private static byte[] views(List<String> texts, int[] cells) {
    ByteBuffer views = ByteBuffer.allocate(16 * cells.length).order(LITTLE_ENDIAN);
    for (int cell : cells) {
      views.putInt(TEXT_BYTES).put(texts.get(cell).getBytes(ISO_8859_1), 0, 4);
      views.putInt(0).putInt(cell * TEXT_BYTES);
    }
    return views.array();
  }

  private static byte[] ints(IntStream values) {
    int[] all = values.toArray();
    ByteBuffer bytes = ByteBuffer.allocate(4 * all.length).order(LITTLE_ENDIAN);
    bytes.asIntBuffer().put(all);
    return bytes.array();
  }
}
