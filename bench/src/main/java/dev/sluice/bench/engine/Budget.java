package dev.sluice.bench.engine;

import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Group;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * How long to repeat a case: for {@code millis} and at least five times, but never starting another
 * run after {@code mostMillis}. The scripts in {@code peers/} follow the same rule.
 */
public record Budget(int millis, int mostMillis) implements Serializable {

  private static final int WANTED_RUNS = 5;

  /** A median time, and what the work returned. */
  record Timing(double millis, long rows) {}

  /** A form is given up once two runs show it to be this many times slower than another. */
  private static final int FAR_BEHIND = 2;

  /**
   * A generated table has about an eighth of the others' rows, so its runs are that much shorter.
   */
  private static final int GENERATED_DIVISOR = 4;

  public Budget(int millis) {
    this(millis, WANTED_RUNS * millis);
  }

  /** The budget of one case. */
  Budget of(Case c) {
    return c.group() == Group.GENERATED ? new Budget(millis / GENERATED_DIVISOR, mostMillis) : this;
  }

  /** The fastest of some ways to do the same work. */
  Timing fastest(List<Callable<Long>> forms) throws Exception {
    var best = new Timing(Double.POSITIVE_INFINITY, Measurement.NO_ROWS);
    for (Callable<Long> form : forms) {
      Timing timing = time(form, FAR_BEHIND * best.millis());
      if (best.rows() != Measurement.NO_ROWS && timing.rows() != best.rows()) {
        throw new IllegalStateException(
            "Its forms keep " + best.rows() + " and " + timing.rows() + " rows");
      }
      best = timing.millis() < best.millis() ? timing : best;
    }
    return best;
  }

  Timing time(Callable<Long> work) throws Exception {
    return time(work, Double.POSITIVE_INFINITY);
  }

  private Timing time(Callable<Long> work, double hopelessMillis) throws Exception {
    List<Double> times = new ArrayList<>();
    long start = System.nanoTime();
    long rows;
    do {
      long before = System.nanoTime();
      rows = work.call();
      times.add(millisSince(before));
    } while (allowsAnother(times.size(), start)
        && (times.size() < 2 || Collections.min(times) < hopelessMillis));
    return new Timing(warmMedian(times), rows);
  }

  /** Whether to go on after this many runs, the first of which began at {@code startNanos}. */
  public boolean allowsAnother(int runs, long startNanos) {
    return millisSince(startNanos) < (runs < WANTED_RUNS ? mostMillis : millis);
  }

  /** The time since a reading of {@link System#nanoTime}. */
  public static double millisSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e6;
  }

  /** The lower median of the later half of the runs. The earlier half is their warm-up. */
  public static double warmMedian(List<Double> times) {
    List<Double> warm = times.stream().skip(times.size() / 2).sorted().toList();
    return warm.get((warm.size() - 1) / 2);
  }
}
