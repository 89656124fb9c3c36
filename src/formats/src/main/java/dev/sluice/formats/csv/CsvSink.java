package dev.sluice.formats.csv;

import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.EncodedBytes;
import dev.sluice.formats.EncodedText;
import dev.sluice.formats.Sink;
import dev.sluice.formats.TextStyle;
import dev.sluice.formats.text.Words;
import dev.sluice.internal.CellWriter;
import dev.sluice.internal.TextBuffer;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes display text as CSV or TSV, in UTF-8 with LF. NULL is an empty cell and the empty string
 * is {@code ""}. It quotes cells itself, as FastCSV's writer would need a string for each.
 */
public final class CsvSink implements Sink {
  private static final char QUOTE = '"';

  private final WritableByteChannel channel;
  private final char separator;
  private final boolean[] needsQuotes = new boolean[256];

  /** Writes the header, if the style has one. */
  public CsvSink(WritableByteChannel channel, Schema schema, TextStyle style) throws IOException {
    this.channel = channel;
    separator = style.separator();
    for (int special : new int[] {separator, QUOTE, '\n', '\r'}) {
      needsQuotes[special] = true;
    }
    if (style.header()) {
      writeHeader(schema.getFields());
    }
  }

  @Override
  public @Nullable Encoded copy(Chunk chunk, Selection rows) {
    byte[] records = chunk instanceof CsvChunk csv ? csv.records(rows, separator) : null;
    return records == null ? null : new EncodedBytes(channel, records, records.length);
  }

  @Override
  public Encoded encode(Batch batch) {
    return EncodedText.of(
        batch, this::rowWriter, text -> new EncodedBytes(channel, text.array(), text.length()));
  }

  private EncodedText.RowWriter rowWriter(Batch batch) {
    List<FieldVector> vectors = batch.rows().getFieldVectors();
    CellWriter[] writers = new CellWriter[vectors.size()];
    Arrays.setAll(writers, column -> CellWriter.of(vectors.get(column), batch.dictionaries()));
    int markable = firstNotText(vectors);
    return (row, text) -> {
      int rowStart = text.length();
      for (int column = 0; column < writers.length; column++) {
        int start = text.length();
        if (writers[column].write(row, text)) {
          quoteIfNeeded(text, start);
        }
        text.append(column + 1 < writers.length ? separator : '\n');
      }
      if (text.length() - rowStart == writers.length && markable >= 0) {
        markNullRow(text, rowStart + markable);
      }
    };
  }

  private static int firstNotText(List<FieldVector> vectors) {
    for (int column = 0; column < vectors.size(); column++) {
      if (vectors.get(column) instanceof BaseFixedWidthVector
          && vectors.get(column).getField().getDictionary() == null) {
        return column;
      }
    }
    return -1;
  }

  /** A row of NULLs would read as a blank row. Outside a text column, {@code ""} is NULL too. */
  private static void markNullRow(TextBuffer text, int cell) {
    byte[] rest = Arrays.copyOfRange(text.array(), cell, text.length());
    text.truncate(cell);
    text.append(QUOTE).append(QUOTE).append(rest, 0, rest.length);
  }

  private void quoteIfNeeded(TextBuffer text, int start) {
    byte[] bytes = text.array();
    int end = text.length();
    // Bare, spaces at a cell's start could read as padding, or as part of a blank row.
    boolean needed = start == end || Words.trimStart(bytes, start, end) > start;
    for (int at = start; at < end; at++) {
      needed |= needsQuotes[bytes[at] & 0xFF];
    }
    if (needed) {
      quote(text, start);
    }
  }

  private static void quote(TextBuffer text, int start) {
    byte[] cell = Arrays.copyOfRange(text.array(), start, text.length());
    text.truncate(start);
    text.append(QUOTE);
    for (int at = 0; at < cell.length; at++) {
      if (cell[at] == QUOTE) {
        text.append(QUOTE);
      }
      text.append(cell, at, 1);
    }
    text.append(QUOTE);
  }

  private void writeHeader(List<Field> fields) throws IOException {
    TextBuffer text = new TextBuffer();
    for (int column = 0; column < fields.size(); column++) {
      int start = text.length();
      String name = Objects.requireNonNullElse(fields.get(column).getName(), "");
      text.append(name);
      // Bare, such a name would tell Excel and Sluice the separator.
      if ((name + separator).startsWith("sep=")) {
        quote(text, start);
      } else {
        quoteIfNeeded(text, start);
      }
      text.append(column + 1 < fields.size() ? separator : '\n');
    }
    new EncodedBytes(channel, text.array(), text.length()).write();
  }

  @Override
  public void finish() {}
}
