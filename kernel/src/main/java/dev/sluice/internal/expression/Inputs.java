package dev.sluice.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/** One thread's view of the vectors of one batch. Nothing that it learns outlives the batch. */
public final class Inputs {
  public static final Inputs EMPTY = new Inputs(List.of(), List.of(), null, false);

  private final Map<Integer, Values> layouts = new HashMap<>();
  private final ColumnReaders factory;
  private final IdentityHashMap<Expr.Input, ColumnReader> readers = new IdentityHashMap<>(4);
  final Map<OncePerValue, OncePerValue.Coded> memos = new HashMap<>();

  /**
   * Takes the vector of each listed column.
   *
   * @param lossless whether a time that is finer than a microsecond fails its row
   */
  public Inputs(
      List<Integer> columns,
      List<FieldVector> vectors,
      @Nullable DictionaryProvider dictionaries,
      boolean lossless) {
    for (int i = 0; i < columns.size(); i++) {
      layouts.put(columns.get(i), Layouts.of(vectors.get(i), dictionaries));
    }
    factory = new ColumnReaders(lossless);
  }

  Values column(int index) {
    return requireNonNull(layouts.get(index));
  }

  Slots read(Expr.Input input, Rows rows, Slots out) {
    ColumnReader reader = readers.get(input);
    if (reader == null) {
      reader = factory.of(column(input.column()), input.path(), input.type());
      readers.put(input, reader);
    }
    return read(reader, input.column(), rows, out);
  }

  Slots read(ColumnReader reader, int column, Rows rows, Slots out) {
    try {
      return reader.read(rows, out);
    } catch (IndexOutOfBoundsException e) {
      throw Layouts.malformed(column(column).vector(), e);
    }
  }
}
