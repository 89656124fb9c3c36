package dev.sluice.bench.command;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.engine.Budget;
import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Job;
import dev.sluice.bench.engine.Launcher;
import dev.sluice.bench.engine.Measurement;
import dev.sluice.bench.engine.SqlDialect;
import dev.sluice.bench.suite.Case;
import dev.sluice.sparkpeer.SparkProcess;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * From one Delta table to another for each of a case's conditions. Sluice and Spark write Delta
 * tables. DuckDB reads the table's Parquet files and writes plain Parquet, which spares it the
 * logs.
 */
final class FanOutRace {
  /** A run takes seconds, and gets this many times the budget of a kernel. */
  private static final int PATIENCE = 10;

  private final CommandRace commands;
  private final DataFolder data;
  private final Path sluice;
  private final Path folder;
  private final Path bronze;
  private final Path silver;
  private final Path log;

  /** Runs its arguments as DuckDB statements. */
  public static final class Statements {
    private Statements() {}

    public static void main(String[] args) throws SQLException {
      try (var duckdb = new DuckDbCommand()) {
        for (String statement : args) {
          duckdb.execute(statement);
        }
      }
    }
  }

  FanOutRace(CommandRace commands, DataFolder data, Launcher launcher) {
    this.commands = commands;
    this.data = data;
    sluice = launcher.root().resolve("sluice");
    folder = data.path().resolve("fan-out");
    bronze = folder.resolve("bronze").resolve("customers");
    silver = folder.resolve("silver");
    log = folder.resolve("log");
  }

  Measurement measure(Job job, Case c, int threads)
      throws IOException, SQLException, URISyntaxException, InterruptedException {
    Files.createDirectories(folder);
    if (!Files.exists(bronze.resolve("_delta_log"))) {
      String from = data.file(c.table()).toString();
      ProcessRun.of(sluice("filter", from, "--to", "delta", "-o", bronze.toString()), log);
    }
    // This lets the launcher build, and brings the table into the page cache.
    ProcessRun.of(sluice("filter", bronze.toString(), "--count", "-w", "score > 50"), log);

    ProcessBuilder command = command(job.engine(), c, threads);
    var budget = new Budget(job.budget().millis() * PATIENCE);
    List<Double> times = new ArrayList<>();
    long peak = 0;
    long start = System.nanoTime();
    do {
      clearOutput();
      ProcessRun run = ProcessRun.of(command, log);
      times.add(run.millis());
      peak = Math.max(peak, run.peakBytes());
    } while (budget.allowsAnother(times.size(), start));

    try (var duckdb = new DuckDbCommand()) {
      String version =
          switch (job.engine()) {
            case DUCKDB -> duckdb.version();
            case SPARK -> Files.readString(folder.resolve(SparkProcess.VERSION));
            default -> "";
          };
      double rows = (double) duckdb.countRows(bronze.resolve("*.parquet"));
      return new Measurement(
          c.name(),
          job.engine(),
          version,
          threads,
          Budget.warmMedian(times),
          duckdb.countRows(silver.resolve("**/*.parquet")),
          Map.of(Measurement.PEAK_MEMORY, (double) peak, Measurement.INPUT_ROWS, rows));
    } finally {
      clearOutput();
    }
  }

  private ProcessBuilder sluice(String... arguments) {
    var process = new ProcessBuilder(sluice.toString());
    process.command().addAll(List.of(arguments));
    return process;
  }

  private ProcessBuilder command(Engine engine, Case c, int threads)
      throws IOException, URISyntaxException {
    List<String> statements = new ArrayList<>();
    for (int i = 0; i < c.terms().size(); i++) {
      String condition = c.terms().get(i).text();
      statements.add(
          engine == Engine.SPARK
              ? "CREATE TABLE %s USING delta AS SELECT * FROM %s WHERE %s"
                  .formatted(
                      SparkProcess.table(silver.resolve("t" + i)),
                      SparkProcess.table(bronze),
                      condition)
              : "COPY (FROM %s WHERE %s) TO %s"
                  .formatted(
                      SqlDialect.text(bronze.resolve("*.parquet").toString()),
                      condition,
                      SqlDialect.text(silver.resolve("t" + i + ".parquet").toString())));
    }
    return switch (engine) {
      case SPARK -> SparkProcess.of(statements, threads, folder);
      case DUCKDB -> {
        statements.addFirst("SET threads = " + threads);
        yield commands.duckDb(Statements.class, statements.toArray(String[]::new));
      }
      default ->
          sluice(
              "run",
              onboarding(c).toString(),
              "--env=bench",
              "--warehouse=" + folder,
              "--threads=" + threads);
    };
  }

  private Path onboarding(Case c) throws IOException {
    var json = new ObjectMapper();
    json.writeValue(
        folder.resolve("transformations.json").toFile(),
        IntStream.range(0, c.terms().size())
            .mapToObj(i -> Map.of("target_table", "t" + i, "where_clause", c.terms().get(i).text()))
            .toList());
    Path file = folder.resolve("onboarding.json");
    json.writeValue(
        file.toFile(),
        IntStream.range(0, c.terms().size())
            .mapToObj(
                i ->
                    Map.of(
                        "data_flow_id", "" + i,
                        "bronze_database_bench", "bronze",
                        "bronze_table", "customers",
                        "silver_database_bench", "silver",
                        "silver_table", "t" + i,
                        "silver_transformation_json_bench", "transformations.json"))
            .toList());
    return file;
  }

  private void clearOutput() throws IOException {
    try (Stream<Path> files = Files.walk(Files.createDirectories(silver))) {
      for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
