package dev.sluice.sql.lower;

import static dev.sluice.Condition.Match.Kind.CONTAINS;
import static dev.sluice.Condition.Match.Kind.PREFIX;
import static dev.sluice.Condition.Match.Kind.SUFFIX;

import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.ExpressionTest;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.function.Like;
import dev.sluice.internal.function.Membership;
import dev.sluice.internal.predicate.CaselessAffix;
import dev.sluice.sql.pattern.RegexLiterals;
import java.time.Duration;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the kernel's own test for a column against constants. Null means that there is none. */
final class ColumnConditions {

  private static final int MOST_PREFIXES = 64;
  private static final int MOST_PREFILTERS = 2;

  /** A shorter literal is found in too many rows to be worth a search of its own. */
  private static final int SHORTEST_PREFILTER = 2;

  @Nullable Condition lower(Expr.Apply test) {
    List<Expr> operands = test.arguments();
    if (test.operation().nodes() instanceof Membership membership) {
      return in(operands.getFirst(), membership.items());
    }
    if (operands.getFirst().is("upper") || operands.getFirst().is("lower")) {
      return caseless(test, operands.getFirst());
    }
    boolean mirrored = operands.getFirst() instanceof Constant;
    if (operands.size() < 2
        || !(operands.get(mirrored ? 0 : 1) instanceof Constant constant)
        || !constant.isPresent()) {
      return null;
    }
    Expr subject = operands.get(mirrored ? 1 : 0);
    return switch (test.name()) {
      case "=" -> in(subject, List.of(constant));
      case "<" -> compare(subject, mirrored ? Op.GT : Op.LT, constant);
      case "<=" -> compare(subject, mirrored ? Op.GE : Op.LE, constant);
      case ">" -> compare(subject, mirrored ? Op.LT : Op.GT, constant);
      case ">=" -> compare(subject, mirrored ? Op.LE : Op.GE, constant);
      default -> {
        Column column = column(subject);
        boolean ofText = subject.type().is(Kind.STRING) && constant.type().is(Kind.STRING);
        yield column == null || mirrored || !ofText
            ? null
            : match(test, column, constant.value().string(0));
      }
    };
  }

