package dev.sluice.internal.predicate;

import dev.sluice.internal.Branchless;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.type.WideIntegers;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;

/**
 * Keeps the decimals of more than 18 digits whose unscaled value lies from {@code low} to {@code
 * high}.
 */
record WideRange(BigInteger low, BigInteger high) implements ValueTest {
  @Override
  public Sieve open(Values values) {
    Values.Fixed column = (Values.Fixed) values;
    long[] start = WideIntegers.limbs(low, column.width());
    long[] span = WideIntegers.limbs(high.subtract(low), column.width());
    return (morsel, live) -> {
      for (int w = 0; w < morsel.wordCount(); w++) {
        long outside = 0;
        for (long rest = live[w]; rest != 0; rest &= rest - 1) {
          int bit = Long.numberOfTrailingZeros(rest);
          outside |=
              isOutside(column.data(), morsel.firstRow() + w * Long.SIZE + bit, start, span) << bit;
        }
        live[w] &= ~outside;
      }
    };
  }

  /** As in {@link IntegerRange}, limb by limb: whether {@code span - (value - start)} borrows. */
  private static long isOutside(MemorySegment data, long row, long[] start, long[] span) {
    long borrow = 0;
    long exceeds = 0;
    for (int i = 0; i < start.length; i++) {
      long limb = Segments.integer(data, Long.BYTES, row * start.length + i);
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
