package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Flags;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.OffsetVectors;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Tests strings with offsets by their length and by one word of their bytes, in whole words of
 * rows. It needs {@linkplain Simd vectors}.
 */
public final class StringWords {
  /** What a row costs here, as bytes of a plain vector loop. */
  private static final int BYTES_PER_ROW = 16;

  private final MemorySegment data;
  private final Offsets offsets;
  private final int words;

  /** Tests so many words of rows, from a first one on. */
  public StringWords(Values.Bytes column, int firstRow, int words) {
    this.data = column.data();
    this.offsets = column.offsets().from(firstRow);
    this.words = words;
    Objects.checkFromToIndex(0, offsets.get((long) words * Long.SIZE), data.byteSize());
  }

  /** Whether a morsel suits these tests, and has enough live rows to repay them. */
  static boolean suits(Morsel morsel, long[] live) {
    int rows = morsel.rowCount();
    return rows % Long.SIZE == 0 && Density.favoursVectors(rows, live, BYTES_PER_ROW);
  }

  /** Keeps the strings of a length, or more. This reads no text, and often rules out most rows. */
  public void keepLength(int length, boolean orMore, long[] live) {
    Offsets.checkAscending(
        OffsetVectors.keepLengths(offsets.segment(), offsets.width(), length, orMore, live, words));
  }

  /**
   * Keeps the strings that have a word, in the bits of a mask, at an index from their start or, if
   * that is negative, from their end. The live strings must be long enough.
   */
  public void keepWord(int index, long word, long mask, long[] live) {
    char[] rows = Scratch.ofThread().rows;
    byte[] flags = Scratch.ofThread().flagsByRow;
    int count = Bits.count(live, words);
    RowList.decode(live, 0, words, count, rows);
    Offsets bounds = index < 0 ? offsets.from(1) : offsets;
    int roomy = bounds.countUpTo(data.byteSize() - index - Long.BYTES, rows, count);
    Apart.run(() -> flag(bounds, index, word, mask, rows, roomy, flags));
    for (int i = roomy; i < count; i++) {
      long found = Segments.paddedLong(data, bounds.get(rows[i]) + index);
      flags[rows[i]] = (byte) Branchless.isZero((found ^ word) & mask);
    }
    Flags.keep(live, 0, words, flags);
  }

  private void flag(
      Offsets bounds, long index, long word, long mask, char[] rows, int count, byte[] flags) {
    MemorySegment starts = Segments.local(bounds.segment());
    MemorySegment bytes = Segments.local(data);
    boolean wide = offsets.width() == Long.BYTES;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      long start =
          wide
              ? starts.get(JAVA_LONG_UNALIGNED, 8L * row)
              : starts.get(JAVA_INT_UNALIGNED, 4L * row);
      flags[row] =
          (byte) Branchless.isZero((bytes.get(JAVA_LONG_UNALIGNED, start + index) ^ word) & mask);
    }
  }
}
