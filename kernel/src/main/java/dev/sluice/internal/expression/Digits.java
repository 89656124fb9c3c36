package dev.sluice.internal.expression;

/** The powers of ten that a long holds. */
public final class Digits {
  /** A long holds every number of this many digits. */
  public static final int IN_LONG = 18;

  private static final long[] POWERS = new long[IN_LONG + 1];

  static {
    for (int n = 0; n < POWERS.length; n++) {
      POWERS[n] = n == 0 ? 1 : 10 * POWERS[n - 1];
    }
  }

  private Digits() {}

  public static long power(int exponent) {
    return POWERS[exponent];
  }
}
