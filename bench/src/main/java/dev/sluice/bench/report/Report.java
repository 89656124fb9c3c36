package dev.sluice.bench.report;

import static dev.sluice.bench.engine.Engine.FLOOR;
import static dev.sluice.bench.engine.Engine.SLUICE;
import static dev.sluice.bench.report.Markdown.figure;
import static java.util.stream.Collectors.joining;

import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Measurement;
import dev.sluice.bench.report.Standing.Verdict;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Cases;
import dev.sluice.bench.suite.Group;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The results of some cases against the goals, as Markdown. */
public final class Report {
  private static final double SELECT_GOAL = 3;
  private static final double STREAM_LIMIT = 1.5;
  private static final double TWO_THREAD_GOAL = 1.8;
  private static final double START_LIMIT = 8;
  private static final double COMMAND_MEGABYTES = 512;
  private static final double FAN_OUT_SPARK_GOAL = 5;
  private static final double FAN_OUT_DUCKDB_GOAL = 1.5;
  private static final double FAN_OUT_MEGABYTES = 1000;

  /** What counts as the same time, given the noise between runs. */
  private static final double SAME_TIME = 1.1;

  /** A selection takes a bit per row. An object for each hundredth row would pass this. */
  private static final double GARBAGE_PER_ROW = 0.25;

  private static final int LONGEST_STEPS = 400;

  private final List<Case> cases;
  private final List<Integer> threadCounts;
  private final Results results;

  public Report(List<Case> cases, List<Integer> threadCounts, Results results) {
    this.cases = cases;
    this.threadCounts = threadCounts;
    this.results = results;
  }

  /**
   * The whole report.
   *
   * @param withBefore as for {@link #tables}
   */
  public String document(String command, boolean withBefore) {
    List<Measurement> all = allStandings().flatMap(s -> s.measurements().stream()).toList();
    return String.join(
        "\n",
        "# Sluice benchmarks\n",
        "Made by " + Markdown.code(command) + ". Times are medians, in milliseconds.",
        "A ratio is the fastest peer's time over Sluice's.\n",
        Setting.describe(all, results),
        disagreements().stream().map(line -> "**" + line + "**\n\n").collect(joining()) + summary(),
        tables(withBefore),
        memory(),
        "## Cases\n",
        new Markdown<>(cases)
            .text("Case", Case::name)
            .text("Table", c -> Markdown.code(c.table()))
            .text("Steps", c -> Markdown.code(describe(c)))
            .toString());
  }

  /** The worst cases, and the means against their goals. */
  public String summary() {
    return new Summary(allStandings().toList()).toString();
  }

  /** A case's steps, and the columns that it gathers if those are not all. */
  public static String describe(Case c) {
    String steps =
        c.text().length() <= LONGEST_STEPS ? c.text() : c.text().substring(0, LONGEST_STEPS) + "…";
    return c.columns().isEmpty() ? steps : steps + " → " + String.join(", ", c.columns());
  }

  /**
   * A table for each group and thread count.
   *
   * @param withBefore whether to show the time of Sluice's previous run too
   */
  public String tables(boolean withBefore) {
    List<String> sections = new ArrayList<>();
    for (Group group : Group.values()) {
      for (int threads : threadCounts) {
        List<Standing> rows = standings(group, threads);
        if (!rows.isEmpty()) {
          sections.add(
              "## %s, %s\n\n%s%s"
                  .formatted(
                      group.title(),
                      threads == 1 ? "1 thread" : threads + " threads",
                      table(group, rows, withBefore),
                      mean(group, rows)));
        }
      }
    }
    twoThreads().ifPresent(sections::add);
    return String.join("\n", sections);
  }

  /** The eight cases as an SVG image, if they were measured. */
  public Optional<String> chart(int threads) {
    List<Standing> rows =
        standings(Group.EIGHT, threads).stream().filter(s -> !Double.isNaN(s.ratio())).toList();
    return rows.isEmpty() ? Optional.empty() : Optional.of(Chart.of(rows, Setting.processor()));
  }

  /** A line for each case whose engines kept different numbers of rows. */
  public List<String> disagreements() {
    return allStandings()
        .map(this::withBaseline)
        .filter(s -> !s.countsAgree())
        .map(
            s ->
                s.measurements().stream()
                    .map(m -> m.engine().title() + " " + m.rows())
                    .collect(
                        joining(", ", "Row counts differ in " + s.subject().name() + ": ", "")))
        .distinct()
        .toList();
  }

