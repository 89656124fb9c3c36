package dev.sluice.internal.predicate;

import dev.sluice.Column;
import dev.sluice.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A condition that says {@code (when AND then) OR (NOT when AND otherwise)}, as a CASE does. */
record IfElse(Condition when, Condition then, Condition otherwise) {
  /** What an OR says, if its {@code when} cannot be NULL or fail; otherwise null. */
  static @Nullable IfElse of(Condition.Or or) {
    if (or.terms().size() == 2
        && or.terms().getFirst() instanceof Condition.And(List<Condition> chosen)
        && or.terms().getLast() instanceof Condition.And(List<Condition> rest)
        && !rest.isEmpty()
        && rest.getFirst() instanceof Condition.Not(Condition.And(List<Condition> when))
        && isGuarded(when)
        && chosen.size() >= when.size()
        && chosen.subList(0, when.size()).equals(when)) {
      return new IfElse(
          Condition.and(when),
          Condition.and(chosen.subList(when.size(), chosen.size())),
          Condition.and(rest.subList(1, rest.size())));
    }
    return null;
  }

  /** Whether the terms are that a column is not NULL, and a plain test of that column. */
  private static boolean isGuarded(List<Condition> terms) {
    return terms.size() == 2
        && terms.getFirst() instanceof Condition.Not(Condition.IsNull(Column column))
        && tests(terms.getLast(), column);
  }

  private static boolean tests(Condition term, Column column) {
    return switch (term) {
      case Condition.Compare compare -> compare.column().equals(column);
      case Condition.In in -> in.column().equals(column);
      case Condition.Match match -> match.column().equals(column);
      case Condition.Not not -> tests(not.term(), column);
      default -> false;
    };
  }
}
