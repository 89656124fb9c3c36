package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.text.ByteWords;
import dev.sluice.formats.text.TextBlock;
import dev.sluice.internal.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A block split into rows and cells. A cell is a long that says where its text is in the block, so
 * nothing is copied or converted until it is needed. One instance serves block after block.
 */
final class CsvRows {
  static final String MISPLACED_QUOTE =
      "a quoted cell is not closed, or text follows its closing quote; write a quote inside one twice, or say --quote none if quotes are plain text";
  static final String TOO_WIDE = "a row has more than " + Dialect.MAX_COLUMNS + " cells";

  private final Layout layout;
  private final boolean rescues;
  private final boolean doubtsQuotes;
  private final int width;
  private final byte quote;
  private final Map<Integer, List<String>> extraCells = new HashMap<>();
  private byte[] bytes = new byte[0];
  private long[] cells = new long[1024];
  private int[] lines = new int[256];
  private int count;
  private boolean fillsUnusedColumn;
  private @Nullable String fault;

  /** Under Auto Loader's rules, a ragged row is filled up or cut short instead of being a fault. */
  CsvRows(Layout layout, ReadOptions options) {
    this.layout = layout;
    this.rescues = options.autoLoader();
    this.doubtsQuotes = !options.quoteGiven() && StrayQuotes.canBeTold(layout);
    this.width = layout.names().size();
    this.quote = (byte) layout.dialect().quote();
  }

  static int start(long cell) {
    return (int) (cell >>> 32);
  }

  /** The length of a cell's text. In the block, each quote in a quoted cell takes a byte more. */
  static int length(long cell) {
    return (int) cell >>> 1;
  }

  static boolean isQuoted(long cell) {
    return (cell & 1) != 0;
  }

  /** Splits a block, as far as its first malformed record. */
  void split(TextBlock block) {
    count = 0;
    fillsUnusedColumn = false;
    lines[0] = 0;
    extraCells.clear();
    fault = block.isOversized() ? TextBlock.TOO_LONG : null;
    if (fault != null) {
      return;
    }
    bytes = block.bytes();
    int length = block.length();
    if (length > 0 && bytes[length - 1] != '\n' && bytes[length - 1] != '\r') {
      // Only a file's last block can end so, and that never fills its array.
      bytes[length++] = '\n';
    }
    if (layout.dialect().padded()) {
      bytes = Unpadded.of(bytes, length, layout.dialect());
      length = bytes.length;
    }
    ByteChars chars = new ByteChars(bytes, length);
    try {
      // The collector gives a record only to stop at a fault, so this call reads them all.
      boolean _ =
          layout
              .dialect()
              .withPadding(false)
              .reader()
              .build(new Collector(chars), chars)
              .iterator()
              .hasNext();
    } catch (CsvParseException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      fault = Dialect.reason(e);
    }
    block.setLineCount(lines[count]);
    for (int row = 0; doubtsQuotes && row < count; row++) {
      if (lines[row + 1] - lines[row] > 1
          && StrayQuotes.join(bytes, rowStart(row), rowEnd(row), layout)) {
        endAt(row, StrayQuotes.COMPLAINT);
      }
    }
    int invalid = chars.wasAscii() ? -1 : block.firstInvalidByte();
    if (invalid >= 0) {
      endAtLine(block.linesBefore(invalid), TextBlock.NOT_UTF_8);
    }
  }

  private void endAtLine(int line, String reason) {
    if (line <= lines[count]) {
      int row = count;
      while (row > 0 && lines[row] > line) {
        row--;
      }
      endAt(row, reason);
    }
  }

  /** Drops a row that cannot be read, and all after it. */
  void endAt(int row, String reason) {
    count = row;
    fault = reason;
  }

  /** What is wrong with the record after the last row, if anything. */
  @Nullable String fault() {
    return fault;
  }

  /** Whether the fault is only that a column thought unused holds something. */
  boolean fillsUnusedColumn() {
    return fillsUnusedColumn;
  }

  int count() {
    return count;
  }

  int width() {
    return width;
  }

  byte[] bytes() {
    return bytes;
  }

  long cell(int row, int column) {
    return cells[row * width + column];
  }

  /** The line on which a row, or the fault after the last, starts; from 0 in the block. */
  int line(int row) {
    return lines[row];
  }

  /** The cells that a rescued row has beyond its last column, or null. */
  @Nullable List<String> extraCells(int row) {
    return extraCells.get(row);
  }

  /** Where a row starts in the block. */
  int rowStart(int row) {
    long first = cell(row, 0);
    return start(first) - (isQuoted(first) ? 1 : 0);
  }

