package dev.sluice.bench.report;

import static java.util.Comparator.comparingDouble;

import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Measurement;
import dev.sluice.bench.suite.Case;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How Sluice stands in one case. A figure that was not measured is NaN. */
record Standing(Case subject, int threads, List<Measurement> measurements) {
  /** A case this close to its memory floor meets any goal but that of being no slower. */
  static final double NEAR_FLOOR = 1.25;

  /** A case against its goal. */
  enum Verdict {
    MET("met"),
    AT_FLOOR("met, at the floor"),
    MISSED("**missed**"),
    SLOWER("**slower**"),
    UNKNOWN("");

    final String text;

    Verdict(String text) {
      this.text = text;
    }

    /** Judges a figure that may not pass {@code limit}. */
    static Verdict atMost(double value, double limit) {
      return Double.isNaN(value) ? UNKNOWN : value <= limit ? MET : MISSED;
    }

    static Verdict atLeast(double value, double goal) {
      return atMost(-value, -goal);
    }
  }

  static Standing of(Case c, int threads, Results results) {
    return new Standing(
        c,
        threads,
        Stream.of(Engine.values())
            .flatMap(engine -> results.find(c.name(), engine, threads).stream())
            .toList());
  }

  Optional<Measurement> of(Engine engine) {
    return measurements.stream().filter(m -> m.engine() == engine).findFirst();
  }

  double millis(Engine engine) {
    return of(engine).map(Measurement::millis).orElse(Double.NaN);
  }

  double extra(Engine engine, String figure) {
    return of(engine).map(m -> m.extra(figure)).orElse(Double.NaN);
  }

  Optional<Measurement> fastestPeer() {
    return measurements.stream()
        .filter(m -> m.engine().isPeer())
        .min(comparingDouble(Measurement::millis));
  }

  /** How many times faster Sluice is than the fastest peer. */
  double ratio() {
    return fastestPeer().map(Measurement::millis).orElse(Double.NaN) / millis(Engine.SLUICE);
  }

  /** How many times longer Sluice takes than the floor. */
  double overFloor() {
    return millis(Engine.SLUICE) / millis(Engine.FLOOR);
  }

  /** The share of rows kept. */
  double kept() {
    return of(Engine.SLUICE)
        .map(m -> m.rows() / m.extra(Measurement.INPUT_ROWS))
        .orElse(Double.NaN);
  }

  boolean countsAgree() {
    return measurements.stream()
            .map(Measurement::rows)
            .filter(rows -> rows != Measurement.NO_ROWS)
            .distinct()
            .count()
        <= 1;
  }

  Verdict against(double goal) {
    Verdict verdict = Verdict.atLeast(ratio(), goal);
    if (verdict != Verdict.MISSED) {
      return verdict;
    }
    return ratio() < 1 ? Verdict.SLOWER : overFloor() <= NEAR_FLOOR ? Verdict.AT_FLOOR : verdict;
  }

  /** The geometric mean of the ratios that are known. */
  static double geometricMean(List<Standing> standings) {
    return Math.exp(
        standings.stream()
            .mapToDouble(Standing::ratio)
            .filter(Double::isFinite)
            .map(Math::log)
            .average()
            .orElse(Double.NaN));
  }
}
