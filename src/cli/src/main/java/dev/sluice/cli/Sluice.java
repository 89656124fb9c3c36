package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Filter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Schema;

/** The entry point: finds the subcommand and runs it. */
public final class Sluice {
  private static final List<Command> COMMANDS =
      List.of(new FilterCommand(), new SchemaCommand(), new RunCommand(), new CompletionCommand());

  private Sluice() {}

  /** Runs the command, and exits with its code. */
  public static void main(String[] args) {
    if (!Failures.isDebugging()) {
      // Libraries print stack traces here. The command has a stream of its own.
      System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    }
    // Arrow's Schema builds a Jackson mapper on first use: 50 ms that another core can spend now.
    Thread.ofPlatform().daemon().start(() -> new Schema(List.of()).getFields());
    Thread.ofPlatform().daemon().start(HeapKeeper::watch);
    int exitCode = run(List.of(args), Streams.standard());
    // System.exit first searches every jar for a logger, so a run that can simply end does.
    if (exitCode != Failures.DONE || hasLingeringThreads()) {
      System.exit(exitCode);
    }
  }

  private static boolean hasLingeringThreads() {
    return Thread.getAllStackTraces().keySet().stream().filter(thread -> !thread.isDaemon()).count()
        > 1;
  }

  /** Runs the command, and returns its exit code. */
  static int run(List<String> words, Streams streams) {
    try {
      if (words.isEmpty()) {
        help().lines().forEach(streams.err()::line);
        return Failures.BAD_USAGE;
      }
      dispatch(words.getFirst(), words.subList(1, words.size()), streams);
      streams.outText().check();
      return Failures.DONE;
    } catch (IOException | RuntimeException | Error failure) {
      return Failures.report(failure, streams.err());
    }
  }

  private static void dispatch(String name, List<String> rest, Streams streams) throws IOException {
    switch (name) {
      case "--version", "-V" -> streams.print(version());
      case "--help", "-h", "help" ->
          streams.print(rest.isEmpty() ? help() : command(rest.getFirst()).usage().help());
      default -> {
        Command command = command(name);
        Usage usage = command.usage();
        Arguments arguments = Arguments.parse(usage, rest);
        if (arguments.has(Arguments.HELP)) {
          streams.print(usage.help());
        } else {
          command.run(arguments, streams);
        }
      }
    }
  }

  private static Command command(String name) {
    for (Command command : COMMANDS) {
      if (command.usage().name().equals(name)) {
        return command;
      }
    }
    throw UsageException.unknown("command", name, usages().stream().map(Usage::name).toList());
  }

  static List<Usage> usages() {
    return COMMANDS.stream().map(Command::usage).toList();
  }

  private static String help() {
    var commands = new StringBuilder();
    for (Usage usage : usages()) {
      commands.append("  %-12s%s\n".formatted(usage.name(), usage.summary()));
    }
    return """
        Usage: sluice COMMAND [ARGUMENT...]

        Filters CSV, JSON, Parquet, Arrow and Delta, and tells why rows were removed.

        Commands:
        %s
        Try:
          sluice filter examples/customers.csv -w 'age > 18' -w 'status = active'
          sluice filter --help
          sluice --version

        Exit codes: 0 done, even with no rows; 1 bad data or I/O; 2 a bad option, condition or
        configuration; 3 a pipeline's expect_or_fail.
        """
        .formatted(commands);
  }

  private static String version() {
    VectorModule.load();
    return "sluice %s (Java %s, %s path)\n"
        .formatted(
            Objects.requireNonNullElse(
                Sluice.class.getPackage().getImplementationVersion(), "unpackaged"),
            Runtime.version(),
            Filter.isVectorized() ? "vector" : "scalar");
  }
}
