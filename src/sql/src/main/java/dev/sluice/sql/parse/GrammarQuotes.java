package dev.sluice.sql.parse;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.Spelling;
import dev.sluice.sql.grammar.SqlBaseParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Finds a column's name in double quotes, as other databases write it. Spark reads that as a
 * string, so {@code "deck" IS NOT NULL} would hold for every row.
 */
final class GrammarQuotes {
  private GrammarQuotes() {}

  /** Refuses a condition in which some test reads no column, yet double-quotes the name of one. */
  static void refuse(ParserRuleContext condition, Grammar.Source source, Predicate<String> isName) {
    List<ParserRuleContext> quoted = new ArrayList<>();
    Set<ParserRuleContext> readers = Collections.newSetFromMap(new IdentityHashMap<>());
    // A loop, as a chain of ORs is deeper than the stack.
    Deque<ParserRuleContext> rest = new ArrayDeque<>(List.of(condition));
    while (!rest.isEmpty()) {
      ParserRuleContext node = rest.pop();
      if (node instanceof SqlBaseParser.ColumnReferenceContext
          || node instanceof SqlBaseParser.StarContext) {
        for (var above = node; above != null && readers.add(above); ) {
          above = above.getParent();
        }
      } else if (node instanceof SqlBaseParser.StringLiteralContext
          && node.start.getType() == SqlBaseParser.DOUBLEQUOTED_STRING) {
        quoted.add(node);
      }
      node.getRuleContexts(ParserRuleContext.class).reversed().forEach(rest::push);
    }
    for (ParserRuleContext string : quoted) {
      String written = source.text(string.start);
      String name = written.substring(1, written.length() - 1).replace("\"\"", "\"");
      if (isName.test(name) && testAround(string).stream().noneMatch(readers::contains)) {
        throw new InvalidStepException(
            "in Spark SQL, double quotes make "
                + Spelling.quote(name)
                + " a string, so this test reads no column; put a column's name in backticks",
            source.position(string.start));
      }
    }
  }

  /** The parts of the smallest test that holds an operand. */
  private static List<ParserRuleContext> testAround(ParserRuleContext operand) {
    ParserRuleContext node = operand;
    for (; node.getParent() != null && !isTest(node); node = node.getParent()) {
      if (node.getParent() instanceof SqlBaseParser.SimpleCaseContext choice
          && node.equals(choice.value)) {
        List<ParserRuleContext> parts = new ArrayList<>(List.of(node));
        choice.whenClause().forEach(when -> parts.add(when.condition));
        return parts;
      }
    }
    return List.of(node);
  }

  private static boolean isTest(ParserRuleContext node) {
    if (node instanceof SqlBaseParser.ComparisonContext
        || (node instanceof SqlBaseParser.PredicatedContext test && test.predicate() != null)) {
      return true;
    }
    return switch (node.getParent()) {
      case SqlBaseParser.LogicalBinaryContext _, SqlBaseParser.LogicalNotContext _ -> true;
      case SqlBaseParser.WhenClauseContext when ->
          node.equals(when.condition)
              && when.getParent() instanceof SqlBaseParser.SearchedCaseContext;
      case SqlBaseParser.FunctionCallContext call ->
          call.functionName().getText().equals("IF") && call.argument.indexOf(node) == 0;
      default -> false;
    };
  }
}
