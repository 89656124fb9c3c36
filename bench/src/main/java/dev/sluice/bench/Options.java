package dev.sluice.bench;

import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Launcher;
import dev.sluice.bench.generate.Generator;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Cases;
import dev.sluice.bench.suite.Group;
import dev.sluice.bench.suite.Term;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code bench/run}. */
@Command(
    name = "bench/run",
    sortOptions = false,
    abbreviateSynopsis = true,
    description =
        "Times Sluice beside Polars, DuckDB, Arrow C++, a plain loop and the memory floor.")
final class Options {
  private static final double QUICK_SCALE = 0.125;
  private static final int FULL_MILLIS = 200;
  private static final int QUICK_MILLIS = 60;

  /** A row of customers takes about this much as CSV. */
  private static final int CSV_ROW_BYTES = 62;

  final Path root = Path.of(System.getProperty("sluice.root", "."));

  @Parameters(
      paramLabel = "CASE",
      description = {
        "Cases or groups, by name or glob. Default: all but command and fan-out.",
        "Groups: tpch, generated, eight, shapes, select, stream, sql, sql-where, sweep, command, fan-out."
      })
  List<String> names = List.of();

  @Option(
      names = {"-e", "--engines"},
      split = ",",
      paramLabel = "ENGINE",
      description = {
        "Some of sluice, polars, duckdb, arrow, loop, spark, floor.",
        "The others are shown as they were last measured."
      })
  List<Engine> engines = List.of(Engine.values());

  @Option(
      names = {"-t", "--threads"},
      split = ",",
      paramLabel = "N",
      description = "Thread counts. Default: 1, 2 and all cores.")
  List<Integer> threads = List.of(1, 2, Runtime.getRuntime().availableProcessors());

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The seed of the generated cases. Default: a fresh one.")
  @Nullable Long chosenSeed;

  private final long freshSeed = new SplittableRandom().nextLong(100_000, 1_000_000);

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "How many cases to generate. Default: 200.")
  int count = Generator.FULL_COUNT;

  @Option(names = "--quick", description = "An eighth of the rows, and fewer repetitions.")
  boolean quick;

  @Option(names = "--scale", description = "The share of each table's rows. Default: 1.")
  @Nullable Double scale;

  @Option(names = "--millis", description = "How long to repeat each case. Default: 200.")
  @Nullable Integer millis;

  @Option(names = "--csv-gb", description = "The size of the command's input, as CSV. Default: 2.")
  double csvGigabytes = 2;

  @Option(
      names = "-J",
      paramLabel = "FLAG",
      description = "A flag for the JVM that runs Sluice in memory, as in -J-XX:+PrintCompilation.")
  List<String> jvmFlags = List.of();

  @Option(names = "--file", description = "Your own CSV, JSON Lines, Parquet or Arrow IPC file.")
  @Nullable Path file;

  @Option(
      names = {"-w", "--where"},
      paramLabel = "STEP",
      description = "A where step on your file. Repeat it for more.")
  List<String> where = List.of();

  @Option(names = "--out", paramLabel = "DIR", description = "Default: bench/target/report.")
  @Nullable Path out;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      required = true,
      defaultValue = "${env:SLUICE_BENCH_DATA}",
      description = "Holds the tables and saved results. Default: SLUICE_BENCH_DATA.")
  Path dataFolder = Path.of("");

  @Option(names = "--peers", hidden = true, defaultValue = "${env:SLUICE_BENCH_PEERS:-.}")
  Path peersFolder = Path.of("");

  @Option(names = "--list", description = "List the cases, and measure nothing.")
  boolean list;

  @Option(names = "--report-only", description = "Report the saved results, and measure nothing.")
  boolean reportOnly;

  /** The run script acts on this one. */
  @Option(names = "--no-build", description = "Use the classes as they were last compiled.")
  boolean noBuild;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  double scale() {
    require(scale == null || scale > 0, "--scale must be above 0");
    return scale != null ? scale : quick ? QUICK_SCALE : 1;
  }

  long seed() {
    require(chosenSeed == null || chosenSeed >= 0, "--seed must be 0 or more");
    return chosenSeed != null ? chosenSeed : freshSeed;
  }

  int millis() {
    return millis != null ? millis : quick ? QUICK_MILLIS : FULL_MILLIS;
  }

  List<Integer> threads() {
    require(threads.stream().allMatch(n -> n > 0), "--threads must be 1 or more");
    return threads.stream().distinct().sorted().toList();
  }

  long commandRows() {
    require(csvGigabytes > 0, "--csv-gb must be above 0");
    return (long) Math.ceil(csvGigabytes * scale() * 1e9 / CSV_ROW_BYTES);
  }

  Path outputFolder() {
    return out != null ? out : root.resolve("bench/target/report");
  }

  /** The chosen cases, with those that they are held against. */
  List<Case> cases(DataFolder data, Launcher launcher) throws IOException, InterruptedException {
    require((file == null) == where.isEmpty(), "--file and --where go together");
    if (file != null) {
      require(names.isEmpty(), "--file takes the place of the suite's cases");
      List<Term> terms = where.stream().<Term>map(Term.Where::parse).toList();
      return List.of(OwnFile.toCase(file, terms, data, launcher));
    }
    require(count > 0, "--count must be 1 or more");
    var generator = new Generator(seed(), count);
    for (String name : names) {
      require(
          Cases.all().stream().anyMatch(c -> matches(name, c.name(), c.group()))
              || generator.names().stream().anyMatch(c -> matches(name, c, Group.GENERATED)),
          "No case or group is named " + name + ". See --list.");
    }
    Set<String> chosen = new HashSet<>();
    for (Case c : Cases.all()) {
      if (isChosen(c.name(), c.group())) {
        chosen.add(c.name());
        if (c.group().comparesWithItself()) {
          chosen.add(c.baseline());
        }
      }
    }
    return Stream.concat(
            Cases.all().stream().filter(c -> chosen.contains(c.name())),
            generator.cases(name -> isChosen(name, Group.GENERATED), data).stream())
        .sorted(Comparator.comparing(Case::group))
        .toList();
  }

  private boolean isChosen(String name, Group group) {
    if (!names.isEmpty()) {
      return names.stream().anyMatch(glob -> matches(glob, name, group));
    }
    // Nothing is saved for a fresh seed.
    return group == Group.GENERATED
        ? !reportOnly || chosenSeed != null
        : !group.runsProcesses() || list || reportOnly;
  }

  private static boolean matches(String glob, String name, Group group) {
    PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
    return Stream.of(name, Generator.withoutSeed(name), group.id())
        .map(Path::of)
        .anyMatch(matcher::matches);
  }

  static void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(problem);
    }
  }
}
