package dev.sluice.internal.predicate;

import dev.sluice.internal.Branchless;
import dev.sluice.internal.Region;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.type.WideIntegers;
import java.math.BigInteger;

/**
 * Keeps the decimals of more than 18 digits whose unscaled value lies from {@code low} to {@code
 * high}.
 */
record WideRange(BigInteger low, BigInteger high) implements ValueTest {
  @Override
  public Sieve open(Values values) {
    Values.Fixed column = (Values.Fixed) values;
    Region data = new Region(column.data());
    long[] start = WideIntegers.limbs(low, column.width());
    long[] span = WideIntegers.limbs(high.subtract(low), column.width());
    return (morsel, live) -> {
      for (int w = 0; w < morsel.wordCount(); w++) {
        long outside = 0;
        for (long rest = live[w]; rest != 0; rest &= rest - 1) {
          int bit = Long.numberOfTrailingZeros(rest);
          outside |= isOutside(data, morsel.firstRow() + w * Long.SIZE + bit, start, span) << bit;
        }
        live[w] &= ~outside;
      }
    };
  }

  /** As in {@link IntegerRange}, limb by limb: whether {@code span - (value - start)} borrows. */
  private static long isOutside(Region data, long row, long[] start, long[] span) {
    long borrow = 0;
    long exceeds = 0;
    for (int i = 0; i < start.length; i++) {
      long limb = data.word((row * start.length + i) * Long.BYTES);
      long distance = limb - start[i] - borrow;
      borrow =
          Branchless.isBelowUnsigned(limb, start[i])
              | (Branchless.isZero(limb - start[i]) & borrow);
      exceeds =
          Branchless.isBelowUnsigned(span[i], distance)
              | (Branchless.isZero(span[i] - distance) & exceeds);
    }
    return exceeds;
  }
}
