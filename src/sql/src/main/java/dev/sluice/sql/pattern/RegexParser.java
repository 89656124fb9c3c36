package dev.sluice.sql.pattern;

import dev.sluice.sql.pattern.RegexTokens.Token;
import dev.sluice.sql.pattern.RegexTree.Capture;
import dev.sluice.sql.pattern.RegexTree.Choice;
import dev.sluice.sql.pattern.RegexTree.Irregular;
import dev.sluice.sql.pattern.RegexTree.Repeat;
import dev.sluice.sql.pattern.RegexTree.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Makes the tree of a valid regular expression. */
final class RegexParser {
  private static final int MOST_GROUPS = 100;

  private static final Pattern FLAGS = Pattern.compile("\\(\\?([\\w-]*)[:)]");
  private static final Pattern COUNT = Pattern.compile("\\{(\\d+)(,?)(\\d*)}");

  /** A class, or an escape that stands for one character. */
  private static final Pattern SET =
      Pattern.compile("\\.|\\[.*|\\\\(?:[dDsSwWhHvVtnrfae]|[pPx].+|u[^dD].+)", Pattern.DOTALL);

  /** Escapes that take more text, or less, than their tokens have. */
  private static final Pattern MISCUT = Pattern.compile("\\\\(?:0|c|u[dD])");

  private final List<Token> tokens;
  private int at;
  private int groups;
  private int flags;

  private RegexParser(List<Token> tokens) {
    this.tokens = tokens;
  }

  static RegexTree parse(String pattern) {
    List<Token> tokens = RegexTokens.of(pattern);
    if (MISCUT.matcher(pattern).find()
        || tokens.stream().filter(Token::opensGroup).count() > MOST_GROUPS
        || tokens.stream().anyMatch(RegexParser::setsRareFlag)) {
      return new Irregular();
    }
    return new RegexParser(tokens).choice();
  }

  private static boolean setsRareFlag(Token token) {
    Matcher found = FLAGS.matcher(token.text());
    return found.matches() && !found.group(1).matches("[is-]*");
  }

  private RegexTree choice() {
    List<RegexTree> options = new ArrayList<>(List.of(sequence()));
    while (nextIs("|")) {
      at++;
      options.add(sequence());
    }
    return options.size() == 1 ? options.getFirst() : new Choice(options);
  }

  private RegexTree sequence() {
    List<RegexTree> parts = new ArrayList<>();
    while (at < tokens.size() && !nextIs("|") && !nextIs(")")) {
      Token token = tokens.get(at++);
      if (token.opensGroup()) {
        RegexTree group = group(token);
        parts.add(at < tokens.size() ? repeated(group, tokens.get(at++)) : new Irregular());
      } else if (token.text().startsWith("(")) {
        setFlags(token.text());
      } else {
        parts.add(repeated(atom(token.text()), token));
      }
    }
    return parts.size() == 1 ? parts.getFirst() : new Sequence(parts);
  }

  private boolean nextIs(String text) {
    return at < tokens.size() && tokens.get(at).text().equals(text);
  }

  private RegexTree group(Token opening) {
    int outerFlags = flags;
    int number = opening.opensCapture() ? ++groups : 0;
    boolean plain = opening.text().endsWith(":");
    if (plain) {
      setFlags(opening.text());
    }
    RegexTree body = choice();
    flags = outerFlags;
    return plain ? body : number > 0 ? new Capture(body, number) : new Irregular();
  }

  private void setFlags(String opening) {
    boolean on = true;
    for (int k = 0; k < opening.length(); k++) {
      char c = opening.charAt(k);
      on &= c != '-';
      int flag = c == 'i' ? Pattern.CASE_INSENSITIVE : c == 's' ? Pattern.DOTALL : 0;
      flags = on ? flags | flag : flags & ~flag;
    }
  }

  private RegexTree atom(String text) {
    return switch (text) {
      case "" -> new Irregular();
      case "^", "\\A" -> Anchor.START;
      case "$", "\\Z" -> Anchor.LAST_LINE_END;
      case "\\z" -> Anchor.END;
      case "\\b" -> Anchor.BOUNDARY;
      case "\\B" -> Anchor.NO_BOUNDARY;
      default -> characters(text);
    };
  }

  private RegexTree characters(String text) {
    char last = text.charAt(text.length() - 1);
    boolean letter = last <= Byte.MAX_VALUE && Character.isLetter(last);
    if (SET.matcher(text).matches()
        || (text.length() == 1 && letter && (flags & Pattern.CASE_INSENSITIVE) != 0)) {
      try {
        return new CharacterSet(text, flags);
      } catch (PatternSyntaxException e) {
        return new Irregular();
      }
    }
    boolean escapedSign =
        text.length() == 2 && text.charAt(0) == '\\' && !Character.isLetterOrDigit(last);
    return text.length() == 1 || escapedSign ? new CharacterSet(last) : new Irregular();
  }

  private static RegexTree repeated(RegexTree body, Token token) {
    String quantifier = token.quantifier();
    if (quantifier.isEmpty()) {
      return body;
    }
    int least = quantifier.startsWith("+") ? 1 : 0;
    int most = quantifier.startsWith("?") ? 1 : Repeat.UNBOUNDED;
    Matcher count = COUNT.matcher(quantifier);
    if (count.lookingAt()) {
      least = Integer.parseInt(count.group(1));
      String limit = count.group(2).isEmpty() ? count.group(1) : count.group(3);
      most = limit.isEmpty() ? most : Integer.parseInt(limit);
    }
    boolean possessive = quantifier.length() > 1 && quantifier.endsWith("+");
    // Java has rules of its own for a round that matches nothing.
    return possessive || (body.mayBeEmpty() && !quantifier.startsWith("?"))
        ? new Irregular()
        : new Repeat(body, least, most, quantifier.length() > 1 && quantifier.endsWith("?"));
  }
}
