package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Branchless;
import dev.sluice.internal.Region;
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
  private static final BigInteger LONG_MIN = BigInteger.valueOf(Long.MIN_VALUE);
  private static final BigInteger LONG_MAX = BigInteger.valueOf(Long.MAX_VALUE);

  @Override
  public Sieve open(Values values) {
    Values.Fixed column = (Values.Fixed) values;
    int width = column.width();
    Region data = new Region(column.data());
    long[] start = WideIntegers.limbs(low, width);
    long[] span = WideIntegers.limbs(high.subtract(low), width);
    Sieve exact = Sieve.rowByRow((row, _) -> isOutside(data, row, start, span) == 0);
    boolean holdsLongs = low.compareTo(LONG_MAX) <= 0 && high.compareTo(LONG_MIN) >= 0;
    Sieve narrow =
        (holdsLongs
                ? new IntegerRange(low.max(LONG_MIN).longValue(), high.min(LONG_MAX).longValue())
                : ValueTest.NONE)
            .open(values);
    // Columns are often declared far wider than their values are.
    return (morsel, live) -> {
      MemorySegment part =
          column.data().asSlice((long) morsel.firstRow() * width, (long) morsel.rowCount() * width);
      boolean dense = Density.favoursVectors(morsel.rowCount(), live, Long.BYTES);
      ((dense && allFitLongs(part, width)) ? narrow : exact).keep(morsel, live);
    };
  }

  private static boolean allFitLongs(MemorySegment segment, int width) {
    MemorySegment data = Segments.local(segment);
    // A value fits if each further limb is the sign of the one before it.
    long excess = 0;
    for (int pair = 0; pair < (int) (data.byteSize() / 16); pair++) {
      excess |=
          data.get(JAVA_LONG_UNALIGNED, 16L * pair + 8)
              ^ (data.get(JAVA_LONG_UNALIGNED, 16L * pair) >> 63);
    }
    for (long at = 16; width > 16 && at < data.byteSize(); at += width) {
      excess |= data.get(JAVA_LONG_UNALIGNED, at) ^ (data.get(JAVA_LONG_UNALIGNED, at - 8) >> 63);
    }
    return excess == 0;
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
