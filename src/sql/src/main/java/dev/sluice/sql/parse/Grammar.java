package dev.sluice.sql.parse;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.Spelling;
import dev.sluice.sql.functions.Call;
import dev.sluice.sql.grammar.SqlBaseLexer;
import dev.sluice.sql.grammar.SqlBaseParser;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Runs Spark's generated parser. That is no public API of Spark, so only the classes whose names
 * start with Grammar may use it.
 */
public final class Grammar {
  /** How deep brackets and CASEs may nest. The parser's look-ahead recurses on each. */
  static final int MAX_BRACKETS = 100;

  /** Far more than any type holds. Reading a number takes quadratic time. */
  private static final int MAX_NUMBER_LENGTH = 2_000;

  private static final Set<Integer> NESTED_TYPES =
      Set.of(SqlBaseLexer.ARRAY, SqlBaseLexer.MAP, SqlBaseLexer.STRUCT);

  private Grammar() {}

  public static Syntax.Named expression(String text) {
    var parsed = parse(text, SqlBaseParser::singleExpression);
    return new GrammarTree(new Source(text)).named(parsed.namedExpression());
  }

  /** The alias of an item of a select list, even if only Spark can compute it. */
  public static @Nullable String aliasOf(String item) {
    var alias = parse(item, SqlBaseParser::singleExpression).namedExpression().name;
    return alias == null ? null : new GrammarTree(new Source(item)).identifier(alias);
  }

  /** See {@link GrammarQuotes}. */
  public static void refuseQuotedNames(String condition, Predicate<String> isName) {
    if (condition.contains("\"")) {
      GrammarQuotes.refuse(
          parse(condition, SqlBaseParser::singleExpression), new Source(condition), isName);
    }
  }

  /** Parses {@code a INT, b STRING}, {@code a: int, b: string} or {@code STRUCT<...>}. */
  public static List<Syntax.Declaration> schema(String ddl) {
    boolean wrapped = ddl.strip().matches("(?is)struct\\s*<.*");
    String prefix = wrapped ? "" : "STRUCT<";
    // A struct's fields may be written either way. The line break ends a closing comment.
    String text = wrapped ? ddl : prefix + ddl + "\n>";
    try {
      var parsed = parse(text, SqlBaseParser::singleDataType);
      return new GrammarTree(new Source(text)).fields(parsed.dataType());
    } catch (InvalidStepException e) {
      int position = Math.clamp(e.position() - prefix.length(), 0, ddl.length());
      String reason = position < ddl.length() ? e.reason() : "the schema ends too soon";
      throw new InvalidStepException(reason, position);
    }
  }

  /** The text as it was typed. ANTLR counts code points, where Java counts chars. */
  static final class Source {
    private final String text;
    private final int[] offsets;

    Source(String text) {
      this.text = text;
      offsets = new int[text.codePointCount(0, text.length()) + 1];
      for (int i = 1; i < offsets.length; i++) {
        offsets[i] = text.offsetByCodePoints(offsets[i - 1], 1);
      }
    }

    int position(Token token) {
      return position(token.getStartIndex());
    }

    int position(int codePoints) {
      return offsets[Math.min(codePoints, offsets.length - 1)];
    }

    String text(Token token) {
      return text.substring(position(token), offsets[token.getStopIndex() + 1]);
    }
  }

  private static <T> T parse(String text, Function<SqlBaseParser, T> rule) {
    Source source = new Source(text);
    CommonTokenStream tokens = tokens(text, source);
    try {
      // As in Spark, the quick mode settles nearly everything, and the full one has the last word.
      return rule.apply(parser(tokens, source, PredictionMode.SLL));
    } catch (ParseCancellationException quick) {
      try {
        return rule.apply(parser(tokens, source, PredictionMode.LL));
      } catch (ParseCancellationException full) {
        Token token =
            full.getCause() instanceof RecognitionException cause
                ? cause.getOffendingToken()
                : tokens.LT(1);
        throw new InvalidStepException(
            token.getType() == Token.EOF
                ? "the expression ends too soon"
                : "syntax error at " + Spelling.quote(source.text(token)) + adviceOn(text),
            source.position(token));
      }
    }
  }

  private static String adviceOn(String text) {
    return text.matches("(?is)\\s*+(select|where)\\s.*")
        ? "; write the expression alone, without SELECT or WHERE"
        : "";
  }