  private Markdown<Standing> table(Group group, List<Standing> rows, boolean withBefore) {
    var table =
        new Markdown<>(rows)
            .text("Case", s -> s.subject().name())
            .number("Kept", s -> 100 * s.kept(), "%")
            .number("Sluice", s -> s.millis(SLUICE), "")
            .number("Before", s -> withBefore ? before(s) : Double.NaN, "");
    Stream.of(Engine.values())
        .filter(Engine::isPeer)
        .forEach(peer -> table.number(peer.title(), s -> s.millis(peer), ""));
    table.number("Ratio", Standing::ratio, "×");
    return switch (group) {
      case EIGHT, SHAPES, SWEEP, OWN -> withFloors(table, Summary.GATHER_GOAL);
      case SELECT -> withFloors(table, SELECT_GOAL);
      case TPCH -> withFloors(table, 1);
      case SQL, GENERATED -> table;
      case SQL_WHERE -> withBaseline(table, "Where step", SAME_TIME);
      case STREAM ->
          withBaseline(table, "Whole table", STREAM_LIMIT)
              .number("Source alone", s -> s.extra(SLUICE, Measurement.SOURCE_MILLIS), "")
              .number("Garbage per batch", s -> s.extra(SLUICE, Measurement.BATCH_GARBAGE), " B")
              .number("per row", Report::rowGarbage, " B")
              .text("None per row", s -> Verdict.atMost(rowGarbage(s), GARBAGE_PER_ROW).text);
      case COMMAND -> withProcesses(table);
      case FAN_OUT -> withFanOutGoals(table);
    };
  }

  private static Markdown<Standing> withFloors(Markdown<Standing> table, double goal) {
    return table
        .number("Floor", s -> s.millis(FLOOR), "")
        .number("Over floor", Standing::overFloor, "×")
        .text("Goal: %.0f×".formatted(goal), s -> s.against(goal).text);
  }

  private Markdown<Standing> withBaseline(Markdown<Standing> table, String title, double limit) {
    return table
        .number(title, this::baselineMillis, "")
        .number("Over it", s -> s.millis(SLUICE) / baselineMillis(s), "×")
        .text(
            "Goal: " + limit + "× at most",
            s -> Verdict.atMost(s.millis(SLUICE) / baselineMillis(s), limit).text);
  }

  private static Markdown<Standing> withProcesses(Markdown<Standing> table) {
    table
        .number("Empty JVM", s -> s.millis(FLOOR), "")
        .number("Over it", Standing::overFloor, "×")
        .text("Goal", Report::commandGoal);
    for (Engine engine : List.of(SLUICE, Engine.POLARS, Engine.DUCKDB)) {
      table.number(engine.title() + " peak", s -> megabytes(s, engine), " MB");
    }
    return table.text(
        "Under 512 MB", s -> Verdict.atMost(megabytes(s, SLUICE), COMMAND_MEGABYTES).text);
  }

  private static Markdown<Standing> withFanOutGoals(Markdown<Standing> table) {
    for (Engine peer : List.of(Engine.SPARK, Engine.DUCKDB)) {
      double goal = peer == Engine.SPARK ? FAN_OUT_SPARK_GOAL : FAN_OUT_DUCKDB_GOAL;
      table
          .number("Against " + peer.title(), s -> s.millis(peer) / s.millis(SLUICE), "×")
          .text(
              "Goal: " + goal + "×",
              s -> Verdict.atLeast(s.millis(peer) / s.millis(SLUICE), goal).text);
    }
    for (Engine engine : List.of(SLUICE, Engine.DUCKDB, Engine.SPARK)) {
      table.number(engine.title() + " peak", s -> megabytes(s, engine), " MB");
    }
    return table.text(
        "Under 1 GB", s -> Verdict.atMost(megabytes(s, SLUICE), FAN_OUT_MEGABYTES).text);
  }

  private static String commandGoal(Standing s) {
    if (s.of(SLUICE).isEmpty()) {
      return "";
    }
    if (s.subject().name().equals(Cases.COMMAND_START)) {
      return "8× at most: " + Verdict.atMost(s.overFloor(), START_LIMIT).text;
    }
    int goal =
        s.subject().table().endsWith(".csv") || s.subject().table().endsWith(".arrow") ? 2 : 1;
    return goal + "×: " + s.against(goal).text;
  }

