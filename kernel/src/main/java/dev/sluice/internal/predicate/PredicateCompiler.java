package dev.sluice.internal.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.Condition;
import dev.sluice.KeySet;
import dev.sluice.Op;
import dev.sluice.internal.ColumnNames;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.expression.ExpressionTest;
import dev.sluice.internal.set.KeyIndex;
import dev.sluice.internal.set.Keys;
import dev.sluice.internal.set.LeadingZeros;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;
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
      case Condition.And c -> and(c.terms());
      case Condition.Or c -> or(c);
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

  private Junction.Term term(Condition term) {
    return new Junction.Term(compile(term), canFail(term));
  }

  private boolean canFail(Condition condition) {
    return switch (condition) {
      case Condition.And c -> c.terms().stream().anyMatch(this::canFail);
      case Condition.Or c -> c.terms().stream().anyMatch(this::canFail);
      case Condition.Not c -> canFail(c.term());
      case Condition.Computed(FieldTest test) -> test.whole().canFail(fields(test));
      case Condition.Computed c ->
          c.computation() instanceof ExpressionTest test
              ? test.canFail(fields(test))
              : !(c.computation() instanceof CaselessAffix);
      case Condition.InKeys _ -> true;
      case Condition.Compare _,
          Condition.In _,
          Condition.Match _,
          Condition.IsNull _,
          Condition.Constant _ ->
          false;
    };
  }

  /** Neighbours that search one column become one test, and so do those that bound one. */
  private Predicate and(List<Condition> terms) {
    List<Junction.Term> compiled = new ArrayList<>(terms.size());
    for (int start = 0, end; start < terms.size(); start = end) {
      Column searched = searched(terms.get(start));
      Column bounded = bounded(terms.get(start));
      end = start + 1;
      while (end < terms.size()
          && (searched != null
              ? searched.equals(searched(terms.get(end)))
              : bounded != null && bounded.equals(bounded(terms.get(end))))) {
        end++;
      }
      List<Condition> group = terms.subList(start, end);
      if (searched != null) {
        compiled.add(new Junction.Term(searches(searched, group), false));
      } else if (bounded != null) {
        compiled.add(
            new Junction.Term(
                tests(bounded).within(group.stream().map(Condition.Compare.class::cast).toList()),
                false));
      } else {
        compiled.add(term(terms.get(start)));
      }
    }
    return Junction.and(compiled);
  }

  /** The column of integers, decimals or times that a term confines to a range; otherwise null. */
  private @Nullable Column bounded(Condition term) {
    return term instanceof Condition.Compare c
            && c.op() != Op.NE
            && Domain.of(names.field(names.indexOf(c.column()))) instanceof Counted
        ? c.column()
        : null;
  }

  private Predicate or(Condition.Or or) {
    Column column = searched(or);
    if (column != null) {
      return searches(column, List.of(or));
    }
    IfElse branches = IfElse.of(or);
    if (branches != null) {
      return Logic.ifElse(
          compile(branches.when()), compile(branches.then()), compile(branches.otherwise()));
    }
    Predicate prefixes = prefixes(or.terms());
    if (prefixes != null) {
      return prefixes;
    }
    List<Junction.Term> compiled = new ArrayList<>();
    for (Condition term : or.terms()) {
      compiled.add(term(term));
    }
    return Junction.or(compiled);
  }

  /** The text column in which a term seeks a needle, or any of several; otherwise null. */
  private @Nullable Column searched(Condition term) {
    Column column = null;
    for (Condition option : options(term)) {
      if (!(option instanceof Condition.Match match)
          || match.kind() != Condition.Match.Kind.CONTAINS
          || match.text().isEmpty()
          || (column != null && !column.equals(match.column()))) {
        return null;
      }
      column = match.column();
    }
    return column != null && isText(column) ? column : null;
  }

  private Predicate searches(Column column, List<Condition> terms) {
    List<List<Needle>> choices = new ArrayList<>();
    for (Condition term : terms) {
      choices.add(
          options(term).stream()
              .map(option -> new Needle(((Condition.Match) option).text().getBytes(UTF_8)))
              .toList());
    }
    return Leaves.on(names.indexOf(column), Contains.test(choices));
  }

  private static List<Condition> options(Condition term) {
    return term instanceof Condition.Or or ? or.terms() : List.of(term);
  }

  private boolean isText(Column column) {
    return Domain.of(names.field(names.indexOf(column))) instanceof Domain.Text;
  }

  /** One test for ORed terms that are all short prefixes of a text column, and otherwise null. */
  private @Nullable Predicate prefixes(List<Condition> terms) {
    ShortPrefixes test = ShortPrefixes.of(terms);
    if (test == null) {
      return null;
    }
    Column column = ((Condition.Match) terms.getFirst()).column();
    return isText(column) ? Leaves.on(names.indexOf(column), test) : null;
  }

  private ColumnTests tests(Column column) {
    int index = names.indexOf(column);
    return new ColumnTests(index, names.field(index));
  }

  private List<Field> fields(Computation computation) {
    return indices(computation.columns()).stream().map(names::field).toList();
  }

  private List<Integer> indices(List<Column> columns) {
    return columns.stream().map(names::indexOf).toList();
  }

  private Predicate computed(Computation computation) {
    List<Integer> columns = indices(computation.columns());
    if (computation instanceof FieldTest test) {
      PredicateCompiler inner = new PredicateCompiler(new ColumnNames(FieldTest.SCHEMA), keysOf);
      return test.on(columns.getFirst(), inner.compile(test.ofField()));
    }
    return batch ->
        computation.open(columns.stream().map(batch::vector).toList(), batch.dictionaries());
  }

  private Predicate inKeys(List<Integer> columns, Keys keys) {
    List<Field> fields = columns.stream().map(names::field).toList();
    Predicate lookup = lookup(columns, keys.indexFor(fields));
    LeadingZeros zeros = keys.zerosFor(fields);
    return zeros == null ? lookup : new NearMisses(lookup, columns, zeros);
  }

  private Predicate lookup(List<Integer> columns, KeyIndex index) {
    if (columns.size() == 1) {
      return Leaves.on(
          columns.getFirst(), KeyTests.of(index, Domain.of(names.field(columns.getFirst()))));
    }
    return batch -> {
      List<Values> values = columns.stream().map(batch::values).toList();
      ValueTest.Sieve sieve = KeyTests.sieve(index, values);
      return Leaves.guarded(
          values,
          (morsel, live, nulls) -> {
            values.forEach(column -> Leaves.separateNulls(column, morsel, live, nulls));
            sieve.keep(morsel, live);
          });
    };
  }
}