  private static CommonTokenStream tokens(String text, Source source) {
    // The lexer knows its keywords in upper case only.
    int[] upper = text.codePoints().map(Character::toUpperCase).toArray();
    SqlBaseLexer lexer =
        new SqlBaseLexer(CharStreams.fromString(new String(upper, 0, upper.length))) {
          @Override
          public Token nextToken() {
            refuseIfCostly(getInputStream(), source.position(getCharIndex()));
            return super.nextToken();
          }
        };
    lexer.removeErrorListeners();
    CommonTokenStream tokens = new CommonTokenStream(lexer);
    tokens.fill();
    if (lexer.has_unclosed_bracketed_comment) {
      throw new InvalidStepException("a comment is never closed", text.indexOf("/*"));
    }
    check(tokens.getTokens(), source);
    return tokens;
  }

  private static void check(List<Token> tokens, Source source) {
    int brackets = 0;
    int cases = 0;
    int angles = 0;
    int previous = Token.EOF;
    for (Token token : tokens) {
      switch (token.getType()) {
        case SqlBaseLexer.LEFT_PAREN, SqlBaseLexer.LEFT_BRACKET -> brackets++;
        case SqlBaseLexer.RIGHT_PAREN, SqlBaseLexer.RIGHT_BRACKET ->
            brackets = Math.max(0, brackets - 1);
        // Counted apart, since END may also be a column's name.
        case SqlBaseLexer.CASE -> cases++;
        case SqlBaseLexer.END -> cases = Math.max(0, cases - 1);
        case SqlBaseLexer.LT -> angles += NESTED_TYPES.contains(previous) ? 1 : 0;
        case SqlBaseLexer.GT -> angles = Math.max(0, angles - 1);
        case SqlBaseLexer.UNRECOGNIZED -> {
          if ("'\"`".contains(token.getText())) {
            throw new InvalidStepException("a quote is never closed", source.position(token));
          }
        }
        default -> {}
      }
      if (brackets + cases + angles > MAX_BRACKETS) {
        throw new InvalidStepException(
            "brackets and CASEs nest more than " + MAX_BRACKETS + " deep", source.position(token));
      }
      previous = token.getChannel() == Token.DEFAULT_CHANNEL ? token.getType() : previous;
    }
  }

  /** Looks at the token that comes next, as the lexer is slow on deep comments and long numbers. */
  private static void refuseIfCostly(CharStream rest, int position) {
    int digits = 0;
    for (int c; ((c = rest.LA(digits + 1)) >= '0' && c <= '9') || c == '.'; ) {
      if (++digits > MAX_NUMBER_LENGTH) {
        throw new InvalidStepException(
            "a number has more than " + MAX_NUMBER_LENGTH + " digits", position);
      }
    }
    int depth = 0;
    for (int i = 1; (i == 1 || depth > 0) && rest.LA(i) != IntStream.EOF; i++) {
      boolean opens = rest.LA(i) == '/' && rest.LA(i + 1) == '*';
      if (opens || (rest.LA(i) == '*' && rest.LA(i + 1) == '/')) {
        depth += opens ? 1 : -1;
        i++;
      }
      if (depth > MAX_BRACKETS) {
        throw new InvalidStepException(
            "comments nest more than " + MAX_BRACKETS + " deep", position);
      }
    }
  }

  private static SqlBaseParser parser(
      CommonTokenStream tokens, Source source, PredictionMode mode) {
    tokens.seek(0);
    SqlBaseParser parser =
        new SqlBaseParser(tokens) {
          @Override
          public void enterRule(ParserRuleContext context, int state, int rule) {
            refuseIfDeep(context);
            super.enterRule(context, state, rule);
          }

          @Override
          public void enterRecursionRule(
              ParserRuleContext context, int state, int rule, int precedence) {
            refuseIfDeep(context);
            super.enterRecursionRule(context, state, rule, precedence);
          }

          // NOT NOT NOT and the like recurse with no brackets. A bracket takes several rules.
          private void refuseIfDeep(ParserRuleContext context) {
            if (context.depth() > 2 * Call.MAX_DEPTH) {
              throw Call.tooDeep(source.position(getCurrentToken()));
            }
          }
        };
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(mode);
    return parser;
  }
}
