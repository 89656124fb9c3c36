package dev.sluice.sparkbench;

import dev.sluice.sparkpeer.LocalSpark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs the cases each way by turns, checks that the counts agree, and prints a table. */
final class Race {
  private static final List<String> INPUTS = List.of("arrow", "parquet", "rows");
  private static final int WARM_UPS = 2;
  private static final int RUNS = 5;

  /**
   * A way of Spark's that took this many times as long as another is not run again. The first run,
   * which is cold, may take twice that.
   */
  private static final double HOPELESS = 1.5;

  private Race() {}

  /** Takes the data folder, and then any inputs and cases to choose. */
  static void main(String[] args) throws InterruptedException {
    List<String> chosen = List.of(args).subList(1, args.length);
    List<String> inputs = INPUTS.stream().filter(chosen::contains).toList();
    List<Case> cases = Case.ALL.stream().filter(job -> chosen.contains(job.name())).toList();
    if (inputs.size() + cases.size() < chosen.size()) {
      List<String> names = Case.ALL.stream().map(Case::name).toList();
      System.err.println("Choose among the inputs " + INPUTS + " and the cases " + names);
      System.exit(2);
    }
    SparkSession spark = LocalSpark.local(Runtime.getRuntime().availableProcessors()).getOrCreate();
    IO.println(
        "| Input | Case | Rows | Kept | Sluice | observe | Two passes | Accumulators | Ratio |");
    IO.println("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (String form : inputs.isEmpty() ? INPUTS : inputs) {
      Dataset<Row> input = Orders.read(spark, Path.of(args[0]), form);
      List<Case> jobs = cases.isEmpty() ? Case.ALL : cases;
      // Otherwise the first case would pay for compiling Spark's planner and this input's reader.
      var _ = race(input, jobs.getFirst());
      for (Case job : jobs) {
        IO.println("| " + form + " | " + job.name() + " | " + race(input, job) + " |");
      }
    }
    spark.stop();
  }

  private static String race(Dataset<Row> input, Case job) throws InterruptedException {
    Map<Way, List<Long>> millis = new EnumMap<>(Way.class);
    List<Way> running = new ArrayList<>(List.of(Way.values()));
    List<Long> counts = List.of();
    for (int round = 1; round <= WARM_UPS + RUNS; round++) {
      for (Way way : running) {
        long start = System.nanoTime();
        List<Long> found = way.run(input, job);
        millis
            .computeIfAbsent(way, _ -> new ArrayList<>())
            .add((System.nanoTime() - start) / 1_000_000);
        if (!counts.isEmpty() && !counts.equals(found)) {
          throw new IllegalStateException(way + " counted " + found + ", and Sluice " + counts);
        }
        counts = found;
      }
      if (round <= WARM_UPS) {
        double limit = (round < WARM_UPS ? 2 * HOPELESS : HOPELESS) * bestOfSpark(millis);
        running.removeIf(way -> way != Way.SLUICE && time(millis, way) > limit);
      }
    }
    List<String> cells = new ArrayList<>();
    cells.add(String.format(Locale.ROOT, "%,d", counts.getFirst()));
    cells.add(String.format(Locale.ROOT, "%.2f%%", 100.0 * counts.getLast() / counts.getFirst()));
    millis.keySet().forEach(way -> cells.add(String.format(Locale.ROOT, "%,d", time(millis, way))));
    double ratio = (double) bestOfSpark(millis) / time(millis, Way.SLUICE);
    cells.add(String.format(Locale.ROOT, "%.2f×", ratio));
    return String.join(" | ", cells);
  }

  private static long bestOfSpark(Map<Way, List<Long>> millis) {
    return millis.keySet().stream()
        .filter(way -> way != Way.SLUICE)
        .mapToLong(way -> time(millis, way))
        .min()
        .orElseThrow();
  }

  /** The median after the warm-up, or the best warm-up of a way that was dropped. */
  private static long time(Map<Way, List<Long>> millis, Way way) {
    List<Long> all = millis.getOrDefault(way, List.of());
    return all.size() <= WARM_UPS
        ? Collections.min(all)
        : all.stream().skip(WARM_UPS).sorted().toList().get(RUNS / 2);
  }
}
