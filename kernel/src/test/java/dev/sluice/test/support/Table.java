package dev.sluice.test.support;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A batch with its dictionaries, beside the plain {@linkplain Cells cells} that it holds. */
public final class Table implements AutoCloseable {
  private final MapDictionaryProvider dictionaries = new MapDictionaryProvider();
  private final VectorWriter writer;
  private final List<Field> fields = new ArrayList<>();
  private final List<List<?>> columns = new ArrayList<>();
  private final List<FieldVector> vectors = new ArrayList<>();

  public Table(BufferAllocator allocator, Dice dice) {
    writer = new VectorWriter(allocator, dictionaries, dice);
  }

  public static Table random(List<Field> fields, int length, BufferAllocator allocator, Dice dice) {
    Table table = new Table(allocator, dice);
    fields.forEach(field -> table.with(field, RandomCells.column(field, length, dice)));
    return table;
  }

  public Table with(Field field, List<?> cells) {
    fields.add(field);
    columns.add(cells);
    vectors.add(writer.write(field, cells));
    return this;
  }

  public Table with(String name, ArrowType type, Object... cells) {
    return with(
        Types.field(name, type),
        Arrays.stream(cells)
            .map(
                cell ->
                    cell instanceof Integer || cell instanceof Long
                        ? BigInteger.valueOf(((Number) cell).longValue())
                        : cell)
            .toList());
  }

  public VectorSchemaRoot batch() {
    return new VectorSchemaRoot(schema(), vectors, rowCount());
  }

  public Schema schema() {
    return new Schema(
        fields.stream().map(VectorWriter::inMemory).toList(), Map.of("source", "tests"));
  }

  public DictionaryProvider dictionaries() {
    return dictionaries;
  }

  public int rowCount() {
    return columns.isEmpty() ? 0 : columns.getFirst().size();
  }

  public List<Field> fields() {
    return fields;
  }

  public FieldVector vector(int column) {
    return vectors.get(column);
  }

  public List<?> cells(int column) {
    return columns.get(column);
  }

  /** The columns, cut down to some rows. */
  public List<List<Object>> cells(BitSet rows) {
    return columns.stream()
        .map(cells -> rows.stream().<Object>mapToObj(cells::get).toList())
        .toList();
  }

  @Override
  public void close() {
    vectors.forEach(FieldVector::close);
    dictionaries.close();
  }
}
