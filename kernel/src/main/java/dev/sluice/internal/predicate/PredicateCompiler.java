package dev.sluice.internal.predicate;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.Condition;
import dev.sluice.KeySet;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.KeyColumn;
import dev.sluice.internal.set.KeyIndex;
import dev.sluice.internal.set.Keys;
import dev.sluice.internal.type.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses the kernels for a condition. */
public final class PredicateCompiler {
  private final ColumnNames names;
  private final Function<KeySet, Keys> keysOf;

  /**
   * Compiles for the columns of a decoded schema.
   *
   * @param keysOf opens a key set, whose insides are not public
   */
  public PredicateCompiler(ColumnNames names, Function<KeySet, Keys> keysOf) {
    this.names = names;
    this.keysOf = keysOf;
  }

  public Predicate compile(Condition condition) {
    return switch (condition) {
      case Condition.Compare c -> tests(c.column()).compare(c.op(), c.literal());
      case Condition.In c -> tests(c.column()).in(c.literals());
      case Condition.Match c ->
          Objects.requireNonNullElseGet(
              prefixes(List.of(c)), () -> tests(c.column()).match(c.kind(), c.text()));
      case Condition.IsNull c -> Logic.isNull(Leaves.on(names.indexOf(c.column()), ValueTest.ANY));
      case Condition.InKeys c -> inKeys(indices(c.columns()), keysOf.apply(c.keys()));
      case Condition.And c -> Logic.and(compile(c.terms()));
      case Condition.Or c ->
          Objects.requireNonNullElseGet(prefixes(c.terms()), () -> Logic.or(compile(c.terms())));
      case Condition.Not c -> Logic.not(compile(c.term()));
      case Condition.Computed c -> computed(c.computation());
      case Condition.Constant c ->
          switch (c) {
            case TRUE -> Logic.TRUE;
            case FALSE -> Logic.FALSE;
            case NULL -> Logic.NULL;
          };
    };
  }

  private List<Predicate> compile(List<Condition> terms) {
    List<Predicate> compiled = new ArrayList<>(terms.size());
    for (Condition term : terms) {
      compiled.add(compile(term));
    }
    return compiled;
  }

  /** One test for ORed terms that are all short prefixes of a text column, and otherwise null. */
  private @Nullable Predicate prefixes(List<Condition> terms) {
    ShortPrefixes test = ShortPrefixes.of(terms);
    if (test == null) {
      return null;
    }
    int column = names.indexOf(((Condition.Match) terms.getFirst()).column());
    return Domain.of(names.field(column)) instanceof Domain.Text ? Leaves.on(column, test) : null;
  }

  private ColumnTests tests(Column column) {
    int index = names.indexOf(column);
    return new ColumnTests(index, names.field(index));
  }

  private List<Integer> indices(List<Column> columns) {
    return columns.stream().map(names::indexOf).toList();
  }

  private Predicate computed(Computation computation) {
    List<Integer> columns = indices(computation.columns());
    return batch ->
        computation.open(columns.stream().map(batch::vector).toList(), batch.dictionaries());
  }

  private Predicate inKeys(List<Integer> columns, Keys keys) {
    KeyIndex index = keys.indexFor(columns.stream().map(names::field).toList());
    if (columns.size() == 1) {
      return Leaves.on(
          columns.getFirst(), KeyTests.of(index, Domain.of(names.field(columns.getFirst()))));
    }
    return batch -> {
      List<Values> values = columns.stream().map(batch::values).toList();
      ValueTest.Sieve sieve =
          new BlockSieve(index.probe(values.stream().map(KeyColumn::of).toList()));
      return Leaves.guarded(
          values,
          (morsel, live, nulls) -> {
            values.forEach(column -> Leaves.separateNulls(column, morsel, live, nulls));
            sieve.keep(morsel, live);
          });
    };
  }
}
