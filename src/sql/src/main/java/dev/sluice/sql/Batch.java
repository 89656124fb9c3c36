package dev.sluice.sql;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/** One thread's view of the vectors of one batch. Nothing that it learns outlives the batch. */
final class Batch {
  static final Batch EMPTY = new Batch(List.of(), List.of(), null, false);

  private final Map<Integer, Values> layouts = new HashMap<>();
  private final ColumnReaders factory;
  private final IdentityHashMap<Expr.Input, ColumnReader> readers = new IdentityHashMap<>(4);
  private final Map<OncePerValue, OncePerValue.Memo> memos = new HashMap<>();

  /**
   * Takes the vector of each listed column.
   *
   * @param lossless whether a time that is finer than Spark's microseconds fails its row
   */
  Batch(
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
    try {
      return reader.read(rows, out);
    } catch (IndexOutOfBoundsException e) {
      throw Layouts.malformed(column(input.column()).vector(), e);
    }
  }

  OncePerValue.Memo memo(OncePerValue owner, Supplier<OncePerValue.Memo> empty) {
    return memos.computeIfAbsent(owner, _ -> empty.get());
  }
}
