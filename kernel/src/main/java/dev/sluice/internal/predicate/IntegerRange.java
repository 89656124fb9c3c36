package dev.sluice.internal.predicate;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.RangeVectors;
import java.lang.foreign.MemorySegment;

/**
 * Keeps the integers from {@code low} to {@code high}. The test is one wrapping subtraction and one
 * unsigned comparison, so signed and unsigned columns need no separate kernels.
 */
record IntegerRange(long low, long high) implements ValueTest {
  @Override
  public Sieve open(Values values) {
    Values.Fixed column = (Values.Fixed) values;
    int width = column.width();
    return (morsel, live) -> {
      MemorySegment data =
          column.data().asSlice((long) morsel.firstRow() * width, (long) morsel.rowCount() * width);
      int done = 0;
      if (width <= Long.BYTES && Density.favoursVectors(morsel, live, width)) {
        done = morsel.rowCount() / Long.SIZE;
        RangeVectors.keepIntegers(data, width, low, high - low, live, done);
      }
      keepRows(data, width, live, done, morsel.wordCount());
    };
  }

  private void keepRows(MemorySegment data, int width, long[] live, int fromWord, int toWord) {
    long mask = Bits.lowest(width * Byte.SIZE);
    long span = high - low;
    for (int w = fromWord; w < toWord; w++) {
      long outside = 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        long distance = (Segments.integer(data, width, w * Long.SIZE + bit) - low) & mask;
        outside |= Branchless.isBelowUnsigned(span, distance) << bit;
      }
      live[w] &= ~outside;
    }
  }
}
