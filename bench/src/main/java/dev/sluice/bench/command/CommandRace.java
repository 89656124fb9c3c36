package dev.sluice.bench.command;

import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.engine.Budget;
import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Job;
import dev.sluice.bench.engine.Launcher;
import dev.sluice.bench.engine.Measurement;
import dev.sluice.bench.engine.SqlDialect;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Cases;
import dev.sluice.bench.suite.Group;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;

/** Runs the command and its peers from a file of customers to another of the same format. */
public final class CommandRace {
  private static final int START_ROWS = 100;
  private static final String CUSTOMERS = "customers";

  /** A process takes far longer than a kernel, and gets this many times its budget. */
  private static final int PATIENCE = 3;

  private final DataFolder data;
  private final Launcher launcher;
  private final long fullRows;
  private final Path folder;

  /** Does nothing, in a JVM. */
  public static final class Empty {
    private Empty() {}

    public static void main(String[] args) {}
  }

  public CommandRace(DataFolder data, Launcher launcher, long rows) {
    this.data = data;
    this.launcher = launcher;
    fullRows = rows;
    folder = data.path().resolve("command");
  }

  /** Measures a job's cases. One that fails is reported on standard error, and left out. */
  public void run(Job job, Consumer<Measurement> results) throws InterruptedException {
    for (Case c : job.cases()) {
      for (int threads : job.threadsFor(c)) {
        try {
          results.accept(
              c.group() == Group.FAN_OUT
                  ? new FanOutRace(this, data, launcher).measure(job, c, threads)
                  : measure(job, c, threads));
        } catch (IOException | SQLException | URISyntaxException e) {
          System.err.println(job.engine().title() + " failed on " + c.name() + ": " + e);
        }
      }
    }
  }

  private Measurement measure(Job job, Case c, int threads)
      throws IOException, SQLException, URISyntaxException, InterruptedException {
    Engine engine = job.engine();
    long rows = c.name().equals(Cases.COMMAND_START) ? START_ROWS : fullRows;
    Path input = input(c.table(), rows);
    Path output = folder.resolve("kept-" + c.table());
    Path log = folder.resolve("log");

    // A small run first, which lets the launcher build and brings the program into the page cache.
    ProcessRun.of(command(engine, c, input(c.table(), START_ROWS), output, threads), log);
    try (InputStream bytes = Files.newInputStream(input)) {
      bytes.transferTo(OutputStream.nullOutputStream());
    }

    var budget = new Budget(job.budget().millis() * PATIENCE);
    ProcessBuilder command = command(engine, c, input, output, threads);
    List<Double> times = new ArrayList<>();
    long peak = 0;
    long start = System.nanoTime();
    do {
      Files.deleteIfExists(output);
      ProcessRun run = ProcessRun.of(command, log);
      times.add(run.millis());
      peak = Math.max(peak, run.peakBytes());
    } while (budget.allowsAnother(times.size(), start));

    try (var duckdb = new DuckDbCommand()) {
      long kept = engine == Engine.FLOOR ? Measurement.NO_ROWS : duckdb.countRows(output);
      return new Measurement(
          c.name(),
          engine,
          engine == Engine.DUCKDB ? duckdb.version() : "",
          threads,
          Budget.warmMedian(times),
          kept,
          Map.of(Measurement.PEAK_MEMORY, (double) peak, Measurement.INPUT_ROWS, (double) rows));
    } finally {
      Files.deleteIfExists(output);
    }
  }

  private ProcessBuilder command(Engine engine, Case c, Path input, Path output, int threads)
      throws IOException, URISyntaxException {
    String from = input.toString();
    String to = output.toString();
    String count = String.valueOf(threads);
    return switch (engine) {
      case SLUICE -> {
        String sluice = launcher.root().resolve("sluice").toString();
        var process = new ProcessBuilder(sluice, "filter", from, "-o", to, "--threads", count);
        c.terms().forEach(term -> process.command().addAll(List.of("-w", term.text())));
        yield process;
      }
      case POLARS ->
          launcher.polars(
              threads, from, to, "SELECT * FROM t WHERE " + predicate(SqlDialect.POLARS, c));
      case DUCKDB -> duckDb(DuckDbCommand.class, from, to, predicate(SqlDialect.DUCKDB, c), count);
      default ->
          new ProcessBuilder(
              Launcher.java(), "-cp", home(Empty.class).toString(), Empty.class.getName());
    };
  }

  /** A JVM for a main class that uses DuckDB. */
  ProcessBuilder duckDb(Class<?> main, String... arguments) throws IOException, URISyntaxException {
    String classPath =
        unpackedDuckDb() + File.pathSeparator + System.getProperty("java.class.path");
    return Launcher.jvm(List.of(), classPath, main, arguments);
  }

  private String predicate(SqlDialect dialect, Case c) {
    return dialect.predicate(c.terms(), data.schema(CUSTOMERS));
  }

  /** The customers, repeated as often as it takes, with ids that go on counting. */
  private Path input(String name, long rows) throws IOException, SQLException {
    Path file = Files.createDirectories(folder).resolve(rows + "-" + name);
    if (!Files.exists(file)) {
      System.err.println("Generating " + file);
      Path partial = folder.resolve("partial-" + name);
      try (var duckdb = new DuckDbCommand()) {
        duckdb.load(data.file(CUSTOMERS), CUSTOMERS);
        long each = duckdb.countRows(data.file(CUSTOMERS));
        List<String> copies = new ArrayList<>();
        for (long done = 0; done < rows; done += each) {
          copies.add(
              "SELECT * REPLACE (id + %d AS id) FROM %s WHERE id <= %d"
                  .formatted(done, CUSTOMERS, rows - done));
        }
        duckdb.copy(String.join(" UNION ALL ", copies), partial);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }
    return file;
  }

  /** DuckDB's native library as a plain file, which spares each of its runs from inflating it. */
  private Path unpackedDuckDb() throws IOException, URISyntaxException {
    Path jar = home(DuckDBDriver.class);
    Path unpacked = Files.createDirectories(folder.resolve(jar.getFileName() + ".native"));
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> entries = Files.list(zip.getPath("/"))) {
      for (Path entry : entries.filter(e -> e.toString().contains(".so_linux")).toList()) {
        Path library = unpacked.resolve(entry.getFileName().toString());
        if (!Files.exists(library) || Files.size(library) != Files.size(entry)) {
          Files.copy(entry, library, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
    return unpacked;
  }

  private static Path home(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
