package dev.sluice.internal.expression;

import java.util.List;

/** The fields of an interval type, from the largest. */
public enum IntervalUnit {
  YEAR(12, ""),
  MONTH(1, "-"),
  DAY(86_400_000_000L, ""),
  HOUR(3_600_000_000L, " "),
  MINUTE(60_000_000, ":"),
  SECOND(1_000_000, ":");

  private static final List<IntervalUnit> RANKED = List.of(values());

  /** In months for YEAR and MONTH, and in microseconds for the rest. */
  public final long size;

  /** What stands between this field and the one before it. */
  public final String separator;

  IntervalUnit(long size, String separator) {
    this.size = size;
    this.separator = separator;
  }

  public static IntervalUnit ofRank(int rank) {
    return RANKED.get(rank);
  }

  public static List<IntervalUnit> of(Type interval) {
    return RANKED.subList(interval.precision(), interval.scale() + 1);
  }

  public int rank() {
    return RANKED.indexOf(this);
  }

  public boolean countsMonths() {
    return this == YEAR || this == MONTH;
  }
}
