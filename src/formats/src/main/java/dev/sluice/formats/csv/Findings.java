package dev.sluice.formats.csv;

import dev.sluice.formats.text.ColumnProfile;
import dev.sluice.formats.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What threads come across in a file that may make a step's result surprise its author. */
final class Findings {
  private final Map<Integer, String> missingWords = new ConcurrentHashMap<>();
  private final Map<Integer, String> paddedCells = new ConcurrentHashMap<>();
  private volatile int droppedBlankRows;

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

  void setDroppedBlankRows(int count) {
    droppedBlankRows = count;
  }

  List<String> notesOnFile(String name) {
    String rows = droppedBlankRows == 1 ? "1 blank row" : droppedBlankRows + " blank rows";
    return droppedBlankRows == 0 ? List.of() : List.of(name + ": left out " + rows + " at the end");
  }

  List<String> notesOn(CsvColumn column) {
    String start = "column \"" + column.name() + "\" ";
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
