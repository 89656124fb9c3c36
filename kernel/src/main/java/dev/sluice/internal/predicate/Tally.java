package dev.sluice.internal.predicate;

import java.util.Arrays;

/** The rows that reached each step, and those that each lost to NULL. */
public final class Tally {
  private final long[] reached;
  private final long[] nulls;

  public Tally(int steps) {
    reached = new long[steps + 1];
    nulls = new long[steps];
  }

  /** The rows that reached a step. One past the last step, those that were kept. */
  public long reached(int step) {
    return reached[step];
  }

  public long nulls(int step) {
    return nulls[step];
  }

  void enter(int rows) {
    reached[0] += rows;
  }

  void pass(int step, int rows, int nullRows) {
    reached[step + 1] += rows;
    nulls[step] += nullRows;
  }

  void add(Tally other) {
    Arrays.setAll(reached, i -> reached[i] + other.reached[i]);
    Arrays.setAll(nulls, i -> nulls[i] + other.nulls[i]);
  }
}
