package dev.sluice.sql.pattern;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.function.Budget;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A Java regular expression on a {@link Budget}, which reads ASCII text straight from its bytes.
 */
public final class Regex {
  private static final Pattern LEADING_REPEAT =
      Pattern.compile("(\\.|\\\\[dwsDWS]|\\[\\^?+[^\\[\\]\\\\]++])([*+])\\??+(?![+?*{])");

  private static final int LONGEST_PLAIN = 1000;

  private final Budget budget = new Budget();
  private final Cell cell = new Cell();
  private final Slots opening;
  public final Matcher matcher;

  public Regex(String pattern) {
    try {
      // Compiled as written first, so that an error speaks of the user's own text.
      var _ = compile(pattern);
      RegexOutline outline = new RegexOutline(pattern);
      matcher = compile(outline.guarded()).matcher("").useTransparentBounds(true);
      opening = Expr.Constant.of(outline.opening()).value();
    } catch (PatternSyntaxException e) {
      throw new RowFailure(
          Spelling.quote(pattern) + " is not a valid regular expression: " + e.getDescription());
    }
  }

  /**
   * Java takes quadratic time over the text that opens a pattern, so a long one gets another
   * opening.
   */
  private static Pattern compile(String pattern) {
    boolean isLong =
        pattern.length() > LONGEST_PLAIN && !RegexOutline.unquoted(pattern).matches("(?s)[*+?{].*");
    return Pattern.compile(isLong ? "(?:)" + pattern : pattern);
  }

  /**
   * For asking only whether there is a match. A leading repeat cannot change that answer, but would
   * be run afresh from every character, so {@code .*x} becomes {@code x}, and {@code \d+x}, {@code
   * \dx}.
   */
  public static Regex forSearch(String written) {
    Regex whole = new Regex(written);
    String pattern = RegexOutline.unquoted(written);
    Matcher repeat = LEADING_REPEAT.matcher(pattern);
    if (!repeat.lookingAt()) {
      return whole;
    }
    String atom = repeat.group(1);
    // Java starts no match within a surrogate pair if the pattern has a class that could match one.
    String none = atom.equals(".") ? "" : atom + "{0}";
    return new Regex((repeat.group(2).equals("+") ? atom : none) + pattern.substring(repeat.end()));
  }

  /** Points the matcher at a text, and returns that text. */
  public CharSequence reset(Slots text, int i, Slots out) {
    budget.start(text, i, out);
    cell.bytes = text.bytes;
    cell.start = text.starts[i];
    String decoded = Utf8.isAscii(text.bytes, text.starts[i], text.ends[i]) ? null : text.string(i);
    cell.decoded = decoded;
    cell.length = decoded == null ? text.length(i) : decoded.length();
    matcher.reset(cell);
    return cell;
  }

  /**
   * Whether a text has a match. It skips to the opening, which is sooner than the matcher finds it.
   */
  public boolean occursIn(Slots text, int i, Slots out) {
    int at = Utf8.indexOf(text.bytes, text.starts[i], text.ends[i], opening, 0);
    if (at < 0) {
      return false;
    }
    reset(text, i, out);
    if (cell.decoded == null) {
      matcher.useAnchoringBounds(false).region(at - cell.start, cell.length);
    }
    return find();
  }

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
