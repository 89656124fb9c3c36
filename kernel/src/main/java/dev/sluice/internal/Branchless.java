package dev.sluice.internal;

/**
 * Comparisons that give 1 or 0 by arithmetic. The compiler turns a conditional into a branch when
 * earlier data made it look predictable, and then mispredicts on the next column.
 */
public final class Branchless {
  private Branchless() {}

  public static long isZero(long value) {
    return (long) Long.numberOfLeadingZeros(value) >>> 6;
  }

  public static long isBelowUnsigned(long left, long right) {
    return ((~left & right) | (~(left ^ right) & (left - right))) >>> 63;
  }

  /** -1, 0 or 1. */
  public static int compareUnsigned(long left, long right) {
    return (int) (isBelowUnsigned(right, left) - isBelowUnsigned(left, right));
  }
}
