package dev.sluice;

import dev.sluice.internal.CellWriter;
import dev.sluice.internal.TextBuffer;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a vector as text: what Sluice writes to CSV, and what {@code contains} searches. An
 * instance is for one thread, and for as long as the vector is unchanged.
 *
 * <p>Floats have the fewest digits that read back exactly. Dates, times, durations and intervals
 * follow ISO 8601, with a space between date and time; a timestamp with a zone shows that zone's
 * time and offset. A UUID has its dashes; other binary is hexadecimal after {@code 0x}. Lists,
 * structs and maps are JSON.
 */
public final class DisplayText {
  private final CellWriter writer;
  private final int length;
  private final TextBuffer text = new TextBuffer();

  private DisplayText(CellWriter writer, int length) {
    this.writer = writer;
    this.length = length;
  }

  /** Reads a vector of any type. One that is dictionary-encoded needs its dictionaries. */
  public static DisplayText of(FieldVector vector, @Nullable DictionaryProvider dictionaries) {
    return new DisplayText(CellWriter.of(vector, dictionaries), vector.getValueCount());
  }

  /** The text of a cell, or null if the cell is NULL. */
  public @Nullable String get(int row) {
    text.clear();
    return writer.write(Objects.checkIndex(row, length), text) ? text.toString() : null;
  }
}