  /** Where a row's last column ends in the block. */
  int rowEnd(int row) {
    long last = cell(row, width - 1);
    if (!isQuoted(last)) {
      return start(last) + length(last);
    }
    int at = start(last);
    for (int left = length(last); left > 0; left--) {
      at += bytes[at] == quote ? 2 : 1;
    }
    return at + 1;
  }

  /** Copies a cell's text, with each doubled quote made single. */
  void copy(long cell, byte[] target, int offset) {
    int at = start(cell);
    int length = length(cell);
    if (!isQuoted(cell)) {
      System.arraycopy(bytes, at, target, offset, length);
      return;
    }
    for (int i = 0; i < length; i++) {
      byte character = bytes[at];
      target[offset + i] = character;
      at += character == quote ? 2 : 1;
    }
  }

  /**
   * Appends a column's cells from a row on, for as long as they are short and need no second look.
   * Most cells are, and this loop stays small enough to keep its state in registers.
   *
   * @return the first row that was not copied
   */
  int copyOrdinary(int column, int firstRow, byte[] text, int[] offsets) {
    long[] all = cells;
    byte[] source = bytes;
    int rowCount = count;
    int stride = width;
    int lastStart = Math.min(source.length, text.length) - ByteWords.SHORT;
    int size = offsets[firstRow];
    int row = firstRow;
    for (int index = row * stride + column; row < rowCount; index += stride) {
      long cell = all[index];
      int start = start(cell);
      int length = length(cell);
      if (isQuoted(cell)
          || length == 0
          || length > ByteWords.SHORT
          || start > lastStart
          || Findings.mayBeNotable(source, start, start + length)) {
        break;
      }
      ByteWords.copyShort(source, start, text, size);
      size += length;
      offsets[++row] = size;
    }
    return row;
  }

  byte[] text(long cell) {
    byte[] text = new byte[length(cell)];
    copy(cell, text, 0);
    return text;
  }

  private boolean isBlank(int from, int to) {
    for (int i = from; i < to; i++) {
      int end = start(cells[i]) + length(cells[i]);
      if (isQuoted(cells[i]) || Words.trimStart(bytes, start(cells[i]), end) < end) {
        return false;
      }
    }
    return true;
  }

  /** Notes where FastCSV finds each cell. */
  private final class Collector extends CsvCallbackHandler<Object> {
    private final ByteChars chars;
    private int next;

    Collector(ByteChars chars) {
      this.chars = chars;
    }

    @Override
    protected void beginRecord(long line) {
      lines[count] = (int) line - 1;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      add((long) chars.positionOf(offset) << 32 | (long) length << 1 | (quoted ? 1 : 0));
    }

    private void add(long cell) {
      if (next == cells.length) {
        if (next - count * width > Dialect.MAX_COLUMNS) {
          throw new CsvParseException("too many fields");
        }
        cells = Arrays.copyOf(cells, 2 * next);
      }
      cells[next++] = cell;
    }

    /** With one column, an empty line is how a NULL is written. */
    @Override
    protected void setEmpty() {
      if (width == 1 && !rescues) {
        add(0);
      }
    }

    @Override
    protected @Nullable Object buildRecord() {
      if (next - count * width != width && !fitRow(count * width)) {
        return fault;
      }
      if (++count == lines.length) {
        lines = Arrays.copyOf(lines, 2 * count);
      }
      return null;
    }

    /** Makes a row of a record with too few or too many cells; else skips it or sets the fault. */
    private boolean fitRow(int first) {
      int found = next - first;
      if ((found <= 1 || !rescues) && isBlank(first, next)) {
        next = first;
        return false;
      }
      if (rescues) {
        rescue(first);
      } else if (found < width
          || found > width + layout.spareCells()
          || !isBlank(first + width, next)) {
        fillsUnusedColumn = found > width && found <= width + layout.unused().size();
        fault = ragged(found);
        return false;
      }
      next = first + width;
      return true;
    }

    private void rescue(int first) {
      List<String> extra = new ArrayList<>();
      for (int i = first + width; i < next; i++) {
        extra.add(new String(text(cells[i]), UTF_8));
      }
      if (!extra.isEmpty()) {
        extraCells.put(count, extra);
      }
      while (next < first + width) {
        add(0);
      }
    }

    private String ragged(int found) {
      String cellCount = found == 1 ? "1 cell" : found + " cells";
      String model = layout.header() ? "the header" : "the first row";
      String hint = found > width ? "; a cell that holds the separator must be in quotes" : "";
      return "the row has " + cellCount + ", but " + model + " has " + width + hint;
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return width;
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}
  }
}
