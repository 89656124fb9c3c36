package dev.sluice.bench.engine;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The one JMH benchmark, which runs whichever case is current. JMH does not fork: this JVM is
 * already Sluice's own, and keeps its tables and its mixed profile from case to case.
 */
public class Jmh {

  private static final int ITERATIONS = 3;

  private static volatile @Nullable Callable<Long> current;

  static {
    // JMH's lock is for the whole machine, and would fail a run beside any other.
    System.setProperty("jmh.ignoreLock", "true");
  }

  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(TimeUnit.MILLISECONDS)
  public long filter() throws Exception {
    return Objects.requireNonNull(current).call();
  }

  /**
   * Samples compiled work for twice the budget, and at least three times. As with the peers, as
   * long again comes first and is not counted: JMH's thread is new, and so is its share of malloc's
   * heap.
   */
  static double medianMillis(Callable<Long> work, Budget budget) throws RunnerException {
    current = work;
    try {
      var options =
          new OptionsBuilder()
              .include(Jmh.class.getName())
              .forks(0)
              .warmupIterations(1)
              .warmupTime(TimeValue.milliseconds(2L * budget.millis()))
              .measurementIterations(ITERATIONS)
              .measurementTime(TimeValue.milliseconds(2L * budget.millis() / ITERATIONS))
              .shouldFailOnError(true)
              .verbosity(VerboseMode.SILENT)
              .build();
      return new Runner(options).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
    } finally {
      current = null;
    }
  }
}
