package dev.sluice.test.support;

import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Step;
import dev.sluice.Waterfall;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A step, beside what it should find for each row.
 *
 * @param condition the same test as a typed tree
 * @param truth TRUE, FALSE or null for a row
 */
public record Rule(Step step, Condition condition, IntFunction<Boolean> truth) {
  public Rule(Condition condition, IntFunction<Boolean> truth) {
    this(Step.of(condition), condition, truth);
  }

  public Rule as(Step other) {
    return new Rule(other, condition, truth);
  }

  public boolean keeps(int row) {
    return Boolean.TRUE.equals(truth.apply(row));
  }

  public Rule not() {
    return new Rule(Condition.not(condition), row -> truth.apply(row) == null ? null : !keeps(row));
  }

  public static Rule and(List<Rule> terms) {
    return new Rule(new Condition.And(conditions(terms)), row -> junction(terms, false, row));
  }

  public static Rule or(List<Rule> terms) {
    return new Rule(new Condition.Or(conditions(terms)), row -> junction(terms, true, row));
  }

  public static Filter filter(List<Rule> rules) {
    return Filter.of(rules.stream().map(Rule::step).toList());
  }

  /** Removes from {@code live} the rows that the rules do not keep, one by one, and counts them. */
  public static Waterfall run(List<Rule> rules, BitSet live, int rowCount) {
    int initial = live.cardinality();
    List<Waterfall.StepCount> counts = new ArrayList<>();
    for (Rule rule : rules) {
      int[] reached = live.stream().toArray();
      int nulls = 0;
      for (int row : reached) {
        Boolean truth = rule.truth.apply(row);
        nulls += truth == null ? 1 : 0;
        live.set(row, truth != null && truth);
      }
      counts.add(
          new Waterfall.StepCount(
              rule.step.expression(), reached.length, live.cardinality(), nulls, null));
    }
    return new Waterfall(initial, counts, rowCount, null);
  }

  private static List<Condition> conditions(List<Rule> terms) {
    return terms.stream().map(Rule::condition).toList();
  }

  private static Boolean junction(List<Rule> terms, boolean decisive, int row) {
    Boolean result = !decisive;
    for (Rule term : terms) {
      Boolean truth = term.truth.apply(row);
      if (truth == null) {
        result = null;
      } else if (truth == decisive) {
        return decisive;
      }
    }
    return result;
  }
}
