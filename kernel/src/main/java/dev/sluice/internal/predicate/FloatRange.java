package dev.sluice.internal.predicate;

import dev.sluice.internal.Branchless;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.Region;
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
      if (width >= Float.BYTES && Density.favoursVectors(morsel.rowCount(), live, width)) {
        done = morsel.rowCount() / Long.SIZE;
        if (low > Double.NEGATIVE_INFINITY || high == Double.POSITIVE_INFINITY) {
          keepSide(data, width, low, true, live, done);
        }
        if (high < Double.POSITIVE_INFINITY) {
          keepSide(data, width, high, false, live, done);
        }
      } else {
        Prefetch.rows(data, width, live, morsel.wordCount());
      }
      keepRows(new Region(data), width, live, done, morsel.wordCount());
    };
  }

  /** Most ranges have one finite end, so the vector loops test one end at a time. */
  private static void keepSide(
      MemorySegment data, int width, double bound, boolean above, long[] live, int words) {
    if (width == Float.BYTES) {
      RangeVectors.keepFloats(
          data, above ? floatAtOrAbove(bound) : -floatAtOrAbove(-bound), above, live, words);
    } else {
      RangeVectors.keepDoubles(data, bound, above, live, words);
    }
  }

  private static float floatAtOrAbove(double value) {
    float nearest = (float) value;
    return nearest < value ? Math.nextUp(nearest) : nearest;
  }

  private void keepRows(Region data, int width, long[] live, int fromWord, int toWord) {
    long start = rank(low == 0 ? -0.0 : low);
    long span = rank(high == 0 ? 0.0 : high) - start;
    for (int w = fromWord; w < toWord; w++) {
      long outside = low > high ? -1L : 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        outside |=
            Branchless.isBelowUnsigned(
                    span,
                    rank(value(data.word((long) (w * Long.SIZE + bit) * width), width)) - start)
                << bit;
      }
      live[w] &= ~outside;
    }
  }

  private static double value(long bits, int width) {
    return width == Double.BYTES
        ? Double.longBitsToDouble(bits)
        : width == Float.BYTES
            ? Float.intBitsToFloat((int) bits)
            : Float.float16ToFloat((short) bits);
  }

  /** An integer in the order of the floats, with the NaNs beyond the infinities. */
  private static long rank(double value) {
    long bits = Double.doubleToRawLongBits(value);
    return bits ^ (bits >> 63 >>> 1);
  }
}
