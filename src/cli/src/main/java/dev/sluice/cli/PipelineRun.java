package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.terminal.ProgressBar;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.formats.storage.StoragePaths;
import dev.sluice.pipeline.ConfigurationException;
import dev.sluice.pipeline.Fault;
import dev.sluice.pipeline.Layer;
import dev.sluice.pipeline.Metrics;
import dev.sluice.pipeline.Outcome;
import dev.sluice.pipeline.Outcome.Status;
import dev.sluice.pipeline.Plan;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.config.Onboarding;
import dev.sluice.pipeline.config.Settings;
import dev.sluice.pipeline.run.Cluster;
import dev.sluice.pipeline.run.Forecast;
import dev.sluice.pipeline.run.RunOptions;
import dev.sluice.pipeline.run.Runner;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/** One use of {@code sluice run}. */
record PipelineRun(Arguments arguments, Streams streams) {
  void run() throws IOException {
    if (arguments.operands().isEmpty()) {
      throw new UsageException("no onboarding file. Name one or more, in JSON or YAML");
    }
    var options =
        new RunOptions(
            Storage.anywhere(),
            StepFlags.zone(arguments),
            ReadFlags.threads(arguments),
            arguments.has(RunCommand.FULL_REFRESH));
    Settings settings = settings();
    String master = arguments.value(RunCommand.MASTER).orElse(null);
    Map<String, String> sparkSettings = pairs(RunCommand.SPARK_CONF, "spark.executor.memory=8g");
    if (master == null && !sparkSettings.isEmpty()) {
      throw new UsageException(RunCommand.SPARK_CONF + " needs " + RunCommand.MASTER);
    }
    // Only in a process that Spark has started is there a connector.
    Cluster.Connector connector =
        master == null
            ? null
            : ServiceLoader.load(Cluster.Connector.class).findFirst().orElse(null);
    if (master != null && connector == null) {
      int exitCode = SparkSubmit.run(master, sparkSettings, arguments);
      if (exitCode != Failures.DONE) {
        throw new RunFailure(exitCode, List.of());
      }
      return;
    }
    Plan plan = Onboarding.plan(arguments.operands(), settings, options.storage());
    plan.notes().forEach(streams.err()::note);
    try (Cluster cluster =
        master == null || connector == null
            ? null
            : connector.connect(master, sparkSettings, plan)) {
      run(plan, options, cluster);
    }
  }

  private void run(Plan plan, RunOptions options, @Nullable Cluster cluster) throws IOException {
    try (var allocator = new RootAllocator();
        var runner = new Runner(plan, options, allocator, cluster)) {
      if (arguments.has(RunCommand.DRY_RUN)) {
        showPlan(runner.check());
      } else {
        if (cluster == null) {
          VectorModule.loadIfWorthwhile(inputBytes(plan), /* text= */ false);
        }
        run(plan, runner);
      }
    } catch (ConfigurationException e) {
      throw new RunFailure(Failures.BAD_USAGE, e.faults().stream().map(Fault::toString).toList());
    }
  }

  /** How much the sources hold, which is the most that the run may have to read of them. */
  private static long inputBytes(Plan plan) {
    long bytes = 0;
    for (String folder : plan.stages().stream().map(s -> s.input().path()).distinct().toList()) {
      try {
        for (InputFile file : Storage.anywhere().list(folder, Integer.MAX_VALUE)) {
          bytes += file.size();
        }
      } catch (IOException _) {
        // It is a table that the run will make, or a fault that the run will report.
      }
    }
    return bytes;
  }

