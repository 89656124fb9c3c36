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

  /** Notes what lies around the matches, or at least around the first so many. */
  default void findGaps(Gaps gaps, int matches) {
    gaps.clear();
    while (gaps.count() <= matches && find()) {
      gaps.addMatch(start(0), end(0));
    }
  }

  /** Sets some texts, from {@code slot} on, to the gaps from {@code first} on. */
  default void setGaps(Gaps gaps, int first, Slots out, int slot) {
    for (int gap = first; gap < gaps.count(); gap++) {
      out.begin(slot + gap - first);
      appendTo(out, slot + gap - first, gaps.start(gap), gaps.end(gap));
    }
  }

  default void appendGroup(Slots out, int i, int group) {
    if (start(group) >= 0) {
      appendTo(out, i, start(group), end(group));
    }
  }
}
