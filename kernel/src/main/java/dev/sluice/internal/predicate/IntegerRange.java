package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Flags;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.RangeVectors;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps the integers from {@code low} to {@code high}. The test is one wrapping subtraction and one
 * unsigned comparison, so signed and unsigned columns need no separate kernels.
 */
public record IntegerRange(long low, long high) implements ValueTest {
  /** Up to this many ranges are faster to test one by one than as a set. */
  static final int MAX_APART = 3;

  /** Keeps the integers in any of a few ranges. */
  static ValueTest anyOf(List<IntegerRange> ranges) {
    if (ranges.size() <= 1) {
      return ranges.isEmpty() ? ValueTest.NONE : ranges.getFirst();
    }
    return values -> {
      List<Sieve> sieves = ranges.stream().map(range -> range.open(values)).toList();
      return (morsel, live) -> {
        Scratch scratch = Scratch.ofThread();
        int words = morsel.wordCount();
        long[] all = scratch.borrowCopy(live, words);
        Arrays.fill(live, 0, words, 0);
        for (Sieve sieve : sieves) {
          long[] kept = scratch.borrowCopy(all, words);
          sieve.keep(morsel, kept);
          Bits.or(live, kept, words);
          scratch.giveBack(kept);
        }
        scratch.giveBack(all);
      };
    };
  }

  @Override
  public Sieve open(Values values) {
    Values.Fixed column = (Values.Fixed) values;
    int width = column.width();
    return (morsel, live) ->
        keep(
            column
                .data()
                .asSlice((long) morsel.firstRow() * width, (long) morsel.rowCount() * width),
            width,
            morsel.rowCount(),
            live);
  }

  /** Narrows the live rows of a morsel, whose values are the whole segment. */
  public void keep(MemorySegment data, int width, int rows, long[] live) {
    int done = 0;
    if (Density.favoursVectors(rows, live, width)) {
      done = rows / Long.SIZE;
      RangeVectors.keepIntegers(data, width, low, high - low, live, done);
    }
    if (done < Bits.words(rows)) {
      MemorySegment rest = data.asSlice((long) done * Long.SIZE * width);
      int count = RowList.toTest(rest, width, live, done, Bits.words(rows));
      if (width == Integer.BYTES && count == rest.byteSize() / width) {
        Apart.run(() -> flagEveryInt(rest, count));
      } else {
        Apart.run(() -> flagOutside(rest, width, count));
      }
      Flags.clear(live, done, Bits.words(rows) - done, Scratch.ofThread().flagsByRow);
    }
  }

  /** The commonest case without vectors, at a third of the general cost. */
  private void flagEveryInt(MemorySegment segment, int count) {
    MemorySegment data = Segments.local(segment);
    byte[] outside = Scratch.ofThread().flagsByRow;
    int least = (int) low;
    long span = high - low;
    for (int row = 0; row < count; row++) {
      long above = Integer.toUnsignedLong(data.get(JAVA_INT_UNALIGNED, 4L * row) - least);
      outside[row] = (byte) ((span - above) >>> 63);
    }
  }

  private void flagOutside(MemorySegment segment, int width, int count) {
    MemorySegment data = Segments.local(segment);
    char[] rows = Scratch.ofThread().rows;
    byte[] outside = Scratch.ofThread().flagsByRow;
    long mask = Bits.lowestBytes(width);
    long span = high - low;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      outside[row] =
          (byte)
              Branchless.isBelowUnsigned(span, (Segments.integer(data, width, row) - low) & mask);
    }
  }
}
