package dev.sluice.bench.generate;

import static dev.sluice.bench.generate.Generator.pick;

import dev.sluice.bench.suite.Spellings;
import dev.sluice.bench.suite.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/** Builds a condition of one to three terms that keeps a chosen share of a table. */
final class Composer {
  /** The topic of the plain terms that stand beside any other. */
  private static final String PLAIN = "comparisons";

  private static final List<Double> TARGETS =
      List.of(0.001, 0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99);
  private static final double LEAST_KEPT = 0.0008;
  private static final double MOST_KEPT = 0.993;

  /** How far a term may miss its target, in log odds, before a rarer form is tried. */
  private static final double NEAR = 0.7;

  private static final int FILLINGS = 4;
  private static final int MOST_TRIES = 200;

  /** Stands for a term that came to nothing, and gets its condition drawn again. */
  private static final Term.Sql NO_TERM = new Term.Sql("false");

  private final Templates templates;
  private final List<Sample> samples;

  record Condition(Term.Sql sql, Sample sample) {}

  /** How terms are joined, and how often in twenty conditions. */
  private enum Shape {
    ONE("%s", 1, 8),
    BOTH("%s AND %s", 2, 5),
    EITHER("%s OR %s", 2, 3),
    ALL_THREE("%s AND %s AND %s", 3, 2),
    ONE_AND_EITHER("%s AND (%s OR %s)", 3, 2);

    static final List<Shape> BY_FREQUENCY =
        Stream.of(values())
            .flatMap(shape -> Collections.nCopies(shape.frequency, shape).stream())
            .toList();

    final String format;
    final int terms;
    final int frequency;

    Shape(String format, int terms, int frequency) {
      this.format = format;
      this.terms = terms;
      this.frequency = frequency;
    }

    /** What one term must keep for the whole to keep {@code target}, if terms are independent. */
    double share(int term, double target) {
      return switch (this) {
        case ONE, BOTH, ALL_THREE -> StrictMath.pow(target, 1.0 / terms);
        case EITHER -> 1 - Math.sqrt(1 - target);
        case ONE_AND_EITHER ->
            term == 0 ? Math.sqrt(target) : EITHER.share(term, Math.sqrt(target));
      };
    }
  }

  Composer(Templates templates, List<Sample> samples) {
    this.templates = templates;
    this.samples = samples;
  }

  /** A condition with a term from {@code template}. Its other terms are plain, or of its topic. */
  Condition around(Term.Sql template, String topic, SplittableRandom random) {
    List<Sample> suitable = samples.stream().filter(sample -> fits(template, sample)).toList();
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      Sample sample = pick(suitable, random);
      double target = pick(TARGETS, random);
      Shape shape = pick(Shape.BY_FREQUENCY, random);
      int place = random.nextInt(shape.terms);
      List<Term.Sql> terms = new ArrayList<>();
      for (int i = 0; i < shape.terms; i++) {
        Term.Sql source = i == place ? template : companion(topic, sample, random);
        terms.add(term(source, shape.share(i, target), sample, random));
      }
      Term.Sql whole = join(shape.format, terms);
      double kept = sample.shares(List.of(whole)).getFirst();
      if (!terms.contains(NO_TERM) && kept >= LEAST_KEPT && kept <= MOST_KEPT) {
        return new Condition(whole, sample);
      }
    }
    throw new IllegalStateException("No condition comes of " + template.text());
  }

  /** A template that keeps no peer out of the case. */
  private Term.Sql companion(String topic, Sample sample, SplittableRandom random) {
    return pick(
        templates.of(random.nextInt(3) == 0 ? topic : PLAIN).stream()
            .filter(template -> !template.polars().isEmpty() && fits(template, sample))
            .toList(),
        random);
  }

  /** Whether a table has every column that a template names. */
  private boolean fits(Term.Sql template, Sample sample) {
    List<String> words = List.of(template.text().split("\\W+"));
    return samples.stream()
        .flatMap(other -> other.fields().stream())
        .filter(field -> words.contains(field.getName()))
        .allMatch(
            field ->
                sample.fields().stream().anyMatch(own -> own.getName().equals(field.getName())));
  }

  private Term.Sql term(Term.Sql template, double target, Sample sample, SplittableRandom random) {
    Term.Sql filled = templates.fill(template, sample, random);
    Sample.Quantiles quantiles = sample.quantiles(filled.duckdb().getFirst());
    if (quantiles.values().isEmpty()) {
      return NO_TERM;
    }
    List<Term.Sql> candidates = new ArrayList<>();
    boolean isTest = quantiles.type().equals("BOOLEAN");
    if (isTest) {
      for (int i = 0; i < FILLINGS; i++) {
        Term.Sql test = templates.fill(template, sample, random);
        boolean compound = test.text().matches(".* (AND|OR) .*");
        candidates.add(compound ? join("(%s)", List.of(test)) : test);
        if (target > 0.5) {
          candidates.add(join("NOT (%s)", List.of(test)));
        }
      }
    } else {
      candidates.addAll(new Comparisons(filled, quantiles, random).near(target));
    }
    // A bound that every value meets is no comparison.
    double most = isTest ? 1 : quantiles.present();
    List<Double> misses =
        sample.shares(candidates).stream()
            .map(share -> logOdds(share < most ? share : 1) - logOdds(target))
            .map(miss -> Math.max(NEAR, Math.abs(miss)))
            .toList();
    double least = Collections.min(misses);
    return Double.isInfinite(least) ? NO_TERM : candidates.get(misses.indexOf(least));
  }

  private static double logOdds(double share) {
    return StrictMath.log(share / (1 - share));
  }

  /** The peers' terms get brackets, as their dialects bind operators differently. */
  private static Term.Sql join(String format, List<Term.Sql> terms) {
    Function<List<String>, String> bracketed =
        parts -> format.replace("%s", "(%s)").formatted(parts.toArray());
    return new Term.Sql(
        format.formatted(terms.stream().map(Term.Sql::text).toArray()),
        Spellings.combine(terms.stream().map(Term.Sql::duckdb).toList(), bracketed),
        Spellings.combine(terms.stream().map(Term.Sql::polars).toList(), bracketed),
        List.of());
  }
}
