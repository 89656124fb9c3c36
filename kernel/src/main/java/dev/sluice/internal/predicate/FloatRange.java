package dev.sluice.internal.predicate;

import dev.sluice.internal.Branchless;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.RangeVectors;
import java.lang.foreign.MemorySegment;

/** Keeps the floats from {@code low} to {@code high} by IEEE comparison, which no NaN passes. */
record FloatRange(double low, double high) implements ValueTest {
  @Override
  public Sieve open(Values values) {
    Values.Fixed column = (Values.Fixed) values;
    int width = column.width();
    return (morsel, live) -> {
      MemorySegment data =
          column.data().asSlice((long) morsel.firstRow() * width, (long) morsel.rowCount() * width);
      int done = 0;
      if (width >= Float.BYTES && Density.favoursVectors(morsel, live, width)) {
        done = morsel.rowCount() / Long.SIZE;
        if (width == Float.BYTES) {
          RangeVectors.keepFloats(data, floatAtOrAbove(low), -floatAtOrAbove(-high), live, done);
        } else {
          RangeVectors.keepDoubles(data, low, high, live, done);
        }
      }
      keepRows(data, width, live, done, morsel.wordCount());
    };
  }

  private static float floatAtOrAbove(double value) {
    float nearest = (float) value;
    return nearest < value ? Math.nextUp(nearest) : nearest;
  }

  private void keepRows(MemorySegment data, int width, long[] live, int fromWord, int toWord) {
    long start = rank(low == 0 ? -0.0 : low);
    long span = rank(high == 0 ? 0.0 : high) - start;
    for (int w = fromWord; w < toWord; w++) {
      long outside = low > high ? -1L : 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        outside |=
            Branchless.isBelowUnsigned(
                    span, rank(Segments.floating(data, width, w * Long.SIZE + bit)) - start)
                << bit;
      }
      live[w] &= ~outside;
    }
  }

  /** An integer in the order of the floats, with the NaNs beyond the infinities. */
  private static long rank(double value) {
    long bits = Double.doubleToRawLongBits(value);
    return bits ^ (bits >> 63 >>> 1);
  }
}
