package dev.sluice.sql.pattern;

/** A test of the place between two characters. */
enum Anchor implements RegexTree {
  START,
  END,
  /** The end, or just before a last line break. */
  LAST_LINE_END,
  BOUNDARY,
  NO_BOUNDARY;

  /** All that an anchor asks of a character beside it. */
  enum Neighbor {
    NONE,
    WORD,
    LINE_BREAK,
    MARK,
    OTHER;

    static Neighbor of(int c) {
      if (c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029) {
        return LINE_BREAK;
      } else if (c > Byte.MAX_VALUE) {
        return Character.getType(c) == Character.NON_SPACING_MARK ? MARK : OTHER;
      }
      return c == '_' || Character.isLetterOrDigit(c) ? WORD : OTHER;
    }
  }

  boolean isOfWords() {
    return this == BOUNDARY || this == NO_BOUNDARY;
  }

  /** Whether the answer depends on characters that lie further off. */
  boolean looksFurther(Neighbor before, Neighbor after) {
    return switch (this) {
      case START, END -> false;
      case LAST_LINE_END -> after == Neighbor.LINE_BREAK;
      case BOUNDARY, NO_BOUNDARY -> before == Neighbor.MARK || after == Neighbor.MARK;
    };
  }

  boolean holds(Neighbor before, Neighbor after) {
    return switch (this) {
      case START -> before == Neighbor.NONE;
      case END, LAST_LINE_END -> after == Neighbor.NONE;
      case BOUNDARY -> (before == Neighbor.WORD) != (after == Neighbor.WORD);
      case NO_BOUNDARY -> (before == Neighbor.WORD) == (after == Neighbor.WORD);
    };
  }
}
