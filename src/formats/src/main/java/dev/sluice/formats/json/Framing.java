package dev.sluice.formats.json;

import dev.sluice.formats.text.Boundary;

/** How a file holds its records. Blocks are cut right after a record's closing brace. */
enum Framing implements Boundary {
  /** One after another, usually a line each. */
  SEQUENCE {
    // Inside a record, a comma would stand between two braces; inside a string, no line break.
    @Override
    public int lastEnd(byte[] bytes, int length) {
      for (int open = length - 1; open > 0; open--) {
        if (bytes[open] == '{') {
          int at = open - 1;
          boolean newLine = false;
          for (; at > 0 && Text.isSpace(bytes[at]); at--) {
            newLine |= bytes[at] == '\n' || bytes[at] == '\r';
          }
          if (newLine && bytes[at] == '}') {
            return at + 1;
          }
        }
      }
      int end = ARRAY.lastEnd(bytes, length);
      // With no record in sight, let the parser say what is there instead.
      int first = Text.skipSpace(bytes, 0, length);
      return end == 0 && (first == length || bytes[first] != '{')
          ? LINES.lastEnd(bytes, length)
          : end;
    }
  },

  /** As the elements of one array. */
  ARRAY {
    @Override
    public int lastEnd(byte[] bytes, int length) {
      int end = 0;
      int depth = 0;
      for (int at = 0; at < length; at++) {
        byte next = bytes[at];
        if (next == '"') {
          at = Text.stringEnd(bytes, at, length) - 1;
        } else if (next == '{') {
          depth++;
        } else if (next == '}' && --depth <= 0) {
          end = at + 1;
        }
      }
      return end;
    }
  }
}
