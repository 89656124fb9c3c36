package dev.sluice.bench.report;

import static dev.sluice.bench.engine.Engine.SLUICE;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Measurement;
import dev.sluice.bench.generate.Generator;
import dev.sluice.bench.report.Standing.Verdict;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Cases;
import dev.sluice.bench.suite.Group;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** The head of a report: the worst cases, then the mean of each suite and function group. */
final class Summary {
  /** The goal of each case that has a floor to excuse it, outside TPC-H. */
  static final double GATHER_GOAL = 2;

  private static final double SUITE_GOAL = 3;
  private static final double FUNCTIONS_GOAL = 2;
  private static final int WORST = 10;

  private final List<Standing> standings;

  /** Some cases on one number of threads. A goal is NaN where there is none to judge by. */
  private record Mean(String title, List<Standing> rows, double goal, double caseGoal) {
    double value() {
      return Standing.geometricMean(rows);
    }

    /** The mean if each case ran at its floor, which is NaN unless all have one. */
    double atFloors() {
      return Math.exp(
          rows.stream().mapToDouble(s -> Math.log(s.ratio() * s.overFloor())).sum() / rows.size());
    }

    String slower() {
      return String.valueOf(rows.stream().filter(s -> s.ratio() < 1).count());
    }

    String missing() {
      long met =
          rows.stream()
              .map(s -> s.against(caseGoal))
              .filter(verdict -> verdict == Verdict.MET || verdict == Verdict.AT_FLOOR)
              .count();
      return Double.isNaN(caseGoal) ? "" : String.valueOf(rows.size() - met);
    }

    String verdict() {
      return Double.isNaN(goal)
          ? ""
          : "%.0f×: %s".formatted(goal, Verdict.atLeast(value(), goal).text);
    }
  }

  Summary(List<Standing> all) {
    standings =
        all.stream()
            .filter(s -> !Double.isNaN(s.ratio()) && !s.subject().group().runsProcesses())
            .toList();
  }

  /** The goal of a group's geometric mean, or NaN. */
  static double meanGoal(Group group) {
    return switch (group) {
      case TPCH, GENERATED, EIGHT, SHAPES -> SUITE_GOAL;
      case SQL -> FUNCTIONS_GOAL;
      default -> Double.NaN;
    };
  }

  /** How many cases a group's mean needs before it is judged. */
  static long declared(Group group) {
    return group == Group.GENERATED
        ? Generator.FULL_COUNT
        : Cases.all().stream().filter(c -> c.group() == group).count();
  }

  @Override
  public String toString() {
    if (standings.isEmpty()) {
      return "";
    }
    List<String> sections = new ArrayList<>();
    split(standings, Standing::threads)
        .forEach((threads, rows) -> sections.add(worst(threads, rows)));
    sections.add("## Suites\n\n" + table("Suite", suites()));
    List<Standing> generated =
        standings.stream().filter(s -> s.subject().group() == Group.GENERATED).toList();
    if (!generated.isEmpty()) {
      sections.add(
          "## Generated conditions by function group, seed %s\n\n%s\n%s"
              .formatted(
                  Generator.seedOf(generated.getFirst().subject().name()),
                  table("Functions", functionGroups(generated)),
                  absences(generated)));
    }
    return String.join("\n", sections);
  }

  private static String worst(int threads, List<Standing> all) {
    List<Standing> rows =
        all.stream().sorted(comparingDouble(Standing::ratio)).limit(WORST).toList();
    return "## The worst cases, %s\n\n".formatted(threads == 1 ? "1 thread" : threads + " threads")
        + new Markdown<>(rows)
            .text("Case", s -> s.subject().name())
            .number("Ratio", Standing::ratio, "×")
            .number("Sluice", s -> s.millis(SLUICE), "")
            .number("Peer", s -> s.fastestPeer().map(Measurement::millis).orElseThrow(), "")
            .text("Which", s -> s.fastestPeer().orElseThrow().engine().title())
            .number("Floor", s -> s.millis(Engine.FLOOR), "")
            .number("Kept", s -> 100 * s.kept(), "%")
            .text("Steps", s -> Markdown.code(Report.describe(s.subject())));
  }

  private List<Mean> suites() {
    List<Mean> means = new ArrayList<>();
    for (List<Standing> rows :
        split(standings, s -> List.of(s.subject().group(), s.threads())).values()) {
      Group group = rows.getFirst().subject().group();
      boolean eachHasGoal = List.of(Group.EIGHT, Group.SHAPES, Group.SWEEP).contains(group);
      means.add(
          new Mean(
              group.id(),
              rows,
              rows.size() < declared(group) ? Double.NaN : meanGoal(group),
              eachHasGoal ? GATHER_GOAL : Double.NaN));
    }
    return means;
  }

  private static List<Mean> functionGroups(List<Standing> generated) {
    Function<Standing, String> topic = s -> Objects.requireNonNull(s.subject().topic());
    return split(generated, s -> List.of(topic.apply(s), s.threads())).values().stream()
        .map(rows -> new Mean(topic.apply(rows.getFirst()), rows, FUNCTIONS_GOAL, Double.NaN))
        .toList();
  }

  private static Markdown<Mean> table(String title, List<Mean> means) {
    return new Markdown<>(means)
        .text(title, Mean::title)
        .text("Threads", mean -> String.valueOf(mean.rows().getFirst().threads()))
        .text("Cases", mean -> String.valueOf(mean.rows().size()))
        .number("Geometric mean", Mean::value, "×")
        .text("Goal", Mean::verdict)
        .number("At the floors", Mean::atFloors, "×")
        .text("Under 1×", Mean::slower)
        .text("Under 2× and off the floor", Mean::missing);
  }

  private static String absences(List<Standing> generated) {
    List<Case> cases = generated.stream().map(Standing::subject).distinct().toList();
    var text = new StringBuilder();
    for (Engine peer : List.of(Engine.POLARS, Engine.DUCKDB, Engine.ARROW)) {
      List<Case> absent = cases.stream().filter(c -> !peer.runs(c)).toList();
      if (absent.size() == cases.size()) {
        text.append("- %s sits out all of these cases.\n".formatted(peer.title()));
      } else if (!absent.isEmpty()) {
        text.append(
            "- %s lacks a function of %d of the %d cases, and sits them out: %s.\n"
                .formatted(
                    peer.title(),
                    absent.size(),
                    cases.size(),
                    absent.stream()
                        .map(c -> Generator.withoutSeed(c.name()))
                        .collect(joining(", "))));
      }
    }
    return text.toString();
  }

  private static <K> Map<K, List<Standing>> split(List<Standing> rows, Function<Standing, K> key) {
    return rows.stream().collect(groupingBy(key, LinkedHashMap::new, toList()));
  }
}
