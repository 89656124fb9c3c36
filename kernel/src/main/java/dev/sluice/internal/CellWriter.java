package dev.sluice.internal;

import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.type.CellWriters;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/** Appends the {@linkplain DisplayText display text} of a vector's cells. It is for one thread. */
@FunctionalInterface
public interface CellWriter {
  /** Appends a cell's text, or nothing and returns false if the cell is NULL. */
  boolean write(int row, TextBuffer out);

  static CellWriter of(FieldVector vector, @Nullable DictionaryProvider dictionaries) {
    CellWriter writer = CellWriters.of(Layouts.of(vector, dictionaries));
    return (row, out) -> {
      try {
        return writer.write(row, out);
      } catch (IndexOutOfBoundsException e) {
        throw Layouts.malformed(vector, e);
      }
    };
  }
}
