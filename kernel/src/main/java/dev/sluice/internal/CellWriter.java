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
    return guarded(vector, CellWriters.of(Layouts.of(vector, dictionaries)));
  }

  /**
   * Writes cells as JSON values, as they would stand in a list. NaN and the infinities are strings.
   */
  static CellWriter json(FieldVector vector, @Nullable DictionaryProvider dictionaries) {
    return guarded(vector, CellWriters.ofJson(Layouts.of(vector, dictionaries)));
  }

  private static CellWriter guarded(FieldVector vector, CellWriter writer) {
    return (row, out) -> {
      try {
        return writer.write(row, out);
      } catch (IndexOutOfBoundsException e) {
        throw Layouts.malformed(vector, e);
      }
    };
  }
}
