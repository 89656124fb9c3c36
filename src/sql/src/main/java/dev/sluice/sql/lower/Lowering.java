package dev.sluice.sql.lower;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.ExpressionTest;
import dev.sluice.internal.expression.Program;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.sql.types.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a boolean expression into a condition, computing only what the kernel cannot test. */
public final class Lowering {
  /** Beyond this many terms, computed neighbours share one leaf, and so its scratch. */
  private static final int MOST_SEPARATE_TERMS = 16;

  /** Each WHEN nests the condition two deeper. */
  private static final int MOST_WHENS = 4;

  private final ColumnConditions tests = new ColumnConditions();
  private final Session session;

  public Lowering(Session session) {
    this.session = session;
  }

  public Condition plan(Expr test) {
    return condition(new Rewrites(session).applyTo(test));
  }

  private Condition condition(Expr test) {
    Condition lowered = lower(test);
    return lowered != null ? lowered : computed(test);
  }

  static Condition computed(Expr test) {
    return Condition.computed(new ExpressionTest(test));
  }

  static Condition not(Condition term) {
    return term instanceof Condition.Not not ? not.term() : Condition.not(term);
  }

  private @Nullable Condition lower(Expr test) {
    if (test instanceof Constant constant) {
      return constant.value().failed(0) ? null : truth(constant.value());
    }
    if (!(test instanceof Expr.Apply apply)) {
      return tests.compare(test, Op.EQ, Constant.of(true));
    }
    Condition ofField = FieldConditions.lower(apply, this::condition);
    if (ofField != null) {
      return ofField;
    }
    List<Expr> operands = apply.arguments();
    return switch (apply.name()) {
      case "AND" -> Condition.and(terms(apply));
      case "OR" -> Condition.or(withSets(terms(apply)));
      case "NOT" -> map(lower(operands.getFirst()), Lowering::not);
      case "IS NULL" -> {
        Column column = ColumnConditions.column(operands.getFirst());
        yield column == null ? null : Condition.isNull(column);
      }
      case "<=>" -> nullSafeEqual(operands.getFirst(), operands.getLast());
      case "CASE" -> operands.size() > 2 * MOST_WHENS + 1 ? null : cases(operands);
      default -> operands.getFirst().is("coalesce") ? withDefault(apply) : tests.lower(apply);
    };
  }

  private static @Nullable Condition map(
      @Nullable Condition lowered, Function<Condition, @Nullable Condition> change) {
    return lowered == null ? null : change.apply(lowered);
  }

  static Condition.Constant truth(Slots value) {
    return !value.has(0)
        ? Condition.Constant.NULL
        : value.isTrue(0) ? Condition.Constant.TRUE : Condition.Constant.FALSE;
  }

  private List<Condition> terms(Expr.Apply junction) {
    List<Condition> terms = new ArrayList<>();
    List<Expr> pending = new ArrayList<>();
    for (Expr term : junction.arguments()) {
      Condition lowered = lower(term);
      if (lowered == null) {
        if (junction.arguments().size() <= MOST_SEPARATE_TERMS
            && !pending.isEmpty()
            && !shareWork(pending.getLast(), term)) {
          flush(junction, pending, terms);
        }
        pending.add(term);
      } else {
        flush(junction, pending, terms);
        terms.addAll(
            junction.is("OR") && lowered instanceof Condition.Or or
                ? or.terms()
                : List.of(lowered));
      }
    }
    flush(junction, pending, terms);
    return terms;
  }

