package dev.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.sluice.formats.text.ColumnProfile;
import dev.sluice.formats.text.NumberText;
import dev.sluice.internal.text.TimeReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first rows of a file, as one dialect splits them, and what they say about its header. */
final class Sample {
  private static final int MAX_ROWS = 100;

  /** The most blank rows to look past, as a spreadsheet may have saved millions. */
  static final int MAX_BLANK_ROWS = 10_000;

  /**
   * A row that is not blank.
   *
   * @param line where it starts, from 0
   * @param nextLine where the next row starts, blank or not
   */
  record Row(List<String> cells, int line, int nextLine, boolean followsBlank) {
    int width() {
      return cells.size();
    }

    int filled() {
      int count = 0;
      for (String cell : cells) {
        count += cell.isBlank() ? 0 : 1;
      }
      return count;
    }
  }

  private final Dialect dialect;
  private final List<Row> rows = new ArrayList<>();
  private final NumberText number = new NumberText();
  private final TimeReader time = new TimeReader();
  private int blankRows;
  private int usualWidth;
  private int usualRows;
  private @Nullable String fault;

  /** Splits text, of which the last row may be cut off unless it is {@code whole}. */
  Sample(String text, boolean whole, Dialect dialect, boolean skipsBlankRows) {
    this.dialect = dialect;
    Iterator<CsvRecord> records = dialect.records(text);
    try {
      boolean followsBlank = false;
      while (rows.size() < MAX_ROWS && !isMostlyBlank() && records.hasNext()) {
        Row row = row(records.next(), followsBlank);
        followsBlank = row.filled() == 0 && (skipsBlankRows || row.width() == 1);
        if (followsBlank) {
          blankRows++;
        } else {
          rows.add(row);
        }
      }
      if (!whole && !followsBlank && rows.size() < MAX_ROWS && !rows.isEmpty()) {
        rows.removeLast();
      }
    } catch (CsvParseException e) {
      // The rows so far tell the layout, and the scan reports the fault in its place.
      fault = Dialect.reason(e);
    }
    Map<Integer, Integer> widths = new HashMap<>();
    for (Row row : rows) {
      int count = widths.getOrDefault(row.width(), 0) + 1;
      widths.put(row.width(), count);
      if (count > usualRows || (count == usualRows && row.width() > usualWidth)) {
        usualRows = count;
        usualWidth = row.width();
      }
    }
  }

  private static Row row(CsvRecord record, boolean followsBlank) {
    int line = (int) record.getStartingLineNumber() - 1;
    int nextLine = line + 1;
    for (String cell : record.getFields()) {
      if (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0) {
        nextLine += (int) (cell + ".").lines().count() - 1;
      }
    }
    return new Row(record.getFields(), line, nextLine, followsBlank);
  }

  /** Whether it ended at {@link #MAX_BLANK_ROWS}, so that more text would add nothing. */
  boolean isMostlyBlank() {
    return blankRows > MAX_BLANK_ROWS;
  }

  Dialect dialect() {
    return dialect;
  }

  List<Row> rows() {
    return rows;
  }

  /** How many cells most rows have. */
  int usualWidth() {
    return usualWidth;
  }

  /** How many rows have that many. */
  int usualRows() {
    return usualRows;
  }

  /** What is wrong with the record that ended the sample early, if one did. */
  @Nullable String fault() {
    return fault;
  }

  /** Whether the first row, and then every row, has a space after a separator. */
  boolean looksPadded(int first) {
    for (int i = first; i < rows.size(); i++) {
      List<String> cells = rows.get(i).cells();
      for (int column = 1; column < (i == first ? cells.size() : 2); column++) {
        if (column < cells.size()
            && !cells.get(column).isEmpty()
            && cells.get(column).charAt(0) != ' ') {
          return false;
        }
      }
    }
    return first < rows.size() && rows.get(first).filled() > 1;
  }

