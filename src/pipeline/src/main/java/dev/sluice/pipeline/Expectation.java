package dev.sluice.pipeline;

import java.util.Locale;

/**
 * A named data quality rule.
 *
 * @param condition Spark SQL that good rows make TRUE; for a quarantine rule, bad rows
 * @param file where it stands
 */
public record Expectation(String name, Action action, String condition, String file) {
  /** What becomes of a row that fails the rule, besides being counted. */
  public enum Action {
    /** Nothing. */
    EXPECT,
    /** It goes to the quarantine table instead of the main one. */
    EXPECT_OR_DROP,
    /** The stage stops and commits nothing. */
    EXPECT_OR_FAIL,
    /** It goes to the quarantine table as well as the main one. */
    EXPECT_OR_QUARANTINE;

    /** The name as files spell it. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