  /**
   * Whether two tests gain by one pass: they test one computed value, as those of a BETWEEN do, or
   * one column alone, or they are cheap and have a column in common.
   */
  private static boolean shareWork(Expr one, Expr other) {
    Set<Expr> parts = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Expr part = one; !part.arguments().isEmpty(); part = part.arguments().getFirst()) {
      parts.add(part);
    }
    for (Expr part = other; !part.arguments().isEmpty(); part = part.arguments().getFirst()) {
      if (parts.contains(part)) {
        return true;
      }
    }
    boolean cheap = one.cost() + other.cost() == 0;
    return cheap
        ? !Collections.disjoint(Expr.columnsOf(List.of(one)), Expr.columnsOf(List.of(other)))
        : one.soleColumn() >= 0 && one.soleColumn() == other.soleColumn();
  }

  private static void flush(Expr.Apply junction, List<Expr> pending, List<Condition> terms) {
    if (!pending.isEmpty()) {
      terms.add(computed(pending.size() == 1 ? pending.getFirst() : junction.with(pending)));
      pending.clear();
    }
  }

  /** Gathers ORed equalities into sets. None moves past a term that may be computed, and fail. */
  private static List<Condition> withSets(List<Condition> terms) {
    List<Condition> merged = new ArrayList<>();
    Map<Column, List<Literal>> sets = new LinkedHashMap<>();
    Runnable flush =
        () -> {
          sets.forEach((column, literals) -> merged.add(ColumnConditions.among(column, literals)));
          sets.clear();
        };
    for (Condition term : terms) {
      switch (term) {
        case Condition.Compare test when test.op() == Op.EQ ->
            sets.computeIfAbsent(test.column(), _ -> new ArrayList<>()).add(test.literal());
        case Condition.In test ->
            sets.computeIfAbsent(test.column(), _ -> new ArrayList<>()).addAll(test.literals());
        default -> {
          if (testedColumn(term) == null) {
            flush.run();
          }
          merged.add(term);
        }
      }
    }
    flush.run();
    return merged;
  }

  /** The column of a test that is NULL just where that column is, and cannot fail. */
  private static @Nullable Column testedColumn(Condition test) {
    return switch (test) {
      case Condition.Compare compare -> compare.column();
      case Condition.In in -> in.column();
      case Condition.Match match -> match.column();
      case Condition.Not not -> testedColumn(not.term());
      default -> null;
    };
  }

  /** The test, but FALSE where it is NULL. */
  private static @Nullable Condition isTrue(Condition test) {
    if ((test instanceof Condition.Not not ? not.term() : test) instanceof Condition.IsNull) {
      return test;
    }
    Column column = testedColumn(test);
    return column == null ? null : Condition.and(not(Condition.isNull(column)), test);
  }

  private @Nullable Condition nullSafeEqual(Expr left, Expr right) {
    if (!(right instanceof Constant constant) || !constant.isPresent()) {
      return null;
    }
    Condition equal =
        left.type().is(Type.Kind.BOOLEAN)
            ? map(lower(left), test -> constant.value().isTrue(0) ? test : not(test))
            : tests.compare(left, Op.EQ, constant);
    return map(equal, Lowering::isTrue);
  }

  private @Nullable Condition cases(List<Expr> parts) {
    if (parts.size() == 1) {
      return condition(parts.getFirst());
    }
    Condition when = map(lower(parts.getFirst()), Lowering::isTrue);
    Condition otherwise = when == null ? null : cases(parts.subList(2, parts.size()));
    return when == null || otherwise == null
        ? null
        : Condition.or(
            Condition.and(when, condition(parts.get(1))), Condition.and(not(when), otherwise));
  }

  /** A test of {@code coalesce(column, constant)} has one answer for all the NULLs. */
  private @Nullable Condition withDefault(Expr.Apply test) {
    List<Expr> options = test.arguments().getFirst().arguments();
    Column column = ColumnConditions.column(options.getFirst());
    Expr.Apply onDefault = test.withFirst(options.getLast());
    if (column == null || options.size() != 2 || onDefault.soleColumn() != Expr.NO_COLUMN) {
      return null;
    }
    Slots answer = Program.valueOf(onDefault);
    Condition isNull = Condition.isNull(column);
    return !answer.has(0)
        ? null
        : map(
            tests.lower(test.withFirst(options.getFirst())),
            present ->
                answer.isTrue(0)
                    ? Condition.or(isNull, present)
                    : Condition.and(not(isNull), present));
  }
}