  /**
   * The index of the table's first row. Rows are passed over only where the next one is plainly a
   * header, so that a ragged file stays an error.
   */
  int tableStart() {
    int start = 0;
    boolean onlyTitles = true;
    for (; start < rows.size() && !isFull(rows.get(start)); start++) {
      Row row = rows.get(start);
      // One word over two columns could as well head one column whose cells hold the separator.
      onlyTitles &= row.width() == 1 && (usualWidth > 2 || row.cells().getFirst().contains(" "));
    }
    if (start == 0 || start == rows.size() || holdsValues(start)) {
      return 0;
    }
    return onlyTitles || rows.get(start).followsBlank() || headsValues(start) ? start : 0;
  }

  private boolean isFull(Row row) {
    int filled = row.filled();
    boolean lacksOnlyFirst = row.cells().getFirst().isBlank() && filled == usualWidth - 1;
    boolean lacksOnlyLast =
        row.width() == usualWidth - 1 && filled == row.width() && spareCells(0, row.width()) > 0;
    return lacksOnlyLast
        || (row.width() == usualWidth && (2 * filled > usualWidth || lacksOnlyFirst));
  }

  /** How many cells, all empty, the usual rows after {@code first} have beyond a width. */
  int spareCells(int first, int width) {
    for (Row row : rows.subList(Math.min(first, rows.size()), rows.size())) {
      for (int column = width; column < row.width(); column++) {
        if (!row.cells().get(column).isBlank()) {
          return 0;
        }
      }
    }
    return Math.max(0, usualWidth - width);
  }

  /** Whether a row names the columns, rather than being the first of the data. */
  boolean isHeader(int index) {
    return headsValues(index) || !holdsValues(index);
  }

  /** Whether some cell of a row is a word over numbers, dates or booleans. */
  private boolean headsValues(int index) {
    for (int column = 0; column < rows.get(index).width(); column++) {
      if (profile(column, index, index + 1).isText()
          && !startsWithDigit(rows.get(index).cells().get(column))
          && profile(column, index + 1, rows.size()).isTyped()) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsWithDigit(String cell) {
    return !cell.isBlank() && Character.isDigit(cell.strip().charAt(0));
  }

  /**
   * Whether some cell of a row is a value like those below it. Two or more years head their
   * columns, unless only years stand below them too.
   */
  private boolean holdsValues(int index) {
    int values = 0;
    Set<String> years = new HashSet<>();
    for (int column = 0; column < rows.get(index).width(); column++) {
      if (profile(column, index, index + 1).isTyped()) {
        if (!profile(column, index, rows.size()).isTyped()) {
          return false;
        }
        values++;
        String cell = rows.get(index).cells().get(column);
        if (isYear(cell) && !holdsOnlyYears(column, index + 1)) {
          years.add(cell);
        }
      }
    }
    return values > 0 && (years.size() < values || years.size() < 2);
  }

  private boolean holdsOnlyYears(int column, int from) {
    List<String> cells =
        rows.subList(from, rows.size()).stream()
            .filter(row -> column < row.width())
            .map(row -> row.cells().get(column))
            .filter(cell -> !cell.isBlank())
            .toList();
    return !cells.isEmpty() && cells.stream().allMatch(Sample::isYear);
  }

  private static boolean isYear(String cell) {
    return cell.strip().matches("(18|19|20|21)[0-9]{2}");
  }

  /** Whether all rows but the first are one number each, with a decimal comma. */
  boolean isColumnOfDecimalCommas() {
    for (Row row : rows.subList(1, rows.size())) {
      byte[] cell = String.join(",", row.cells()).getBytes(UTF_8);
      if (!number.read(cell, 0, cell.length, ',')) {
        return false;
      }
    }
    return rows.getFirst().width() == 1;
  }

  private ColumnProfile profile(int column, int from, int to) {
    ColumnProfile profile = new ColumnProfile();
    for (Row row : rows.subList(from, to)) {
      if (column < row.width() && !profile.isText()) {
        byte[] cell = row.cells().get(column).getBytes(UTF_8);
        profile.add(cell, 0, cell.length, number, time);
      }
    }
    return profile;
  }
}
