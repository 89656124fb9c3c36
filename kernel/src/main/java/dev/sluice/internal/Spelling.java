package dev.sluice.internal;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Wording that error messages share. */
public final class Spelling {
  private static final int MAX_QUOTED_LENGTH = 80;

  private Spelling() {}

  /** Names a step by its number, counted from 1, and its text. */
  public static String step(int index, String expression) {
    return "step " + (index + 1) + " (" + shorten(expression) + ")";
  }

  /** A user's text in quotes, cut if it is long. */
  public static String quote(String text) {
    return "'" + shorten(text) + "'";
  }

  /** One item alone, or several in parentheses. */
  public static String tuple(List<?> items) {
    return items.size() == 1
        ? String.valueOf(items.getFirst())
        : items.stream().map(String::valueOf).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String shorten(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "...";
  }

  /**
   * The candidate that takes the fewest edits to reach, ignoring case, if any is near enough to be
   * meant.
   */
  public static Optional<String> nearest(String name, Collection<String> candidates) {
    String typed = shorten(name).toLowerCase(Locale.ROOT);
    String nearest = null;
    int least = Math.max(2, typed.length() / 2) + 1;
    for (String candidate : candidates) {
      String known = shorten(candidate).toLowerCase(Locale.ROOT);
      int edits = edits(typed, known);
      // Part of a name, such as one without its unit, is as near as a slip of two keys.
      if (typed.length() > 2 && known.contains(typed)) {
        edits = Math.min(edits, 2);
      }
      if (edits < least && edits < Math.max(typed.length(), known.length())) {
        least = edits;
        nearest = candidate;
      }
    }
    return Optional.ofNullable(nearest);
  }

  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
