package dev.sluice.sql.pattern;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.function.Budget;
import dev.sluice.internal.function.TextEdits;
import dev.sluice.sql.pattern.RegexTokens.Token;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The matches that Java finds, on a {@link Budget}. It reads ASCII text straight from its bytes.
 */
final class JavaMatches implements Matches {
  /** Matches everywhere, and asks the text its length, which counts as a step. */
  private static final String PROBE = "(?=)";

  private static final Pattern MAY_BE_EMPTY = Pattern.compile("|[$^]|\\\\[bBAGZzk1-9].*");

  private static final Pattern LEADING_REPEAT =
      Pattern.compile("(\\.|\\\\[dwsDWS]|\\[\\^?+[^\\[\\]\\\\]++])([*+])\\??+(?![+?*{])");

  private static final int LONGEST_PLAIN = 1000;

  private final Budget budget = new Budget();
  private final Cell cell = new Cell();
  private final Matcher matcher;

  JavaMatches(String pattern) {
    validate(pattern);
    // Only with transparent bounds does a probe ask for the length.
    matcher = compile(guarded(pattern), pattern).matcher("").useTransparentBounds(true);
  }

  /** Compiles a pattern as it was written, so that an error speaks of the user's own text. */
  static void validate(String pattern) {
    var _ = compile(pattern, pattern);
  }

  private static Pattern compile(String pattern, String written) {
    try {
      return compile(pattern);
    } catch (PatternSyntaxException e) {
      throw new RowFailure(
          Spelling.quote(written) + " is not a valid regular expression: " + e.getDescription());
    }
  }

  /** The same expression, with a probe wherever it could loop without reading a character. */
  private static String guarded(String pattern) {
    StringBuilder guarded = new StringBuilder();
    for (Token token : RegexTokens.of(pattern)) {
      boolean spins = !token.quantifier().isEmpty() && MAY_BE_EMPTY.matcher(token.text()).matches();
      guarded
          .append(spins ? "(?:" + PROBE + token.text() + ")" : token.text())
          .append(token.opensGroup() ? PROBE : "")
          .append(token.gap())
          .append(token.quantifier())
          .append(token.tail());
    }
    return guarded.toString();
  }

  /**
   * Java takes quadratic time over the text that opens a pattern, so a long one gets another
   * opening.
   */
  private static Pattern compile(String pattern) {
    boolean isLong =
        pattern.length() > LONGEST_PLAIN && !RegexTokens.unquoted(pattern).matches("(?s)[*+?{].*");
    return Pattern.compile(isLong ? "(?:)" + pattern : pattern);
  }

  /**
   * For asking only whether there is a match. A leading repeat cannot change that answer, but would
   * be run afresh from every character, so {@code .*x} becomes {@code x}, and {@code \d+x}, {@code
   * \dx}.
   */
  static JavaMatches forSearch(String written) {
    JavaMatches whole = new JavaMatches(written);
    String pattern = RegexTokens.unquoted(written);
    Matcher repeat = LEADING_REPEAT.matcher(pattern);
    if (!repeat.lookingAt()) {
      return whole;
    }
    String atom = repeat.group(1);
    // Java starts no match within a surrogate pair if the pattern has a class that could match one.
    String none = atom.equals(".") ? "" : atom + "{0}";
    return new JavaMatches(
        (repeat.group(2).equals("+") ? atom : none) + pattern.substring(repeat.end()));
  }

  /** Turns to a text. */
  JavaMatches reset(Slots text, int i, Slots out) {
    budget.start(text, i, out);
    cell.bytes = text.bytes;
    cell.start = text.starts[i];
    String decoded = Utf8.isAscii(text.bytes, text.starts[i], text.ends[i]) ? null : text.string(i);
    cell.decoded = decoded;
    cell.length = decoded == null ? text.length(i) : decoded.length();
    matcher.reset(cell);
    return this;
  }

  @Override
  public boolean find() {
    try {
      return matcher.find();
    } catch (StackOverflowError e) {
      throw new RowFailure(
          "the pattern repeats a group too many times on this value; use a character class");
    } catch (IndexOutOfBoundsException e) {
      // Java's grapheme boundary reads past the end of some texts.
      throw new RowFailure("the pattern's \\b{g} fails on this value");
    }
  }

  @Override
  public int groupCount() {
    return matcher.groupCount();
  }

  @Override
  public int start(int group) {
    return matcher.start(group);
  }

  @Override
  public int end(int group) {
    return matcher.end(group);
  }

  @Override
  public int length() {
    return cell.length;
  }

  @Override
  public void appendTo(Slots out, int i, int start, int end) {
    byte[] part = cell.subSequence(start, end).getBytes(UTF_8);
    out.append(i, part, 0, part.length);
  }

  /** The text with this match and all later ones replaced, unless that is too much longer. */
  String replaceRest(String replacement, int bytes) {
    StringBuilder result = new StringBuilder();
    try {
      do {
        matcher.appendReplacement(result, replacement);
        TextEdits.checkSize(result.length() - bytes);
      } while (find());
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new RowFailure(
          Spelling.quote(replacement) + " is not a valid replacement: " + e.getMessage());
    }
    return matcher.appendTail(result).toString();
  }

  private final class Cell implements CharSequence {
    byte[] bytes = {};
    int start;
    int length;
    @Nullable String decoded;

    @Override
    public int length() {
      budget.spend(1);
      return length;
    }

    @Override
    public char charAt(int index) {
      budget.spend(1);
      return decoded == null ? (char) bytes[start + index] : decoded.charAt(index);
    }

    @Override
    public String subSequence(int from, int to) {
      return decoded == null
          ? new String(bytes, start + from, to - from, ISO_8859_1)
          : decoded.substring(from, to);
    }

    @Override
    public String toString() {
      return subSequence(0, length);
    }
  }
}
