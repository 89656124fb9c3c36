package dev.sluice.internal.simd;

/** A test of two lanes. All comparisons are these, swapped or negated. */
public enum Relation {
  EQUAL,
  LESS,
  AT_MOST,
  /** NaN equals NaN. */
  EQUAL_OR_BOTH_NAN,
  /** Everything is at most NaN. */
  AT_MOST_OR_RIGHT_NAN,
  /** Looks at the left lane alone. */
  ZERO
}
