package dev.sluice.internal.predicate;

import dev.sluice.internal.Bits;
import dev.sluice.internal.simd.Simd;

/**
 * Chooses between testing whole words of rows with vectors and testing the live rows one by one.
 */
final class Density {
  /** Testing one row alone costs about as much as this many bytes in a vector loop. */
  private static final int BYTES_PER_LONE_ROW = 160;

  private Density() {}

  /** Whether to run a vector loop over all rows of a morsel, at about this many bytes each. */
  static boolean favoursVectors(int rows, long[] live, long bytesPerRow) {
    return Simd.suits(rows)
        && (long) Bits.count(live, Bits.words(rows)) * BYTES_PER_LONE_ROW >= rows * bytesPerRow;
  }
}
