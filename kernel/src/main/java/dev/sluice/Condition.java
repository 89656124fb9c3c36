package dev.sluice;

import dev.sluice.internal.Spelling;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * A typed predicate, for planners that have no use for strings. Every kind of step becomes one.
 *
 * <p>Logic is three-valued: a test of a NULL cell is NULL, and a step keeps only the rows where its
 * condition is TRUE. Conditions nest to a depth of {@value #MAX_DEPTH}; {@link #and} and {@link
 * #or} flatten chains, which may have any length.
 */
public sealed interface Condition extends Serializable {
  /** How deep conditions may nest. */
  int MAX_DEPTH = 512;

  /** See {@link Compare}. */
  static Condition compare(Column column, Op op, Literal literal) {
    return new Compare(column, op, literal);
  }

  /** See {@link In}. */
  static Condition in(Column column, List<Literal> literals) {
    return new In(column, literals);
  }

  /** See {@link Match}. */
  static Condition match(Column column, Match.Kind kind, String text) {
    return new Match(column, kind, text);
  }

  /** See {@link InKeys}. */
  static Condition inKeys(List<Column> columns, KeySet keys) {
    return new InKeys(columns, keys);
  }

  /** See {@link IsNull}. */
  static Condition isNull(Column column) {
    return new IsNull(column);
  }

  /** See {@link And}. */
  static Condition and(Condition... terms) {
    return and(List.of(terms));
  }

  /** See {@link And}. */
  static Condition and(List<? extends Condition> terms) {
    return new And(
        terms.stream()
            .flatMap(
                term -> term instanceof And and ? and.terms().stream() : Stream.<Condition>of(term))
            .toList());
  }

  /** See {@link Or}. */
  static Condition or(Condition... terms) {
    return or(List.of(terms));
  }

  /** See {@link Or}. */
  static Condition or(List<? extends Condition> terms) {
    return new Or(
        terms.stream()
            .flatMap(
                term -> term instanceof Or or ? or.terms().stream() : Stream.<Condition>of(term))
            .toList());
  }

  /** See {@link Not}. */
  static Condition not(Condition term) {
    return new Not(term);
  }

  /** See {@link Computed}. */
  static Condition computed(Computation computation) {
    return new Computed(computation);
  }

  /**
   * A column against a constant, exactly. Among floats, -0.0 equals 0.0, and NaN equals NaN but is
   * neither above, below nor equal to a number.
   */
  record Compare(Column column, Op op, Literal literal) implements Condition {
    /** Checks that the operator is a comparison. */
    public Compare {
      if (!op.compares()) {
        throw new IllegalArgumentException(op + " is no comparison; use Match or IsNull");
      }
    }

    @Override
    public String toString() {
      return column + " " + op.symbol() + " " + literal;
    }
  }

  /** The cell equals one of the literals. */
  record In(Column column, List<Literal> literals) implements Condition {
    /** Copies the list. */
    public In {
      literals = List.copyOf(literals);
    }

    @Override
    public String toString() {
      return column + " in " + literals;
    }
  }

  /**
   * The cell's {@linkplain DisplayText display text} starts with, ends with or contains a text. A
   * binary cell's own bytes are searched, for the text's UTF-8 or for hex digits after {@code 0x}.
   */
  record Match(Column column, Kind kind, String text) implements Condition {
    /** Where the text must stand. */
    public enum Kind {
      /** At the start. */
      PREFIX,
      /** At the end. */
      SUFFIX,
      /** Anywhere. */
      CONTAINS
    }

    @Override
    public String toString() {
      String verb =
          switch (kind) {
            case PREFIX -> " starts with ";
            case SUFFIX -> " ends with ";
            case CONTAINS -> " contains ";
          };
      return column + verb + Literal.of(text);
    }
  }

  /** The cells of these columns are a key of the set. NULL if any of them is. */
  record InKeys(List<Column> columns, KeySet keys) implements Condition {
    /** Copies the list. */
    public InKeys {
      columns = List.copyOf(columns);
    }

    @Override
    public String toString() {
      return Spelling.tuple(columns) + " in " + keys;
    }
  }

  /**
   * The cell is NULL, or refers to a dictionary value, run or union member that is. Never NULL
   * itself.
   */
  record IsNull(Column column) implements Condition {
    @Override
    public String toString() {
      return column + " is null";
    }
  }

  /** All terms hold. A term sees only the rows that no earlier term found FALSE. */
  record And(List<Condition> terms) implements Condition {
    /** Copies the list. */
    public And {
      terms = List.copyOf(terms);
    }

    @Override
    public String toString() {
      return ConditionText.of(this);
    }
  }

  /** Some term holds. A term sees only the rows that no earlier term found TRUE. */
  record Or(List<Condition> terms) implements Condition {
    /** Copies the list. */
    public Or {
      terms = List.copyOf(terms);
    }

    @Override
    public String toString() {
      return ConditionText.of(this);
    }
  }

  /** Swaps TRUE and FALSE, and leaves NULL. */
  record Not(Condition term) implements Condition {
    @Override
    public String toString() {
      return ConditionText.of(this);
    }
  }

  /** The same result for every row. */
  enum Constant implements Condition {
    /** Keeps every row. */
    TRUE,
    /** Removes every row. */
    FALSE,
    /** Removes every row, and counts it as lost to NULL. */
    NULL
  }

  /** A leaf that its maker computes. */
  record Computed(Computation computation) implements Condition {
    @Override
    public String toString() {
      return "computed from " + Spelling.tuple(computation.columns());
    }
  }
}
