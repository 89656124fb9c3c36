package dev.sluice.internal.predicate;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.InvalidStepException;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.Fields;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Replaces the names in one step's condition with indices, and notes the columns that it reads. */
public final class ColumnResolver {
  private final ColumnNames names;
  private final Set<Integer> columns = new LinkedHashSet<>();

  public ColumnResolver(ColumnNames names) {
    this.names = names;
  }

  /** The columns met so far, in the order of their first mention. */
  public List<Integer> columns() {
    return List.copyOf(columns);
  }

  public Condition resolve(Condition condition) {
    return resolve(condition, 0);
  }

  private Condition resolve(Condition condition, int depth) {
    if (depth > Condition.MAX_DEPTH) {
      throw new InvalidStepException(
          "the condition is nested more than " + Condition.MAX_DEPTH + " deep");
    }
    return switch (condition) {
      case Condition.Compare c -> new Condition.Compare(resolve(c.column()), c.op(), c.literal());
      case Condition.In c -> new Condition.In(resolve(c.column()), c.literals());
      case Condition.Match c -> new Condition.Match(resolve(c.column()), c.kind(), c.text());
      case Condition.InKeys c ->
          new Condition.InKeys(c.columns().stream().map(this::resolve).toList(), c.keys());
      case Condition.IsNull c -> new Condition.IsNull(resolve(c.column()));
      case Condition.And c -> new Condition.And(resolve(c.terms(), depth + 1));
      case Condition.Or c -> new Condition.Or(resolve(c.terms(), depth + 1));
      case Condition.Not c -> new Condition.Not(resolve(c.term(), depth + 1));
      case Condition.Constant c -> c;
      case Condition.Computed c -> {
        c.computation().columns().forEach(this::resolve);
        yield c;
      }
    };
  }

  private List<Condition> resolve(List<Condition> terms, int depth) {
    List<Condition> resolved = new ArrayList<>(terms.size());
    for (Condition term : terms) {
      resolved.add(resolve(term, depth));
    }
    return resolved;
  }

  private Column resolve(Column column) {
    int index = names.indexOf(column);
    if (names.field(index).getDictionary() != null) {
      throw Fields.missingDictionary(names.field(index));
    }
    columns.add(index);
    return Column.at(index);
  }
}
