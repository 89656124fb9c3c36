package dev.sluice.internal.predicate;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Flags;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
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
      if (width >= Float.BYTES && Density.favoursVectors(morsel.rowCount(), live, width)) {
        done = morsel.rowCount() / Long.SIZE;
        if (low > Double.NEGATIVE_INFINITY || high == Double.POSITIVE_INFINITY) {
          keepSide(data, width, low, true, live, done);
        }
        if (high < Double.POSITIVE_INFINITY) {
          keepSide(data, width, high, false, live, done);
        }
      }
      if (done < morsel.wordCount()) {
        MemorySegment rest = data.asSlice((long) done * Long.SIZE * width);
        int count = RowList.toTest(rest, width, live, done, morsel.wordCount());
        Apart.run(() -> flagOutside(rest, width, count));
        Flags.clear(live, done, morsel.wordCount() - done, Scratch.ofThread().flagsByRow);
      }
    };
  }

  /** Most ranges have one finite end, so the vector loops test one end at a time. */
  private static void keepSide(
      MemorySegment data, int width, double bound, boolean above, long[] live, int words) {
    if (width == Float.BYTES) {
      float narrow = above ? floatAtOrAbove(bound) : -floatAtOrAbove(-bound);
      Apart.run(() -> RangeVectors.keepFloats(data, narrow, above, live, words));
    } else {
      Apart.run(() -> RangeVectors.keepDoubles(data, bound, above, live, words));
    }
  }

  private static float floatAtOrAbove(double value) {
    float nearest = (float) value;
    return nearest < value ? Math.nextUp(nearest) : nearest;
  }

  private void flagOutside(MemorySegment segment, int width, int count) {
    MemorySegment data = Segments.local(segment);
    char[] rows = Scratch.ofThread().rows;
    byte[] outside = Scratch.ofThread().flagsByRow;
    long start = rank(low == 0 ? -0.0 : low);
    long span = rank(high == 0 ? 0.0 : high) - start;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      outside[row] =
          (byte)
              Branchless.isBelowUnsigned(span, rank(Segments.floating(data, width, row)) - start);
    }
  }

  /** An integer in the order of the floats, with the NaNs beyond the infinities. */
  private static long rank(double value) {
    long bits = Double.doubleToRawLongBits(value);
    return bits ^ (bits >> 63 >>> 1);
  }
}
