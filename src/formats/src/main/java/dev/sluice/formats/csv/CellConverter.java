package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.text.ColumnProfile;
import dev.sluice.formats.text.NumberText;
import dev.sluice.formats.text.ValueParser;
import dev.sluice.formats.text.VectorBuffers;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.text.TimeReader;
import dev.sluice.internal.text.Words;
import java.util.Arrays;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Makes vectors of a block's columns. Where a method takes {@code picked} rows, null means all. A
 * cell that does not fit throws a {@link DataException}. One instance serves block after block.
 */
final class CellConverter {
  private final CsvRows rows;
  private final VectorBuffers buffers;
  private final Findings findings;
  private final byte[][] nulls;
  private final boolean autoLoader;
  private final NumberText number = new NumberText();
  private final TimeReader time = new TimeReader();

  CellConverter(CsvRows rows, ReadOptions options, Findings findings, BufferAllocator allocator) {
    this.rows = rows;
    this.findings = findings;
    buffers = new VectorBuffers(allocator);
    autoLoader = options.autoLoader();
    nulls = new byte[options.nulls().size()][];
    for (int i = 0; i < nulls.length; i++) {
      nulls[i] = options.nulls().get(i).getBytes(UTF_8);
    }
  }

  CsvRows rows() {
    return rows;
  }

  /** Adds a column's cells to a profile. */
  void profile(int column, ColumnProfile profile) {
    byte[] bytes = rows.bytes();
    for (int row = 0; row < rows.count() && !profile.isText(); row++) {
      long cell = rows.cell(row, column);
      int start = CsvRows.start(cell);
      int end = start + CsvRows.length(cell);
      if (isNamedNull(bytes, start, end)) {
        continue;
      }
      if (autoLoader && Words.MISSING.contains(bytes, start, end)) {
        profile.addText();
      }
      profile.add(bytes, start, end, number, time);
    }
  }

  /** A column as its type. While that is a guess, the rows not picked are checked too. */
  FieldVector values(CsvColumn column, int @Nullable [] picked) {
    if (column.needsSurvey() && rows.count() > 0) {
      throw new DataException("column " + Spelling.quote(column.name()) + " is not settled", 0);
    }
    if (column.reading().isText()) {
      checkStillText(column);
      return text(column, picked, true);
    }
    ValueParser parser = new ValueParser(column.name(), column.reading());
    parse(column, parser, picked);
    return buffers.toFixedWidth(column.field(), parser.bitWidth());
  }

  /** A column's cells as they were typed. */
  FieldVector asTyped(CsvColumn column, int[] picked) {
    return text(column, picked, false);
  }

  /** Text is a guess only where the first rows held nothing. */
  private void checkStillText(CsvColumn column) {
    if (column.guessed()) {
      ColumnProfile profile = new ColumnProfile();
      profile(column.index(), profile);
      if (profile.isTyped()) {
        throw new DataException("column " + Spelling.quote(column.name()) + " may not be text", 0);
      }
    }
  }

  private void parse(CsvColumn column, ValueParser parser, int @Nullable [] picked) {
    int count = picked == null ? rows.count() : picked.length;
    buffers.start(count);
    long[] values = buffers.values();
    long[] highValues = parser.bitWidth() > Long.SIZE ? buffers.highValues() : null;
    int index = column.index();
    boolean checksAll = column.guessed();
    int checked = 0;
    for (int i = 0; i < count; i++) {
      int row = picked == null ? i : picked[i];
      if (checksAll && checked < row) {
        check(parser, index, checked, row);
      }
      checked = row + 1;
      if (parseCell(parser, row, index)) {
        values[i] = parser.value();
        if (highValues != null) {
          highValues[i] = parser.highValue();
        }
      } else {
        buffers.setNull(i);
      }
    }
    if (checksAll) {
      check(parser, index, checked, rows.count());
    }
  }

  private void check(ValueParser parser, int column, int fromRow, int toRow) {
    for (int row = fromRow; row < toRow; row++) {
      parseCell(parser, row, column);
    }
  }

  /** Leaves a cell's value in the parser. False if it is NULL. */
  private boolean parseCell(ValueParser parser, int row, int column) {
    byte[] bytes = rows.bytes();
    long cell = rows.cell(row, column);
    int start = CsvRows.start(cell);
    int end = start + CsvRows.length(cell);
    return start < end
        && !isNamedNull(bytes, start, end)
        && (parser.parse(bytes, start, end) || parsePadded(parser, cell, row));
  }

  /** Tries a cell again without its spaces. False if it means NULL. */
  private boolean parsePadded(ValueParser parser, long cell, int row) {
    byte[] bytes = rows.bytes();
    int end = CsvRows.start(cell) + CsvRows.length(cell);
    int from = Words.trimStart(bytes, CsvRows.start(cell), end);
    int to = Words.trimEnd(bytes, from, end);
    if (from == to
        || isNamedNull(bytes, from, to)
        || (!autoLoader && Words.MISSING.contains(bytes, from, to))) {
      return false;
    }
    if (parser.parse(bytes, from, to)) {
      return true;
    }
    byte[] text = rows.text(cell);
    throw new DataException(
        parser.complaint(text, from - CsvRows.start(cell), to - CsvRows.start(cell)), row);
  }

  private FieldVector text(CsvColumn column, int @Nullable [] picked, boolean interprets) {
    int count = picked == null ? rows.count() : picked.length;
    buffers.start(count);
    int[] offsets = buffers.offsets();
    byte[] text = buffers.text(rows.bytes().length);
    boolean takesRuns = picked == null && nulls.length == 0;
    for (int i = 0; i < count; i++) {
      if (takesRuns && (i = rows.copyOrdinary(column.index(), i, text, offsets)) == count) {
        break;
      }
      long cell = rows.cell(picked == null ? i : picked[i], column.index());
      offsets[i + 1] = offsets[i];
      if (isNullText(cell, interprets)) {
        buffers.setNull(i);
        continue;
      }
      rows.copy(cell, text, offsets[i]);
      offsets[i + 1] += CsvRows.length(cell);
      if (picked == null && !autoLoader) {
        findings.inspect(column, text, offsets[i], offsets[i + 1]);
      }
    }
    return buffers.toText(column.textField());
  }

  private boolean isNullText(long cell, boolean interprets) {
    int start = CsvRows.start(cell);
    int end = start + CsvRows.length(cell);
    if (start == end) {
      return autoLoader || !CsvRows.isQuoted(cell);
    }
    return interprets && isNamedNull(rows.bytes(), start, end);
  }

  /** Whether a cell is one that the options name as NULL. */
  private boolean isNamedNull(byte[] bytes, int start, int end) {
    for (byte[] text : nulls) {
      if (Arrays.equals(bytes, start, end, text, 0, text.length)) {
        return true;
      }
    }
    return false;
  }
}
