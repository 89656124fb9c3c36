package dev.sluice.bench;

import static java.util.stream.Collectors.joining;

import dev.sluice.bench.command.CommandRace;
import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Job;
import dev.sluice.bench.engine.Launcher;
import dev.sluice.bench.engine.Measurement;
import dev.sluice.bench.report.Report;
import dev.sluice.bench.report.Results;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Measures the chosen cases on the chosen engines, and writes the report. */
public final class Main {
  /** The tables of more cases than this go only to the report's file. */
  private static final int MOST_PRINTED_CASES = 60;

  private final Options options;
  private final DataFolder data;
  private final Launcher launcher;
  private final Results results;

  private Main(Options options) throws IOException {
    this.options = options;
    data = new DataFolder(options.dataFolder.toAbsolutePath().toString(), options.scale());
    launcher = new Launcher(options.root, options.peersFolder, options.jvmFlags);
    results = new Results(data.path().resolve("results.jsonl"));
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    System.exit(run(args));
  }

  /** Returns 1 if an engine failed or row counts differ, and 2 for a bad option. */
  private static int run(String... args) throws IOException, InterruptedException {
    var options = new Options();
    var parser = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
    try {
      if (CommandLine.printHelpIfRequested(parser.parseArgs(args))) {
        return 0;
      }
      return new Main(options).measureAndReport(commandLine(args));
    } catch (CommandLine.ParameterException | IllegalArgumentException e) {
      System.err.println("bench/run: " + e.getMessage());
      return 2;
    }
  }

  private int measureAndReport(String command) throws IOException, InterruptedException {
    List<Case> cases = options.cases(data, launcher);
    if (options.list) {
      for (Case c : cases) {
        System.out.printf("%-10s %-26s %s%n", c.group().id(), c.name(), Report.describe(c));
      }
      return 0;
    }
    List<String> problems = options.reportOnly ? new ArrayList<>() : measure(cases);
    if (options.chosenSeed == null) {
      // No later run would use a fresh seed's tables.
      for (Case c : cases.stream().filter(c -> c.group() == Group.GENERATED).toList()) {
        data.forget(c.table());
      }
    }
    var report = new Report(cases, options.threads(), results);
    boolean sluiceAlone = options.engines.equals(List.of(Engine.SLUICE));
    Path folder = Files.createDirectories(options.outputFolder());
    Files.writeString(folder.resolve("report.md"), report.document(command, sluiceAlone));
    for (int threads : options.threads()) {
      Optional<String> chart = report.chart(threads);
      if (chart.isPresent()) {
        Files.writeString(folder.resolve("chart-" + threads + ".svg"), chart.get());
      }
    }
    System.out.println(report.summary());
    if (cases.size() <= MOST_PRINTED_CASES) {
      System.out.println(report.tables(sluiceAlone));
    }
    System.err.println("Wrote " + folder.resolve("report.md"));
    problems.addAll(report.disagreements());
    problems.forEach(System.err::println);
    return problems.isEmpty() ? 0 : 1;
  }

  /** Returns a line for each measurement that did not come. */
  private List<String> measure(List<Case> cases) throws IOException, InterruptedException {
    List<Case> inMemory = cases.stream().filter(c -> !c.group().runsProcesses()).toList();
    List<Case> commands = cases.stream().filter(c -> c.group().runsProcesses()).toList();
    Set<String> tables = new LinkedHashSet<>();
    for (Case c : inMemory) {
      tables.add(c.table());
      tables.add(DataFolder.forPeers(c.table()));
      c.keys().ifPresent(keys -> tables.add(keys.table()));
    }
    List.copyOf(tables).parallelStream().forEach(data::file);
    var race = new CommandRace(data, launcher, options.commandRows());
    List<String> missing = new ArrayList<>();
    for (Engine engine : options.engines) {
      Job job = job(engine, inMemory);
      collect(job, missing, sink -> launcher.run(job, sink));
    }
    // Case by case, so that an input need not stay in the page cache beside the others.
    for (Case c : commands) {
      for (Engine engine : options.engines) {
        Job job = job(engine, List.of(c));
        collect(job, missing, sink -> race.run(job, sink));
      }
    }
    return missing;
  }

  private Job job(Engine engine, List<Case> cases) {
    return new Job(
        engine,
        data,
        cases.stream().filter(engine::runs).toList(),
        options.threads(),
        engine.budget(options.millis()));
  }

  private interface Run {
    void into(Consumer<Measurement> sink) throws IOException, InterruptedException;
  }

  private void collect(Job job, List<String> missing, Run run)
      throws IOException, InterruptedException {
    Engine engine = job.engine();
    if (job.cases().isEmpty()) {
      return;
    }
    job.cases().forEach(c -> job.threadsFor(c).forEach(n -> results.forget(c.name(), engine, n)));
    run.into(
        m -> {
          results.add(m);
          System.err.printf(
              "%-10s %-26s threads: %-3d %,9.1f ms%n",
              engine.title(), m.name(), m.threads(), m.millis());
        });
    for (Case c : job.cases()) {
      if (job.threadsFor(c).stream().anyMatch(n -> results.find(c.name(), engine, n).isEmpty())) {
        missing.add(engine.title() + " gave no result for " + c.name());
      }
    }
  }

  private static String commandLine(String[] args) {
    return Stream.concat(Stream.of("bench/run"), Stream.of(args))
        .map(word -> word.matches("[\\w./,=:+-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
        .collect(joining(" "));
  }
}
