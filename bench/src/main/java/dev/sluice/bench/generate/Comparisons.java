package dev.sluice.bench.generate;

import static java.util.stream.Collectors.joining;

import dev.sluice.bench.engine.SqlDialect;
import dev.sluice.bench.generate.Sample.Quantiles;
import dev.sluice.bench.suite.Spellings;
import dev.sluice.bench.suite.Term;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ways to hold an expression against constants from its own quantiles. */
final class Comparisons {
  private static final int LONGEST_LIST = 8;

  /** Polars may test this many equalities faster than it tests a list. */
  private static final int FEW_VALUES = 4;

  private static final int MOST_DIGITS = 7;
  private static final int TEXT_BOUND_LENGTH = 3;
  private static final int TIMESTAMP_LENGTH = "2024-01-01 00:00:00".length();

  private final Term.Sql operand;
  private final Quantiles quantiles;
  private final List<String> values;
  private final String type;
  private final SplittableRandom random;

  Comparisons(Term.Sql operand, Quantiles quantiles, SplittableRandom random) {
    this.operand = operand;
    this.quantiles = quantiles;
    this.random = random;
    values = quantiles.values();
    type = quantiles.type().replaceFirst("\\(.*", "");
  }

  /**
   * Tests that may keep about {@code target} of the rows, with the likeliest to be written first.
   */
  List<Term.Sql> near(double target) {
    double share = Math.min(target / quantiles.present(), 0.995);
    List<Term.Sql> tests = new ArrayList<>(ranges(share));
    boolean repeats = values.stream().distinct().count() < values.size() / 2;
    if (repeats && !type.equals("DOUBLE") && !type.equals("FLOAT")) {
      boolean first = type.equals("VARCHAR") || random.nextInt(3) == 0;
      tests.addAll(first ? 0 : tests.size(), List.of(membership(share), membership(share)));
    }
    return tests;
  }

  private List<Term.Sql> ranges(double share) {
    double from = random.nextDouble() * (1 - share);
    String low = bound(from, share);
    String high = bound(from + share, share);
    String below = bound(share, share);
    String above = bound(1 - share, share);
    List<Term.Sql> tests =
        new ArrayList<>(
            List.of(
                test(literal -> " < " + literal.apply(below)),
                test(literal -> " <= " + literal.apply(below)),
                test(literal -> " > " + literal.apply(above)),
                test(literal -> " >= " + literal.apply(above)),
                test(literal -> " BETWEEN " + literal.apply(low) + " AND " + literal.apply(high))));
    Collections.shuffle(tests, random);
    return tests.subList(0, 3);
  }

  /** Lists the values to keep, or those to drop if they are fewer. */
  private Term.Sql membership(double share) {
    boolean negated = share > 0.5;
    double wanted = (negated ? 1 - share : share) * values.size();
    List<String> distinct = new ArrayList<>(values.stream().distinct().toList());
    Collections.shuffle(distinct, random);
    List<String> listed = new ArrayList<>();
    int longest = random.nextBoolean() ? FEW_VALUES : LONGEST_LIST;
    int covered = 0;
    for (String value : distinct) {
      int count = Collections.frequency(values, value);
      if (listed.size() < longest && covered + count / 2.0 <= wanted) {
        listed.add(value);
        covered += count;
      }
    }
    if (listed.size() <= 1) {
      return equality(listed.isEmpty() ? distinct.getFirst() : listed.getFirst(), negated);
    }
    Term.Sql list =
        test(
            literal ->
                listed.stream()
                    .map(literal)
                    .collect(joining(", ", negated ? " NOT IN (" : " IN (", ")")));
    if (listed.size() > FEW_VALUES) {
      return list;
    }
    List<String> chained =
        Spellings.combine(
            listed.stream().map(value -> equality(value, negated).polars()).toList(),
            parts -> parts.stream().collect(joining(negated ? " AND " : " OR ", "(", ")")));
    return new Term.Sql(
        list.text(),
        list.duckdb(),
        Stream.concat(chained.stream(), list.polars().stream()).toList(),
        List.of());
  }

  private Term.Sql equality(String value, boolean negated) {
    return test(literal -> (negated ? " <> " : " = ") + literal.apply(value));
  }

  /** Appends a comparison, which is told how its dialect writes a constant. */
  private Term.Sql test(Function<UnaryOperator<String>, String> comparison) {
    String plain = comparison.apply(this::literal);
    String typed = comparison.apply(this::polarsLiteral);
    return new Term.Sql(
        operand.text() + plain,
        operand.duckdb().stream().map(left -> "(" + left + ")" + plain).toList(),
        operand.polars().stream().map(left -> "(" + left + ")" + typed).toList(),
        List.of());
  }

  private String literal(String value) {
    return switch (type) {
      case "VARCHAR" -> SqlDialect.text(value);
      case "DATE", "TIMESTAMP" -> type + " " + SqlDialect.text(value);
      default -> value;
    };
  }

  /** Polars would cast a column to meet a constant of another type. */
  private String polarsLiteral(String value) {
    return switch (type) {
      case "DECIMAL" -> SqlDialect.text(value) + "::" + quantiles.type();
      case "FLOAT", "DOUBLE" -> value.contains(".") ? value : value + ".0";
      default -> literal(value);
    };
  }

  /** A constant near the quantile at {@code position}, as short as a person would write it. */
  private String bound(double position, double share) {
    String value = at(position);
    return switch (type) {
      case "VARCHAR" ->
          value.substring(0, Math.min(value.length(), shared(value) + TEXT_BOUND_LENGTH));
      case "DATE" -> value;
      case "TIMESTAMP" -> value.substring(0, TIMESTAMP_LENGTH);
      default -> {
        double slack = Math.min(share, 1 - share) / 10;
        var least = new BigDecimal(at(position - slack));
        var most = new BigDecimal(at(position + slack));
        List<BigDecimal> roundings = roundings(new BigDecimal(value));
        yield roundings.stream()
            .filter(rounded -> rounded.compareTo(least) >= 0 && rounded.compareTo(most) <= 0)
            .findFirst()
            .orElse(roundings.getLast())
            .stripTrailingZeros()
            .toPlainString();
      }
    };
  }

  /** The length of the start that a text shares with both the least and the greatest. */
  private int shared(String value) {
    int length = 0;
    while (length < value.length()
        && values.getFirst().regionMatches(0, values.getLast(), 0, length + 1)) {
      length++;
    }
    return length;
  }

  /** A number to ever more digits. */
  private List<BigDecimal> roundings(BigDecimal value) {
    if (!type.equals("FLOAT")) {
      // A double's own digits would make a tie that the last bit of a function decides.
      int most = type.equals("DOUBLE") ? MOST_DIGITS : value.precision();
      return IntStream.rangeClosed(1, most)
          .mapToObj(digits -> value.round(new MathContext(digits)))
          .toList();
    }
    // Spark widens a float to meet its constant and the peers narrow the constant, so it is exact.
    return IntStream.range(0, MOST_DIGITS)
        .mapToObj(bits -> BigDecimal.valueOf(1L << bits))
        .map(parts -> value.multiply(parts).setScale(0, RoundingMode.HALF_UP).divide(parts))
        .filter(rounded -> new BigDecimal(rounded.floatValue()).compareTo(rounded) == 0)
        .toList();
  }

  private String at(double position) {
    return values.get(Math.clamp(Math.round(position * values.size()), 0, values.size() - 1));
  }
}
