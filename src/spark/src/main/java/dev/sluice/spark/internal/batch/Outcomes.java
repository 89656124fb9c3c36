package dev.sluice.spark.internal.batch;

/** Numbers what can become of a row in a run of steps, so that an array can count each case. */
public final class Outcomes {
  private Outcomes() {}

  /** The step's test was FALSE. */
  public static int falseAt(int step) {
    return 2 * step;
  }

  /** The step's test was NULL. */
  public static int nullAt(int step) {
    return 2 * step + 1;
  }

  /** The row passed all of this many steps. No outcome is greater. */
  public static int kept(int steps) {
    return 2 * steps;
  }
}
