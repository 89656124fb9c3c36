package dev.sluice.sql.types;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A part of a datetime pattern.
 *
 * @param letter the letter of a field, or {@link #LITERAL}, or {@link #UNUSUAL}
 * @param text the field's letters, or the text that stands as it is
 */
record TimeElement(char letter, String text) {
  static final char LITERAL = ' ';

  /** An optional section, or a quote within the text. */
  static final char UNUSUAL = '?';

  private static final Pattern ELEMENT =
      Pattern.compile("([A-Za-z])\\1*+|'([^']++)'(?!')|([^A-Za-z'\\[\\]]++)|.", Pattern.DOTALL);

  /** The parts of a valid pattern. */
  static List<TimeElement> of(String pattern) {
    List<TimeElement> elements = new ArrayList<>();
    for (Matcher found = ELEMENT.matcher(pattern); found.find(); ) {
      String literal = found.group(2) != null ? found.group(2) : found.group(3);
      elements.add(
          literal != null
              ? new TimeElement(LITERAL, literal)
              : new TimeElement(
                  found.group(1) != null ? found.group().charAt(0) : UNUSUAL, found.group()));
    }
    return elements;
  }

  int count() {
    return text.length();
  }
}