  private static String mean(Group group, List<Standing> rows) {
    double goal = Summary.meanGoal(group);
    double mean = Standing.geometricMean(rows);
    if (Double.isNaN(mean) || group.runsProcesses()) {
      return "";
    }
    long known = rows.stream().filter(s -> !Double.isNaN(s.ratio())).count();
    long declared = Summary.declared(group);
    String summary = "\nGeometric mean: **" + figure(mean, "×") + "**";
    if (known < declared) {
      return summary + ", over %d of the %d cases.\n".formatted(known, declared);
    }
    return Double.isNaN(goal)
        ? summary + ".\n"
        : summary + ". Goal of %.0f×: %s.\n".formatted(goal, Verdict.atLeast(mean, goal).text);
  }

  private Optional<String> twoThreads() {
    List<Standing> rows =
        Stream.of(Group.TPCH, Group.EIGHT, Group.SHAPES, Group.SELECT, Group.SQL, Group.OWN)
            .flatMap(group -> standings(group, 2).stream())
            .filter(s -> !Double.isNaN(speedUp(s, SLUICE)))
            .toList();
    if (rows.isEmpty() || !threadCounts.contains(2)) {
      return Optional.empty();
    }
    return Optional.of(
        "## Two threads against one\n\n"
            + new Markdown<>(rows)
                .text("Case", s -> s.subject().name())
                .number("One", s -> s.millis(SLUICE) * speedUp(s, SLUICE), "")
                .number("Two", s -> s.millis(SLUICE), "")
                .number("Speed-up", s -> speedUp(s, SLUICE), "×")
                .number("The floor's", s -> speedUp(s, FLOOR), "×")
                .number("Over floor", Standing::overFloor, "×")
                .text("Goal: " + TWO_THREAD_GOAL + "×", s -> twoThreadVerdict(s).text));
  }

  private Verdict twoThreadVerdict(Standing two) {
    Verdict verdict = Verdict.atLeast(speedUp(two, SLUICE), TWO_THREAD_GOAL);
    return verdict == Verdict.MISSED && two.overFloor() <= Standing.NEAR_FLOOR
        ? Verdict.AT_FLOOR
        : verdict;
  }

  private String memory() {
    List<Standing> rows =
        standings(Group.EIGHT, 1).stream().filter(s -> s.of(SLUICE).isPresent()).toList();
    return rows.isEmpty()
        ? ""
        : "## The kernel's memory, 1 thread\n\n"
            + new Markdown<>(rows)
                .text("Case", s -> s.subject().name())
                .number("Output", s -> s.extra(FLOOR, Measurement.OUTPUT_BYTES) / 1e6, " MB")
                .number("Allocator's peak", s -> megabytes(s, SLUICE), " MB")
                .number("Heap allocated", s -> s.extra(SLUICE, Measurement.GARBAGE) / 1e6, " MB")
                .number("A bit per row", s -> s.extra(SLUICE, Measurement.INPUT_ROWS) / 8e6, " MB");
  }

  private double speedUp(Standing s, Engine engine) {
    return Standing.of(s.subject(), 1, results).millis(engine) / s.millis(engine);
  }

  private double before(Standing s) {
    return s.of(SLUICE).flatMap(results::before).map(Measurement::millis).orElse(Double.NaN);
  }

  private Optional<Measurement> baseline(Standing s) {
    return Optional.ofNullable(s.subject().baseline())
        .flatMap(name -> results.find(name, SLUICE, s.threads()));
  }

  private double baselineMillis(Standing s) {
    return baseline(s).map(Measurement::millis).orElse(Double.NaN);
  }

  private Standing withBaseline(Standing s) {
    return new Standing(
        s.subject(),
        s.threads(),
        Stream.concat(s.measurements().stream(), baseline(s).stream()).toList());
  }

  private static double rowGarbage(Standing s) {
    return s.extra(SLUICE, Measurement.ROW_GARBAGE);
  }

  private static double megabytes(Standing s, Engine engine) {
    return s.extra(engine, Measurement.PEAK_MEMORY) / 1e6;
  }

  private Stream<Standing> allStandings() {
    return Stream.of(Group.values())
        .flatMap(group -> threadCounts.stream().flatMap(n -> standings(group, n).stream()));
  }

  private List<Standing> standings(Group group, int threads) {
    return cases.stream()
        .filter(c -> c.group() == group && group.runsOn(threads))
        .map(c -> Standing.of(c, threads, results))
        .filter(s -> !s.measurements().isEmpty())
        .toList();
  }
}
