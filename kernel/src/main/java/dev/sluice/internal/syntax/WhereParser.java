package dev.sluice.internal.syntax;

import dev.sluice.InvalidStepException;
import dev.sluice.Op;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Splits {@code column operator value}. A bare column may hold spaces and operators, so the schema
 * helps.
 */
final class WhereParser {
  private static final String OPERATORS =
      "==|!=|<>|<=|>=|=|<|>|(?<![^\\s`\"])(?:is\\s++(?:not\\s++)?null(?!\\S)|(?:not\\s++)?in(?=\\s*+[\\[(])|contains(?![^\\s'\"]))";
  private static final Pattern OPERATOR = Pattern.compile(OPERATORS, Pattern.CASE_INSENSITIVE);
  private static final Pattern BARE_IN = Pattern.compile("\\sin(\\s|$)", Pattern.CASE_INSENSITIVE);
  private static final Pattern CONNECTIVE =
      Pattern.compile(
          "(?:\\s(?:and|or|[&|])(?=[\\s(])|&&|\\|\\|)(?:[\\s(!]|not\\b)*+",
          Pattern.CASE_INSENSITIVE);

  /** Operators that a where step lacks, but that show a second condition all the same. */
  private static final Pattern ANY_OPERATOR =
      Pattern.compile(
          OPERATORS + "|(?<=\\s)(?:not\\s++)?(?:like\\s++['\"]|between\\s++\\d)",
          Pattern.CASE_INSENSITIVE);

  /**
   * What makes one of our operators the start of another tool's, as in {@code !=~} or {@code =*}.
   */
  private static final Pattern REST_OF_OPERATOR =
      Pattern.compile("[=<>~!]++|[*^?%&|:@#]++(?=\\s++\\S)|\\s++!?~[~*]?(?=\\s++\\S)");

  /** What other tools allow after an operator. Taken for text, it would equal no cell. */
  private static final Pattern LIST_OR_TEST =
      Pattern.compile(
          "(?:c?\\(['\"]|\\[(?=.*[,'\"])|(?:any|all|some|in)\\s*+[\\[(]).*[\\])]|(?:is\\s++)?not\\s++null|is\\s++null|(?:not\\s++)?[ir]?like\\s++['\"].*",
          Pattern.CASE_INSENSITIVE);

  private static final String NO_BREAK_SPACE = "\u00A0";
  private static final Set<String> TWO_SYMBOLS = Set.of("==", "<=", ">=", "<>");

  /**
   * A step, split but not yet typed.
   *
   * @param op for a list, {@code EQ} for {@code in} and {@code NE} for {@code not in}
   */
  record Clause(int column, Op op, boolean list, List<Operand> operands) {}

  private final String text;
  private final ColumnNames columns;
  private int at;

  private WhereParser(String text, ColumnNames columns) {
    this.text = text;
    this.columns = columns;
  }

  static Clause parse(String text, ColumnNames columns) {
    return new WhereParser(text, columns).clause();
  }

  private Clause clause() {
    skipSpaces();
    int start = at;
    Matcher operator = OPERATOR.matcher(text).useTransparentBounds(true);
    String name = startsWithAny("`\"") ? quoted() : bareColumn(operator);
    skipSpaces();
    if (!operator.region(at, text.length()).lookingAt()) {
      throw missingOperator();
    }
    if (!columns.has(name)
        && name.toLowerCase(Locale.ROOT).endsWith(" not")
        && columns.has(name.substring(0, name.length() - " not".length()))) {
      throw new InvalidStepException(
          "only 'in' takes 'not'; use != or SQL, which has NOT LIKE",
          start + name.length() - "not".length());
    }
    if (!columns.has(name)) {
      refuseNoBreakSpace(name, start);
    }
    int column = columns.indexOf(name, start);
    at = operator.end();
    String word = operator.group().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    if (word.endsWith("in")) {
      return new Clause(column, word.equals("in") ? Op.EQ : Op.NE, true, list());
    }
    Op op =
        switch (word) {
          case "==" -> Op.EQ;
          case "<>" -> Op.NE;
          default ->
              Stream.of(Op.values())
                  .filter(known -> known.symbol().equals(word))
                  .findFirst()
                  .orElseThrow();
        };
    if (op.testsNull()) {
      expectEnd();
      return new Clause(column, op, false, List.of());
    }
    return new Clause(column, op, false, List.of(value(word)));
  }

  /** The longest text before an operator that names a column or, if none does, the shortest. */
  private String bareColumn(Matcher operator) {
    int start = at;
    int end = -1;
    while (operator.find()) {
      String name = text.substring(start, operator.start()).strip();
      if (columns.has(name) || (end < 0 && !name.isEmpty())) {
        end = operator.start();
      }
      if (name.length() > columns.longestName()) {
        break;
      }
    }
    if (end < 0) {
      throw missingOperator();
    }
    at = end;
    return text.substring(start, end).strip();
  }

  private InvalidStepException missingOperator() {
    Matcher in = BARE_IN.matcher(text);
    if (in.find()) {
      return new InvalidStepException("'in' takes a list in brackets, such as in [a, b]", in.end());
    }
    return new InvalidStepException(
        "expected a column, an operator (= != < <= > >= contains, in, not in, is null, is not null) and a value; for LIKE, BETWEEN or functions, use SQL",
        at);
  }

