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

  /** Whether a cell of a text column, which is not empty, is worth a note. */
  static boolean isNotable(byte[] bytes, int from, int to) {
    return bytes[from] == ' ' || bytes[to - 1] == ' ' || Words.MISSING.contains(bytes, from, to);
  }

  /** Records a notable cell. False if the rest of its block needs no look. */
  boolean add(CsvColumn column, byte[] bytes, int from, int to) {
    boolean missing = Words.MISSING.contains(bytes, from, to);
    Map<Integer, String> examples = missing ? missingWords : paddedCells;
    if (!examples.containsKey(column.index())) {
      examples.put(column.index(), ColumnProfile.quote(bytes, from, to));
    }
    return !missing;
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
