package dev.sluice.sql.pattern;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a valid regular expression where Java does. */
final class RegexTokens {
  /**
   * A character, class, escape, bar, or the opening or close of a group.
   *
   * @param gap the comments and spaces before the quantifier
   * @param tail those after it
   */
  record Token(String text, String gap, String quantifier, String tail) {
    boolean opensGroup() {
      return text.startsWith("(") && !text.endsWith(")");
    }

    boolean opensCapture() {
      return text.startsWith("(") && CAPTURE.matcher(text).matches();
    }
  }

  private static final Pattern OPENING =
      Pattern.compile("\\((?:\\?(?:<[=!]|<\\w+>|[=!>]|[\\w-]*[:)]))?");
  private static final Pattern QUANTIFIER = Pattern.compile("(?:[?*+]|\\{\\d+,?\\d*})[?+]?");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:[pPxN]\\{[^}]*}|b\\{g}|k<\\w+>|[pPc].|x..|u....|0[0-7]{1,3}|.)", Pattern.DOTALL);
  private static final Pattern CAPTURE = Pattern.compile("\\((?:\\?<\\w+>)?");

  private static final Pattern QUOTING =
      Pattern.compile("\\\\Q(.*?)(?:\\\\E|\\z)|\\\\.", Pattern.DOTALL);
  private static final Pattern SIGN = Pattern.compile("[\\p{ASCII}&&\\P{Alnum}]");

  private static final Pattern COMMENTS_FLAG = Pattern.compile("\\(\\?\\w*x");
  private static final Pattern IGNORED = Pattern.compile("(?:\\s++|#[^\\n\\r]*+)++");

  private final String pattern;
  private final boolean comments;
  private int at;
  private int captures;

  private RegexTokens(String written) {
    pattern = unquoted(written);
    comments = COMMENTS_FLAG.matcher(pattern).find();
  }

  static List<Token> of(String pattern) {
    RegexTokens reader = new RegexTokens(pattern);
    List<Token> tokens = new ArrayList<>();
    while (reader.at < reader.pattern.length()) {
      tokens.add(reader.next());
    }
    return tokens;
  }

  /** Turns quotations into escapes, as Java does before it reads anything else. */
  static String unquoted(String pattern) {
    return QUOTING
        .matcher(pattern)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null
                        ? found.group()
                        // A leading digit must not join an escape before it.
                        : SIGN.matcher(found.group(1))
                            .replaceAll("\\\\$0")
                            .replaceFirst("^\\d", "\\\\x3$0")));
  }

  private Token next() {
    char c = pattern.charAt(at);
    if (c == '(' || c == '|') {
      Token opening = new Token(c == '|' ? take(1) : take(OPENING), "", "", takeIgnored());
      captures += opening.opensCapture() ? 1 : 0;
      return opening;
    }
    String atom =
        switch (c) {
          case '\\' -> take(escapeLength());
          case '[' -> take(classEnd() - at);
          // Java lets a count stand after nothing, and repeats the empty text.
          case '{' -> "";
          default -> take(Character.charCount(pattern.codePointAt(at)));
        };
    String gap = takeIgnored();
    String quantifier = take(QUANTIFIER);
    return new Token(
        atom.isEmpty() && quantifier.isEmpty() ? take(1) : atom, gap, quantifier, takeIgnored());
  }

  /** A back reference takes further digits only while a group has the number that they make. */
  private int escapeLength() {
    int end = at + lengthOf(ESCAPE, at);
    while (end < pattern.length()
        && pattern.substring(at + 1, end + 1).matches("[1-9][0-9]+")
        && Integer.parseInt(pattern, at + 1, end + 1, 10) <= captures) {
      end++;
    }
    return end - at;
  }

  private int classEnd() {
    int nesting = 0;
    int next = at;
    do {
      if (pattern.charAt(next) == '\\') {
        next += Math.max(1, lengthOf(ESCAPE, next));
      } else if (pattern.charAt(next) == '[') {
        nesting++;
        next += pattern.startsWith("[^", next) ? 2 : 1;
        next += pattern.startsWith("]", next) ? 1 : 0;
      } else {
        nesting -= pattern.charAt(next++) == ']' ? 1 : 0;
      }
    } while (nesting > 0 && next < pattern.length());
    return next;
  }

  private String takeIgnored() {
    return comments ? take(IGNORED) : "";
  }

  private String take(Pattern shape) {
    return take(lengthOf(shape, at));
  }

  private String take(int length) {
    at += length;
    return pattern.substring(at - length, at);
  }

  private int lengthOf(Pattern shape, int from) {
    Matcher matcher = shape.matcher(pattern).region(from, pattern.length());
    return matcher.lookingAt() ? matcher.end() - from : 0;
  }
}
