package dev.sluice.sql.pattern;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one pass over a valid regular expression can tell, without parsing it in full. */
public final class RegexOutline {
  /** Matches everywhere, and asks the text its length, which {@link Regex} counts as a step. */
  private static final String PROBE = "(?=)";

  private static final Pattern OPENING =
      Pattern.compile("\\((?:\\?(?:<[=!]|<\\w+>|[=!>]|[\\w-]*[:)]))?");
  private static final Pattern QUANTIFIER = Pattern.compile("(?:[?*+]|\\{\\d+,?\\d*})[?+]?");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:[pPxN]\\{[^}]*}|b\\{g}|k<\\w+>|[pPc].|x..|u....|0[0-7]{1,3}|.)", Pattern.DOTALL);
  private static final Pattern CAPTURE = Pattern.compile("\\((?:\\?<\\w+>)?");

  /** A group of a few plain words, which is neither repeated nor optional. */
  private static final Pattern WORDS =
      Pattern.compile("\\((?:\\?:)?([\\w ,@-]++(?:\\|[\\w ,@-]++){0,3})\\)(?![?*+{])");

  private static final Pattern QUOTING =
      Pattern.compile("\\\\Q(.*?)(?:\\\\E|\\z)|\\\\.", Pattern.DOTALL);
  private static final Pattern SIGN = Pattern.compile("[\\p{ASCII}&&\\P{Alnum}]");

  private static final Pattern FLAGS = Pattern.compile("\\(\\?[\\w-]+[:)]");
  private static final Pattern COMMENTS_FLAG = Pattern.compile("\\(\\?\\w*x");
  private static final Pattern IGNORED = Pattern.compile("(?:\\s++|#[^\\n\\r]*+)++");

  private static final Pattern PLAIN_START = Pattern.compile("[\\w ,@-]{1,16}(?![?*+{])");

  private final String pattern;
  private final boolean comments;
  private final StringBuilder guarded = new StringBuilder();
  private final List<List<String>> literals = new ArrayList<>();
  private final StringBuilder run = new StringBuilder();
  private int at;
  private int depth;
  private int captures;

  public RegexOutline(String written) {
    pattern = unquoted(written);
    comments = COMMENTS_FLAG.matcher(pattern).find();
    boolean certain = !FLAGS.matcher(pattern).find();
    while (at < pattern.length()) {
      certain &= depth > 0 || pattern.charAt(at) != '|';
      step();
    }
    endRun();
    if (!certain) {
      literals.clear();
    }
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

  /** The same expression, with a probe wherever it could loop without reading a character. */
  String guarded() {
    return guarded.toString();
  }

  /** Choices of text, such that every match contains one text of each choice. */
  public List<List<String>> literals() {
    return literals;
  }

  /** Some ASCII text with which every match starts, wherever the search began. It may be empty. */
  String opening() {
    return literals.isEmpty() || pattern.contains("\\G")
        ? ""
        : pattern.substring(0, lengthOf(PLAIN_START, 0));
  }

  private void step() {
    char c = pattern.charAt(at);
    if (c == '(' || c == '|') {
      Matcher words = WORDS.matcher(pattern).region(at, pattern.length());
      if (depth == 0 && words.lookingAt()) {
        literals.add(Stream.of(words.group(1).split("\\|", -1)).map(word -> run + word).toList());
        run.setLength(0);
      }
      String opening = c == '|' ? take(1) : take(OPENING);
      boolean group = c == '(' && !opening.endsWith(")");
      depth += group ? 1 : 0;
      captures += CAPTURE.matcher(opening).matches() ? 1 : 0;
      guarded.append(opening).append(group ? PROBE : "").append(takeIgnored());
      endRun();
      return;
    }
    depth -= c == ')' ? 1 : 0;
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
    if (atom.isEmpty() && quantifier.isEmpty()) {
      atom = take(1);
    }
    boolean mayBeEmpty = !quantifier.isEmpty() && atom.matches("|[$^]|\\\\[bBAGZzk1-9].*");
    guarded
        .append(mayBeEmpty ? "(?:" + PROBE + atom + ")" : atom)
        .append(gap)
        .append(quantifier)
        .append(takeIgnored());
    boolean escapedSign =
        c == '\\'
            && atom.length() == 2
            && atom.charAt(1) < 128
            && !Character.isLetterOrDigit(atom.charAt(1));
    if (depth == 0 && quantifier.isEmpty() && (escapedSign || "\\[{).^$".indexOf(c) < 0)) {
      run.append(escapedSign ? atom.substring(1) : atom);
    } else {
      endRun();
    }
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

  private void endRun() {
    if (!run.isEmpty()) {
      literals.add(List.of(run.toString()));
    }
    run.setLength(0);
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
