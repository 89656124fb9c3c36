package dev.sluice.pipeline;

/**
 * How far rules look beyond a row, which decides when a table must be rebuilt. The nearest is
 * first.
 */
public enum Reach {
  /** Not at all, so new rows can be added. */
  ROW,
  /** To the other rows of the input, as a window function does. */
  INPUT,
  /** To what may change between any two runs: the clock, or the tables of a subquery. */
  OUTSIDE
}
