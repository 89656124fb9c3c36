package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.OffsetVectors;
import java.util.Objects;

/**
 * Tests strings with offsets by their length alone, which often rules out most. It needs
 * {@linkplain Simd vectors}.
 */
final class StringLengths {
  /** What a row costs here, as bytes of a plain vector loop. */
  private static final int BYTES_PER_ROW = 16;

  private StringLengths() {}

  /** Whether a morsel suits this test, and has enough live rows to repay it. */
  static boolean suits(Morsel morsel, long[] live) {
    int rows = morsel.rowCount();
    return rows % Long.SIZE == 0 && Density.favoursVectors(rows, live, BYTES_PER_ROW);
  }

  /** Keeps the strings of a length, or more, and returns the OR of all rows' lengths. */
  static long keep(Values.Bytes column, Morsel morsel, int length, boolean orMore, long[] live) {
    Offsets offsets = column.offsets().from(morsel.firstRow());
    Objects.checkFromToIndex(0, offsets.get(morsel.rowCount()), column.data().byteSize());
    long lengths =
        OffsetVectors.keepLengths(
            offsets.segment(), offsets.width(), length, orMore, live, morsel.wordCount());
    Offsets.checkAscending(lengths);
    return lengths;
  }
}
