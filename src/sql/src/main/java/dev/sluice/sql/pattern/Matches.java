package dev.sluice.sql.pattern;

import dev.sluice.internal.expression.Slots;

/** The matches in one text, in turn. Offsets mean something only to the one that gave them. */
interface Matches {
  /** Moves to the next match, as {@link java.util.regex.Matcher#find()} does. */
  boolean find();

  int groupCount();

  /** Where a group of this match starts, or -1 if it took no part. */
  int start(int group);

  /** Where a group that took part ends. */
  int end(int group);

  /** Where the text ends. It starts at 0. */
  int length();

  /** Appends a part of the text to the one that was last begun. */
  void appendTo(Slots out, int i, int start, int end);

  /** Sets a text to one of many parts of this one. */
  default void setPart(Slots out, int i, int start, int end) {
    out.begin(i);
    appendTo(out, i, start, end);
  }

  default void appendGroup(Slots out, int i, int group) {
    if (start(group) >= 0) {
      appendTo(out, i, start(group), end(group));
    }
  }
}
