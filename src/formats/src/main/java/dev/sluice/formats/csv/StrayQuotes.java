package dev.sluice.formats.csv;

/**
 * Finds a record that two plain quotes have made of several rows. Many programs quote nothing
 * between tabs or pipes, and cells seldom hold those, so lines that would each be a whole row are
 * most likely rows. Commas and semicolons are too common in prose to tell.
 */
final class StrayQuotes {
  static final String COMPLAINT =
      "a quote here joins lines that each look like a whole row; say --quote none if quotes are plain text, or --quote '\"' if they are one cell";

  private StrayQuotes() {}

  static boolean canBeTold(Layout layout) {
    char separator = layout.dialect().separator();
    return (separator == '\t' || separator == '|') && layout.names().size() > 1;
  }

  /** Whether a record has several lines that are not empty, all with the separators of a row. */
  static boolean join(byte[] bytes, int from, int to, Layout layout) {
    int fewest = layout.names().size() - 1;
    int rows = 0;
    int separators = 0;
    for (int at = from, lineStart = from; at <= to; at++) {
      if (at < to && !RecordBoundary.isLineBreak(bytes[at])) {
        separators += bytes[at] == layout.dialect().separator() ? 1 : 0;
        continue;
      }
      if (at > lineStart) {
        if (separators < fewest || separators > fewest + layout.spareCells()) {
          return false;
        }
        rows++;
      }
      lineStart = at + 1;
      separators = 0;
    }
    return rows > 1;
  }
}
