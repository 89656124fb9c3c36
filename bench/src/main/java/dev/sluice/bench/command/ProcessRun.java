package dev.sluice.bench.command;

import dev.sluice.bench.engine.Budget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * One whole run of a process.
 *
 * @param peakBytes the most memory that it and its children held, besides mapped files
 */
record ProcessRun(double millis, long peakBytes) {
  private static final Duration SAMPLE_EVERY = Duration.ofMillis(20);

  static ProcessRun of(ProcessBuilder command, Path log) throws IOException, InterruptedException {
    command.redirectErrorStream(true).redirectOutput(log.toFile());
    long start = System.nanoTime();
    Process process = command.start();
    long peak = 0;
    // The system's own high-water mark would count mapped files.
    while (!process.waitFor(SAMPLE_EVERY)) {
      peak = Math.max(peak, anonymousBytes(Path.of("/proc", String.valueOf(process.pid()))));
    }
    double millis = Budget.millisSince(start);
    if (process.exitValue() != 0) {
      throw new IOException("exit " + process.exitValue() + ": " + Files.readString(log).strip());
    }
    return new ProcessRun(millis, peak);
  }

  private static long anonymousBytes(Path process) {
    try {
      List<String> status = Files.readAllLines(process.resolve("status"));
      String children =
          Files.readString(process.resolve("task/" + process.getFileName() + "/children"));
      return status.stream()
              .filter(line -> line.startsWith("RssAnon:"))
              .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
              .sum()
          + Stream.of(children.split(" "))
              .filter(child -> !child.isBlank())
              .mapToLong(child -> anonymousBytes(process.resolveSibling(child)))
              .sum();
    } catch (IOException _) {
      return 0; // It has just ended.
    }
  }
}
