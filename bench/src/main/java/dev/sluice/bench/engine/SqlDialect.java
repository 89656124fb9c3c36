package dev.sluice.bench.engine;

import static java.util.stream.Collectors.joining;

import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Spellings;
import dev.sluice.bench.suite.Term;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Spells a case as a query on the table {@code t}, with its keys in the table {@code k}. */
public enum SqlDialect {
  DUCKDB,
  POLARS;

  /** Polars tests this many equalities faster than it tests a list. DuckDB decides for itself. */
  private static final int FEW_VALUES = 4;

  /** The ways to ask for a case's rows. The engine tries each, and its fastest counts. */
  List<String> queries(Case c, Schema schema) {
    String columns =
        c.columns().isEmpty()
            ? "*"
            : c.columns().stream().map(SqlDialect::quote).collect(joining(", "));
    String select = "SELECT " + (c.work() == Case.Work.COUNT ? "count(*)" : columns) + " FROM t";
    if (c.keys().isEmpty()) {
      return predicates(c.plainTerms(), schema).stream().map(p -> select + " WHERE " + p).toList();
    }
    Term.Keys keys = c.keys().get();
    String on =
        keys.columns().stream()
            .map(column -> "t." + quote(column) + " = k." + quote(column))
            .collect(joining(" AND "));
    String join = select + (keys.exclude() ? " ANTI" : " SEMI") + " JOIN k ON " + on;
    if (this == DUCKDB || keys.columns().size() > 1) {
      return List.of(join);
    }
    // Polars plans a subquery as is_in, which often beats its join.
    String key = quote(keys.columns().getFirst());
    String in = keys.exclude() ? " NOT IN " : " IN ";
    return List.of(join, select + " WHERE " + key + in + "(SELECT " + key + " FROM k)");
  }

  /** All the terms as one fused predicate. */
  public String predicate(List<Term> terms, Schema schema) {
    return predicates(terms, schema).getFirst();
  }

  private List<String> predicates(List<Term> terms, Schema schema) {
    return Spellings.combine(
        terms.stream().map(term -> spell(term, schema)).toList(),
        parts -> parts.stream().collect(joining(") AND (", "(", ")")));
  }

  private List<String> spell(Term term, Schema schema) {
    return switch (term.plain()) {
      case Term.Sql sql -> this == DUCKDB ? sql.duckdb() : sql.polars();
      case Term.Where where -> List.of(spell(where, schema.findField(where.column())));
      default -> throw new IllegalArgumentException("A key step must stand alone: " + term.text());
    };
  }

  private String spell(Term.Where where, Field field) {
    String column = quote(where.column());
    if (this == POLARS && where.operator().equals("in") && where.values().size() <= FEW_VALUES) {
      return where.values().stream()
          .map(value -> column + " = " + literal(value, field))
          .collect(joining(" OR "));
    }
    return switch (where.operator()) {
      case "contains" -> contains(field, where.value());
      case "in", "not in" ->
          where.values().stream()
              .map(value -> literal(value, field))
              .collect(joining(", ", column + " " + where.operator() + " (", ")"));
      default -> column + " " + where.operator() + " " + literal(where.value(), field);
    };
  }

  private String contains(Field field, String needle) {
    String text = quote(field.getName()) + (field.getDictionary() == null ? "" : "::varchar");
    // Polars turns LIKE into an anchored regex; a bare one takes its fast literal search.
    return this == DUCKDB
        ? "contains(" + text + ", " + text(needle) + ")"
        : text + " ~ " + text(needle.replaceAll("[\\\\.+*?()|\\[\\]{}^$]", "\\\\$0"));
  }

  /** A literal of the column's own type, so that no engine casts the column to meet it. */
  private static String literal(String value, Field field) {
    if (field.getDictionary() != null) {
      return text(value);
    }
    return switch (field.getType()) {
      case ArrowType.Int _, ArrowType.Bool _ -> value;
      case ArrowType.FloatingPoint _ -> value.matches("-?\\d+") ? value + ".0" : value;
      case ArrowType.Decimal type ->
          "%s::decimal(%d, %d)".formatted(text(value), type.getPrecision(), type.getScale());
      case ArrowType.Date _ -> "DATE " + text(value);
      case ArrowType.Timestamp _ -> "TIMESTAMP " + text(value);
      default -> text(value);
    };
  }

  /** A string literal. */
  public static String text(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }
}