  /**
   * The test of a column's upper or lower case, if that of the column itself is for a text at its
   * ends.
   */
  private @Nullable Condition caseless(Expr.Apply test, Expr change) {
    Expr column = change.arguments().getFirst();
    Condition plain = column instanceof Expr.Input ? lower(test.withFirst(column)) : null;
    Condition.Match match =
        plain instanceof Condition.Match found && found.kind() != CONTAINS ? found : null;
    String text =
        plain instanceof Condition.Compare equal && equal.op() == Op.EQ
            ? equal.literal().value().toString()
            : match == null ? null : match.text();
    if (text == null
        || !text.equals(
            change.is("upper") ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT))) {
      return null;
    }
    return CaselessAffix.of(
        text,
        match == null || match.kind() == PREFIX,
        match == null || match.kind() == SUFFIX,
        new ExpressionTest(test));
  }

  /** The column that an expression is, under any casts that change no value. */
  static @Nullable Column column(Expr expression) {
    if (expression.is("CAST")) {
      Expr operand = expression.arguments().getFirst();
      return keepsValues(operand.type(), expression.type()) ? column(operand) : null;
    }
    return expression instanceof Expr.Input input && input.path().isEmpty()
        ? Column.at(input.column())
        : null;
  }

  private static boolean keepsValues(Type from, Type to) {
    return switch (to.kind()) {
      case SMALLINT, INT, BIGINT -> from.isIntegral() && from.bits() <= to.bits();
      case DOUBLE -> from.is(Kind.FLOAT) || (from.isIntegral() && from.bits() < Long.SIZE);
      case DECIMAL ->
          from.asDecimal().is(Kind.DECIMAL)
              && from.asDecimal().wholeDigits() <= to.wholeDigits()
              && from.scale() <= to.scale();
      default -> false;
    };
  }

  @Nullable Condition compare(Expr subject, Op op, Constant constant) {
    Column column = column(subject);
    if (column == null) {
      return null;
    }
    Literal literal = literal(constant);
    if (literal == null) {
      return null;
    }
    // In Spark NaN is the greatest, so it is what "not at most" finds.
    return subject.type().isFloating() && (op == Op.GT || op == Op.GE)
        ? Condition.not(Condition.compare(column, op == Op.GT ? Op.LE : Op.LT, literal))
        : Condition.compare(column, op, literal);
  }

  private @Nullable Condition in(Expr subject, List<Constant> items) {
    List<Constant> present = items.stream().filter(Constant::isPresent).toList();
    Column column = column(subject);
    List<Condition> terms = new ArrayList<>();
    List<Literal> literals = new ArrayList<>();
    for (Constant item : present) {
      Literal literal = column == null ? null : literal(item);
      Condition term =
          column != null || present.size() > MOST_PREFIXES ? null : equal(subject, item);
      if (literal != null) {
        literals.add(literal);
      } else if (term != null) {
        terms.add(term);
      } else {
        return null;
      }
    }
    if (column != null && !literals.isEmpty()) {
      terms.add(among(column, literals));
    }
    if (terms.isEmpty()) {
      return null;
    } else if (present.size() < items.size()) {
      terms.add(Condition.Constant.NULL);
    }
    return terms.size() == 1 ? terms.getFirst() : Condition.or(terms);
  }

  static Condition among(Column column, List<Literal> literals) {
    return literals.size() == 1
        ? Condition.compare(column, Op.EQ, literals.getFirst())
        : Condition.in(column, literals);
  }

  /** Text of n characters equals {@code substring(column, 1, n)} just where it is a prefix. */
  private @Nullable Condition equal(Expr subject, Constant value) {
    if (!subject.is("substring")) {
      return null;
    }
    List<Expr> parts = subject.arguments();
    Column column = column(parts.getFirst());
    return column != null
            && subject.type().is(Kind.STRING)
            && isNumber(parts.get(1), 1)
            && isNumber(parts.get(2), Utf8.length(value.value(), 0))
            && literal(value) != null
        ? Condition.match(column, PREFIX, value.value().string(0))
        : null;
  }

  private static boolean isNumber(Expr expression, long number) {
    return expression instanceof Constant c && c.isPresent() && c.value().longs[0] == number;
  }

  private static @Nullable Literal literal(Constant constant) {
    Slots value = constant.value();
    return switch (value.type.kind()) {
      case BOOLEAN -> Literal.of(value.isTrue(0));
      case TINYINT, SMALLINT, INT, BIGINT -> Literal.of(value.longs[0]);
      case DECIMAL -> Literal.of(value.decimal(0));
      case FLOAT, DOUBLE -> Double.isFinite(value.doubles[0]) ? Literal.of(value.doubles[0]) : null;
      // Bytes that are not UTF-8 have no Java string.
      case STRING ->
          Utf8.equal(value, 0, Constant.of(value.string(0)).value(), 0)
              ? Literal.of(value.string(0))
              : null;
      case BINARY -> Literal.of(Arrays.copyOfRange(value.bytes, value.starts[0], value.ends[0]));
      case DATE -> Literal.of(Times.date(value.longs[0]));
      case TIME -> Literal.of(LocalTime.MIDNIGHT.plus(value.longs[0], ChronoUnit.MICROS));
      case TIMESTAMP, TIMESTAMP_NTZ -> Literal.of(Times.instant(value.longs[0]));
      case DAY_TIME -> Literal.of(Duration.of(value.longs[0], ChronoUnit.MICROS));
      default -> null;
    };
  }

  private static @Nullable Condition match(Expr.Apply test, Column column, String text) {
    return switch (test.name()) {
      case "startswith" -> Condition.match(column, PREFIX, text);
      case "endswith" -> Condition.match(column, SUFFIX, text);
      case "contains" -> Condition.match(column, CONTAINS, text);
      case "LIKE" -> {
        char escape = ((Constant) test.arguments().getLast()).value().string(0).charAt(0);
        yield like(test, column, new Like(text, escape));
      }
      case "RLIKE" -> {
        RegexLiterals literals = RegexLiterals.of(text);
        yield literals.suffice()
            ? containsAny(column, literals.choices().getFirst())
            : prefiltered(test, column, new ArrayList<>(), literals.choices());
      }
      default -> null;
    };
  }

  private static @Nullable Condition like(Expr test, Column column, Like pattern) {
    List<String> literals = pattern.literals();
    String first = literals.getFirst();
    String last = literals.getLast();
    if (literals.size() == 1) {
      return Condition.compare(column, Op.EQ, Literal.of(first));
    }
    List<String> inner = literals.subList(1, literals.size() - 1);
    if (!pattern.hasUnderscore()) {
      if (inner.isEmpty() && (first.isEmpty() || last.isEmpty())) {
        return Condition.match(column, last.isEmpty() ? PREFIX : SUFFIX, first + last);
      } else if (inner.size() == 1 && first.isEmpty() && last.isEmpty()) {
        return Condition.match(column, CONTAINS, inner.getFirst());
      }
    }
    List<Condition> ends = new ArrayList<>();
    if (!first.isEmpty()) {
      ends.add(Condition.match(column, PREFIX, first));
    }
    if (!last.isEmpty()) {
      ends.add(Condition.match(column, SUFFIX, last));
    }
    return prefiltered(test, column, ends, inner.stream().map(List::of).toList());
  }

  /** Runs a pattern only on the rows that pass some cheap tests, and hold its longest literals. */
  private static @Nullable Condition prefiltered(
      Expr test, Column column, List<Condition> terms, List<List<String>> choices) {
    choices.stream()
        .filter(choice -> shortest(choice) >= SHORTEST_PREFILTER)
        // Longer texts are rarer, but each text of a choice is a search of its own.
        .sorted(Comparator.comparingInt(choice -> 2 * choice.size() - shortest(choice)))
        .limit(MOST_PREFILTERS - terms.size())
        .forEachOrdered(choice -> terms.add(containsAny(column, choice)));
    if (terms.isEmpty()) {
      return null;
    }
    terms.add(Lowering.computed(test));
    return Condition.and(terms);
  }

  private static Condition containsAny(Column column, List<String> texts) {
    List<Condition> searches =
        texts.stream().map(text -> Condition.match(column, CONTAINS, text)).toList();
    return searches.size() == 1 ? searches.getFirst() : Condition.or(searches);
  }

  private static int shortest(List<String> texts) {
    return texts.stream().mapToInt(String::length).min().orElse(0);
  }
}