  /** The values of an option that takes one text, an equals sign, and another. */
  private Map<String, String> pairs(Flag flag, String example) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String pair : arguments.all(flag)) {
      String[] sides = pair.split("=", 2);
      if (sides.length < 2 || sides[0].isEmpty() || sides[1].isEmpty()) {
        throw new UsageException(
            "%s takes %s, as in %s, not '%s'".formatted(flag, flag.parameter(), example, pair));
      }
      if (pairs.put(sides[0], sides[1]) != null) {
        throw new UsageException(flag + " is given twice for " + sides[0]);
      }
    }
    return pairs;
  }

  private Settings settings() {
    Map<String, String> pathMap = pairs(RunCommand.MAP_PATH, "s3://my-bucket=data");
    return new Settings(
        required(RunCommand.ENV),
        required(RunCommand.WAREHOUSE),
        pathMap,
        arguments.path(RunCommand.BASE_DIR).orElse(null),
        arguments.value(RunCommand.GROUP).orElse(null),
        arguments.all(RunCommand.FLOW),
        arguments
            .value(RunCommand.LAYER)
            .map(name -> Choices.of(Layer.class, "layer", name))
            .orElse(null));
  }

  private String required(Flag flag) {
    return arguments
        .value(flag)
        .filter(value -> !value.isEmpty())
        .orElseThrow(() -> new UsageException("sluice run needs " + flag + " " + flag.parameter()));
  }

  private void showPlan(List<Forecast> forecasts) {
    forecasts.forEach(forecast -> StageText.plan(streams.outText(), forecast));
    List<String> reasons =
        forecasts.stream().filter(Forecast::fails).map(f -> reason(f.stage(), f.text())).toList();
    if (!reasons.isEmpty()) {
      throw new RunFailure(Failures.BAD_DATA, reasons);
    }
  }

  private void run(Plan plan, Runner runner) throws IOException {
    boolean quiet = arguments.has(OutputFlags.QUIET);
    List<Outcome> outcomes;
    try (OutputFile metrics = metrics(plan);
        var bar = new ProgressBar(streams.err(), InstantSource.system())) {
      Runnable wipeBar = bar::close;
      outcomes =
          runner.run(
              quiet ? (_, _) -> {} : bar::update,
              outcome -> {
                wipeBar.run();
                if (!quiet) {
                  StageText.outcome(streams.err(), outcome);
                }
                outcome.notes().forEach(streams.err()::note);
              });
      if (metrics != null) {
        metrics.channel().write(UTF_8.encode(Metrics.toJson(outcomes)));
        metrics.publish();
      }
    }
    requireSuccess(outcomes);
  }

  /** It is started first, so that a path that cannot be written stops the run before it begins. */
  private @Nullable OutputFile metrics(Plan plan) throws IOException {
    String path = arguments.path(RunCommand.METRICS).orElse(null);
    if (path == null || path.equals(Streams.DASH)) {
      return path == null ? null : OutputFile.held(streams.out());
    }
    for (String file : plan.files()) {
      if (Storage.anywhere().isSameFile(path, file)) {
        throw new UsageException(path + " is also an input; write the metrics to another file");
      }
    }
    String absolute =
        StoragePaths.normal(StoragePaths.resolve(Path.of("").toAbsolutePath().toString(), path));
    for (Stage stage : plan.stages()) {
      if ((absolute + "/").startsWith(stage.input().path() + "/")) {
        throw new UsageException(path + " lies in a source; write the metrics elsewhere");
      }
    }
    return Storage.anywhere().create(path);
  }

  private static void requireSuccess(List<Outcome> outcomes) {
    List<String> reasons = new ArrayList<>();
    int exitCode = Failures.BAD_DATA;
    for (Outcome outcome : outcomes) {
      if (outcome.status() == Status.FAILED || outcome.status() == Status.EXPECTATION_FAILED) {
        reasons.add(reason(outcome.stage(), String.valueOf(outcome.message())));
      }
      exitCode =
          outcome.status() == Status.EXPECTATION_FAILED ? Failures.EXPECTATION_FAILED : exitCode;
    }
    if (!reasons.isEmpty()) {
      throw new RunFailure(exitCode, reasons);
    }
  }

  private static String reason(Stage stage, String message) {
    return "flow " + stage.flow() + ", " + stage.target().name() + ": " + message;
  }
}