  private Operand value(String operator) {
    Matcher rest = REST_OF_OPERATOR.matcher(text).region(at, text.length());
    if (rest.lookingAt()) {
      throw new InvalidStepException(
          "unknown operator "
              + Spelling.quote(operator + rest.group().stripTrailing())
              + "; use one of = != < <= > >= contains, use SQL for patterns, or quote the value",
          at - operator.length());
    }
    int operatorStart = at - operator.length();
    Operand value = operand("");
    expectEnd();
    String joined = operator + text.charAt(value.position());
    if (TWO_SYMBOLS.contains(joined)) {
      throw new InvalidStepException(
          "write '" + joined + "' without a space, or quote the value", operatorStart);
    }
    if (!value.quoted()
        && !operator.equals("contains")
        && LIST_OR_TEST.matcher(value.text()).matches()) {
      throw new InvalidStepException(
          "the value "
              + Spelling.quote(value.text())
              + " looks like a list or a test; use 'in [a, b]', 'is not null' or SQL, or quote the value",
          value.position());
    }
    if (!value.quoted() && holdsCondition(value.text())) {
      throw new InvalidStepException(
          "the value "
              + Spelling.quote(value.text())
              + " holds a second condition; make that a step of its own, use SQL, or quote the value",
          value.position());
    }
    return value;
  }

  private boolean holdsCondition(String value) {
    Matcher connective = CONNECTIVE.matcher(value);
    Matcher operator = ANY_OPERATOR.matcher(value);
    if (connective.find()) {
      if (operator.find(connective.end())) {
        return true;
      }
      do {
        if (value.length() - connective.end() <= columns.longestName()
            && columns.has(value.substring(connective.end()))) {
          return true;
        }
      } while (connective.find());
    }
    for (operator.reset(); operator.find(); ) {
      if (endsWithColumn(value, operator.start())) {
        return true;
      }
    }
    return false;
  }

  /** Whether a column's name stands before {@code end}, set off from some other text before it. */
  private boolean endsWithColumn(String value, int end) {
    for (int start = end - 1; start > 0 && end - start <= columns.longestName() + 1; start--) {
      if (" \t\n,;".indexOf(value.charAt(start - 1)) >= 0
          && !value.substring(start, end).isBlank()
          && columns.has(value.substring(start, end))) {
        return true;
      }
    }
    return false;
  }

  private List<Operand> list() {
    skipSpaces();
    int open = at;
    String close = text.charAt(at++) == '[' ? "]" : ")";
    List<Operand> items = new ArrayList<>();
    skipSpaces();
    while (!startsWithAny(close)) {
      if (at < text.length()) {
        items.add(operand("," + close));
      }
      if (at == text.length()) {
        throw new InvalidStepException("the list has no closing " + close, open);
      }
      if (startsWithAny(",")) {
        at++;
        skipSpaces();
      } else if (!startsWithAny(close)) {
        throw new InvalidStepException("expected a comma or " + close + " after the value", at);
      }
    }
    at++;
    expectEnd();
    return items;
  }

  private Operand operand(String terminators) {
    skipSpaces();
    int start = at;
    if (startsWithAny("'\"")) {
      String value = quoted();
      skipSpaces();
      return new Operand(value, true, start);
    }
    while (at < text.length() && !startsWithAny(terminators)) {
      at++;
    }
    String value = text.substring(start, at).strip();
    if (value.isEmpty()) {
      throw new InvalidStepException("a value is missing; the empty text is written ''", start);
    }
    refuseNoBreakSpace(value, start);
    if (columns.has(value) || value.startsWith("`")) {
      throw new InvalidStepException(
          Spelling.quote(value)
              + " is a column's name; quote it to mean that text, or use SQL to compare two columns",
          start);
    }
    if ("‘“„".indexOf(value.charAt(0)) >= 0) {
      throw new InvalidStepException("the value has curly quotes; use straight ones", start);
    }
    return new Operand(value, false, start);
  }

  /** Text copied from a web page has these beside its operators, where they look like spaces. */
  private static void refuseNoBreakSpace(String word, int position) {
    if (word.startsWith(NO_BREAK_SPACE) || word.endsWith(NO_BREAK_SPACE)) {
      throw new InvalidStepException(
          "this is a no-break space; type a plain one",
          position + (word.startsWith(NO_BREAK_SPACE) ? 0 : word.length() - 1));
    }
  }

  /** Reads up to the closing quote. A doubled quote stands for one. */
  private String quoted() {
    int open = at;
    String quote = text.substring(open, open + 1);
    do {
      at = text.indexOf(quote, at + 1) + 1;
      if (at == 0) {
        throw new InvalidStepException("the quote " + quote + " is never closed", open);
      }
    } while (startsWithAny(quote));
    return text.substring(open + 1, at - 1).replace(quote + quote, quote);
  }

  private void expectEnd() {
    skipSpaces();
    if (at < text.length()) {
      throw new InvalidStepException(
          "unexpected "
              + Spelling.quote(text.substring(at))
              + "; a step holds one condition, so add a step or use SQL",
          at);
    }
  }

  private boolean startsWithAny(String characters) {
    return at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
  }

  private void skipSpaces() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }
}
