package dev.sluice.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * Fills a table column by column. Each column is seeded by its name, so it holds the same values in
 * every layout.
 */
final class TableBuilder implements AutoCloseable {
  private static final ArrowType.Int INT32 = new ArrowType.Int(32, true);

  private final int rowCount;
  private final BufferAllocator allocator;
  private final List<FieldVector> columns = new ArrayList<>();
  private final DictionaryProvider.MapDictionaryProvider dictionaries =
      new DictionaryProvider.MapDictionaryProvider();

  /** Makes a cell, in the form that {@link #set} takes. */
  interface Cells {
    @Nullable Object next(int row, SplittableRandom random);

    default Cells withNulls(double share) {
      return (row, random) -> random.nextDouble() < share ? null : next(row, random);
    }
  }

  TableBuilder(int rowCount, BufferAllocator allocator) {
    this.rowCount = rowCount;
    this.allocator = allocator;
  }

  TableBuilder column(String name, ArrowType type, Cells cells) {
    return column(Field.nullable(name, type), cells);
  }

  TableBuilder column(Field field, Cells cells) {
    FieldVector vector = add(field);
    var random = seededBy(field.getName());
    for (int row = 0; row < rowCount; row++) {
      set(vector, row, cells.next(row, random));
    }
    vector.setValueCount(rowCount);
    return this;
  }

  /** A dictionary-encoded text column, whose cells are positions in {@code values}. */
  TableBuilder dictionary(String name, List<String> values, Cells indices) {
    var encoding = new DictionaryEncoding(columns.size(), false, INT32);
    var text = new VarCharVector(name, allocator);
    for (int i = 0; i < values.size(); i++) {
      set(text, i, values.get(i));
    }
    text.setValueCount(values.size());
    dictionaries.put(new Dictionary(text, encoding));
    return column(new Field(name, new FieldType(true, INT32, encoding), null), indices);
  }

  /** A run-end encoded text column without NULLs. */
  TableBuilder runs(String name, Cells cells) {
    List<Field> children =
        List.of(
            Field.notNullable("run_ends", INT32),
            Field.nullable("values", ArrowType.Utf8.INSTANCE));
    var vector =
        (RunEndEncodedVector)
            add(new Field(name, FieldType.notNullable(ArrowType.RunEndEncoded.INSTANCE), children));
    var random = seededBy(name);
    int runs = 0;
    Object current = "";
    for (int row = 0; row < rowCount; row++) {
      Object cell = cells.next(row, random);
      if (cell != null && !cell.equals(current)) {
        current = cell;
        set(vector.getValuesVector(), runs++, cell);
      }
      ((IntVector) vector.getRunEndsVector()).setSafe(runs - 1, row + 1);
    }
    vector.getValuesVector().setValueCount(runs);
    vector.getRunEndsVector().setValueCount(runs);
    vector.setValueCount(rowCount);
    return this;
  }

  /** One column of a table that comes row by row. */
  record Getter<T>(String name, ArrowType type, Function<T, Object> cell) {}

  <T> TableBuilder fill(Iterable<T> source, List<Getter<T>> getters) {
    getters.forEach(getter -> add(Field.nullable(getter.name(), getter.type())));
    int row = 0;
    for (T item : source) {
      for (int i = 0; i < getters.size(); i++) {
        set(columns.get(i), row, getters.get(i).cell().apply(item));
      }
      row++;
    }
    for (FieldVector column : columns) {
      column.setValueCount(row);
    }
    return this;
  }

  VectorSchemaRoot rows() {
    return new VectorSchemaRoot(columns);
  }

  DictionaryProvider dictionaries() {
    return dictionaries;
  }

  @Override
  public void close() {
    columns.forEach(FieldVector::close);
    dictionaries.close();
  }

  private FieldVector add(Field field) {
    FieldVector vector = field.createVector(allocator);
    columns.add(vector);
    vector.allocateNew();
    return vector;
  }

  private static SplittableRandom seededBy(String name) {
    return new SplittableRandom(name.hashCode()).split();
  }

  /** Dates, timestamps and decimals are given as stored, and lists and structs as a List. */
  private static void set(FieldVector vector, int row, @Nullable Object cell) {
    if (cell == null) {
      return;
    }
    switch (vector) {
      case BaseIntVector v -> v.setWithPossibleTruncate(row, ((Number) cell).longValue());
      case FloatingPointVector v -> v.setSafeWithPossibleTruncate(row, (Double) cell);
      case VariableWidthFieldVector v -> v.setSafe(row, ((String) cell).getBytes(UTF_8));
      case DecimalVector v -> v.setSafe(row, ((Number) cell).longValue());
      case DateDayVector v -> v.setSafe(row, (Integer) cell);
      case TimeStampVector v -> v.setSafe(row, (Long) cell);
      case BitVector v -> v.setSafe(row, (Boolean) cell ? 1 : 0);
      case StructVector v -> {
        List<?> members = (List<?>) cell;
        v.setIndexDefined(row);
        for (int i = 0; i < members.size(); i++) {
          set((FieldVector) v.getChildByOrdinal(i), row, members.get(i));
        }
      }
      case ListVector v -> {
        List<?> items = (List<?>) cell;
        int first = v.startNewValue(row);
        for (int i = 0; i < items.size(); i++) {
          set(v.getDataVector(), first + i, items.get(i));
        }
        v.endValue(row, items.size());
      }
      default -> throw new IllegalArgumentException("Cannot generate " + vector.getField());
    }
  }
}
