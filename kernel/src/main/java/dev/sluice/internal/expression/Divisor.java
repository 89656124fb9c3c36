package dev.sluice.internal.expression;

import java.math.BigInteger;

/** Divides by a positive constant with one multiplication, as a compiler does for a literal. */
public final class Divisor {
  private final long divisor;
  private final long multiplier;
  private final int shift;
  private final long intMultiplier;

  public Divisor(long divisor) {
    this.divisor = divisor;
    shift = Long.SIZE - Long.numberOfLeadingZeros(divisor - 1);
    multiplier =
        BigInteger.ONE
                .shiftLeft(Long.SIZE - 1 + shift)
                .divide(BigInteger.valueOf(divisor))
                .longValue()
            + 1;
    intMultiplier = shift < Integer.SIZE ? (1L << (Integer.SIZE - 1 + shift)) / divisor + 1 : 0;
  }

  public long floorDiv(long dividend) {
    long sign = dividend >> 63;
    return Math.unsignedMultiplyHigh(multiplier, (dividend ^ sign) << 1) >>> shift ^ sign;
  }

  public long floorMod(long dividend) {
    return dividend - floorDiv(dividend) * divisor;
  }

  /** Rounds toward zero. */
  public long divide(long dividend) {
    return floorDiv(dividend + ((divisor - 1) & (dividend >> 63)));
  }

  /** Has the sign of the dividend. */
  public long remainder(long dividend) {
    return dividend - divide(dividend) * divisor;
  }

  /** The same in half the instructions, where both the dividend and the divisor are ints. */
  public long remainderOfInt(long dividend) {
    return dividend
        - (((dividend * intMultiplier) >> (Integer.SIZE - 1 + shift)) - (dividend >> 63)) * divisor;
  }
}
