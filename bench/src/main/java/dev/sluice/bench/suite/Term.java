package dev.sluice.bench.suite;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One step of a case, in a form that every engine can translate. */
public sealed interface Term extends Serializable {

  /** The step as a report shows it. */
  String text();

  /** This step as an engine without Sluice's special kinds of step would state it. */
  default Term plain() {
    return this;
  }

  /**
   * A where step. It is parsed here, not by Sluice, so that agreeing row counts mean something.
   *
   * @param operator one of {@code = != < <= > >= contains in}, or {@code not in}
   */
  record Where(String text, String column, String operator, List<String> values) implements Term {
    private static final Pattern SYNTAX =
        Pattern.compile(
            "(.+?)(!=|<=|>=|=|<|>|\\scontains\\s|\\snot in\\s|\\sin\\s)(.+)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern QUOTED = Pattern.compile("(['\"`])(.*)\\1");

    /** Reads {@code column operator value}, where the value of {@code in} is {@code [a, b]}. */
    public static Where parse(String text) {
      Matcher parts = SYNTAX.matcher(text);
      if (!parts.matches()) {
        throw new IllegalArgumentException("Expected 'column operator value', not: " + text);
      }
      String operator = parts.group(2).strip().toLowerCase(Locale.ROOT);
      String operand = parts.group(3).strip();
      Stream<String> values =
          operator.equals("in") || operator.equals("not in")
              ? Stream.of(operand.replaceAll("^\\[|]$", "").split(",", -1))
              : Stream.of(operand);
      return new Where(
          text, unquote(parts.group(1)), operator, values.map(Where::unquote).toList());
    }

    /** The operand of any operator that takes just one. */
    public String value() {
      return values.getFirst();
    }

    private static String unquote(String word) {
      Matcher quoted = QUOTED.matcher(word.strip());
      return quoted.matches() ? quoted.group(2) : word.strip();
    }
  }

  /** A comparison that Sluice is given as a column step. */
  record ColumnStep(Where plain) implements Term {
    @Override
    public String text() {
      return "column step " + plain.text();
    }
  }

  /** A boolean column that Sluice is given as its starting selection. */
  record Start(String column) implements Term {
    @Override
    public String text() {
      return "starting from " + column;
    }

    @Override
    public Term plain() {
      return Where.parse(column + " = true");
    }
  }

  /** Membership of {@code columns} in the same-named columns of another table. */
  record Keys(List<String> columns, String table, boolean exclude) implements Term {
    @Override
    public String text() {
      return String.join(", ", columns) + (exclude ? " not in " : " in ") + table;
    }
  }

  /**
   * A Spark SQL expression, with its spellings for the peers. A peer tries each of its own, and has
   * none if it lacks a function.
   *
   * @param arrow Python on the columns and the functions of {@code pyarrow.compute}
   */
  record Sql(String text, List<String> duckdb, List<String> polars, List<String> arrow)
      implements Term {
    /** An expression that the three dialects of SQL spell alike. */
    public Sql(String text) {
      this(text, text, text);
    }

    /** An expression with one spelling in each dialect of SQL. */
    public Sql(String text, String duckdb, String polars) {
      this(text, List.of(duckdb), List.of(polars), List.of());
    }

    /** The same, with a spelling for Arrow C++. */
    public Sql withArrow(String spelling) {
      return new Sql(text, duckdb, polars, List.of(spelling));
    }
  }

  /** One SQL step for Sluice, whose {@code parts} the other engines join with AND. */
  record Conjunction(String text, List<Term> parts) implements Term {}
}
