package dev.sluice.formats.csv;

import dev.sluice.formats.text.ColumnProfile;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What threads come across in a file that may make a step's result surprise its author. */
final class Findings {
  private static final Words TOTALS = new Words("total", "totals", "total:", "grand total", "sum");

  private final Map<Integer, String> missingWords = new ConcurrentHashMap<>();
  private final Map<Integer, String> paddedCells = new ConcurrentHashMap<>();
  private volatile long blankRowsAtEnd;
  private volatile boolean keptBlankRows;
  private volatile @Nullable String totalLabel;

  /** Whether a cell of a text column, which is not empty, may be worth a note. */
  static boolean mayBeNotable(byte[] bytes, int from, int to) {
    return bytes[from] == ' '
        || bytes[to - 1] == ' '
        || Words.MISSING.mayContain(bytes[from], to - from);
  }

  /** Records a cell of a text column, if it is the first of its kind that is worth a note. */
  void inspect(CsvColumn column, byte[] bytes, int from, int to) {
    if (from == to || !mayBeNotable(bytes, from, to)) {
      return;
    }
    boolean padded = bytes[from] == ' ' || bytes[to - 1] == ' ';
    Map<Integer, String> examples = padded ? paddedCells : missingWords;
    if (!examples.containsKey(column.index())
        && (padded || Words.MISSING.contains(bytes, from, to))) {
      examples.put(column.index(), ColumnProfile.quote(bytes, from, to));
    }
  }

  /** Looks at the file's last block. */
  void inspectEnd(CsvRows rows, long blankRows) {
    blankRowsAtEnd = blankRows;
    keptBlankRows = rows.width() == 1;
    if (rows.count() > 0 && rows.width() > 1 && rows.fault() == null) {
      byte[] label = rows.text(rows.cell(rows.count() - 1, 0));
      totalLabel =
          TOTALS.contains(label, 0, label.length)
              ? ColumnProfile.quote(label, 0, label.length)
              : null;
    }
  }

  List<String> notesOnFile(String name) {
    List<String> notes = new ArrayList<>();
    if (blankRowsAtEnd > 0) {
      String rows = blankRowsAtEnd == 1 ? "1 blank row" : blankRowsAtEnd + " blank rows";
      notes.add(
          keptBlankRows
              ? name
                  + ": kept "
                  + rows
                  + " at the end, as in a file of one column that is how NULL is written"
              : name + ": left out " + rows + " at the end");
    }
    if (totalLabel != null) {
      notes.add(
          name
              + ": the last row starts with "
              + totalLabel
              + ", and counts as a row like the others");
    }
    return notes;
  }

  List<String> notesOn(CsvColumn column) {
    String start = "column " + Spelling.quote(column.name()) + " ";
    List<String> notes = new ArrayList<>();
    if (column.reading().remark() != null) {
      notes.add(start + column.reading().remark());
    }
    if (!column.reading().isText()) {
      return notes;
    }
    String word = missingWords.get(column.index());
    if (word != null) {
      notes.add(
          start
              + "is text, so its "
              + word
              + " is text too; if it means no value, say --null "
              + word);
    }
    String padded = paddedCells.get(column.index());
    if (padded != null) {
      notes.add(
          start
              + "has cells with spaces around them, such as "
              + padded
              + ", and the spaces count");
    }
    return notes;
  }
}
