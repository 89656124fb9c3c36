package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.EncodedBytes;
import dev.sluice.formats.EncodedText;
import dev.sluice.formats.Sink;
import dev.sluice.formats.TextStyle;
import dev.sluice.formats.text.NotTextException;
import dev.sluice.internal.CellWriter;
import dev.sluice.internal.TextBuffer;
import dev.sluice.internal.text.Words;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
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

  /** At a file's start, these would tell its encoding, its separator, or that it is no text. */
  private static final byte[][] MARKS =
      Stream.concat(
              Stream.of("\uFEFF".getBytes(UTF_8), "sep=".getBytes(UTF_8)),
              NotTextException.signatures())
          .toArray(byte[][]::new);

  private final WritableByteChannel channel;
  private final char separator;
  private final boolean header;
  private final boolean oneColumn;
  private final boolean[] needsQuotes = new boolean[256];
  private volatile boolean endsInBlankRow;

  /** Writes the header, if the style has one. */
  public CsvSink(WritableByteChannel channel, Schema schema, TextStyle style) throws IOException {
    this.channel = channel;
    separator = style.separator();
    header = style.header();
    for (int special : new int[] {separator, QUOTE, '\n', '\r'}) {
      needsQuotes[special] = true;
    }
    // With no separator in the file, a reader would take one from the cells.
    oneColumn = schema.getFields().size() == 1;
    for (char guessed : LayoutFinder.SEPARATORS) {
      needsQuotes[guessed] |= oneColumn;
    }
    if (header) {
      writeHeader(schema.getFields());
    }
  }

  @Override
  public @Nullable Encoded copy(Chunk chunk, Selection rows) {
    byte[] records = chunk instanceof CsvChunk csv ? csv.records(rows, separator) : null;
    if (records == null
        || (!header && anyLineStartsWithMark(records))
        || (oneColumn && holdsSeparator(records))) {
      return null;
    }
    return rows(records, records.length);
  }

  private Encoded rows(byte[] lines, int length) {
    boolean blank = BlankTail.endsInBlankRow(lines, length, (byte) separator);
    return new EncodedBytes(channel, lines, length)
        .afterWrite(() -> endsInBlankRow = length > 0 ? blank : endsInBlankRow);
  }

  private static boolean holdsSeparator(byte[] lines) {
    for (byte character : lines) {
      for (char guessed : LayoutFinder.SEPARATORS) {
        if (character == guessed) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean anyLineStartsWithMark(byte[] lines) {
    for (int at = 0; at < lines.length; at++) {
      if ((at == 0 || lines[at - 1] == '\n') && startsWithMark(lines, at, lines.length)) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsWithMark(byte[] bytes, int start, int end) {
    for (byte[] mark : MARKS) {
      if (end - start >= mark.length
          && bytes[start] == mark[0]
          && Arrays.equals(bytes, start, start + mark.length, mark, 0, mark.length)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Encoded encode(Batch batch) {
    return EncodedText.of(batch, this::rowWriter, text -> rows(text.array(), text.length()));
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
      } else if (!header) {
        // Batches are encoded side by side, so any row may turn out to be the file's first.
        quoteLeadingMark(text, rowStart);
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

  private void quoteLeadingMark(TextBuffer text, int rowStart) {
    byte[] bytes = text.array();
    if (!startsWithMark(bytes, rowStart, text.length())) {
      return;
    }
    int cellEnd = rowStart;
    while (bytes[cellEnd] != separator && bytes[cellEnd] != '\n') {
      cellEnd++;
    }
    byte[] rest = Arrays.copyOfRange(bytes, cellEnd, text.length());
    text.truncate(cellEnd);
    quote(text, rowStart);
    text.append(rest, 0, rest.length);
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
      text.append(Objects.requireNonNullElse(fields.get(column).getName(), ""));
      quoteIfNeeded(text, start);
      text.append(column + 1 < fields.size() ? separator : '\n');
    }
    quoteLeadingMark(text, 0);
    new EncodedBytes(channel, text.array(), text.length()).write();
  }

  /** Without the empty line, last rows of NULLs would pass for a spreadsheet's padding. */
  @Override
  public void finish() throws IOException {
    if (endsInBlankRow) {
      new EncodedBytes(channel, new byte[] {'\n'}, 1).write();
    }
  }
}
