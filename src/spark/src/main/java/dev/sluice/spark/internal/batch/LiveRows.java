package dev.sluice.spark.internal.batch;

import dev.sluice.Selection;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a batch that reach a step. No other cell has to be converted.
 *
 * @param total the rows in the batch
 * @param selection null if all are live
 */
record LiveRows(int total, int count, @Nullable Selection selection) {
  /** Copying a column whole costs as much as picking one row in this many. */
  private static final int DENSE_SHARE = 16;

  /** Whether a column that can be copied in bulk should be. */
  boolean areDense() {
    return count >= total / DENSE_SHARE;
  }

  /** Whether decoding every cell costs less than picking the live ones. */
  boolean areMost() {
    return count > total / 2;
  }

  /** The live rows that are not NULL, ascending. The target is marked valid just there. */
  int[] present(ColumnVector source, FieldVector target) {
    int[] rows = (selection == null ? Selection.all(total) : selection).toIndices();
    long[] valid = new long[Bits.words(total)];
    boolean hasNull = source.hasNull();
    int found = 0;
    for (int row : rows) {
      int present = hasNull && source.isNullAt(row) ? 0 : 1;
      valid[row / Long.SIZE] |= (long) present << row;
      rows[found] = row;
      found += present;
    }
    setValidity(target, valid);
    return found == rows.length ? rows : Arrays.copyOf(rows, found);
  }

  /** Marks the target valid wherever the source is, live or not. */
  void copyValidity(ColumnVector source, FieldVector target) {
    if (!source.hasNull()) {
      Segments.of(target.getValidityBuffer()).asSlice(0, Bits.bytes(total)).fill((byte) -1);
      return;
    }
    long[] valid = new long[Bits.words(total)];
    for (int w = 0; w < valid.length; w++) {
      long word = 0;
      for (int row = w * Long.SIZE, end = Math.min(total, row + Long.SIZE); row < end; row++) {
        word |= (source.isNullAt(row) ? 0L : 1L) << row;
      }
      valid[w] = word;
    }
    setValidity(target, valid);
  }

  private void setValidity(FieldVector target, long[] valid) {
    MemorySegment.copy(
        MemorySegment.ofArray(valid),
        0,
        Segments.of(target.getValidityBuffer()),
        0,
        Bits.bytes(total));
  }
}
