package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.simd.Simd;

/**
 * Chooses between testing whole words of rows with vectors and testing the live rows one by one.
 */
final class Density {
  /** Fewer rows do not repay loading the Vector API, which is slow until it is compiled. */
  private static final int LEAST_VECTOR_ROWS = 512;

  /** Testing one row alone costs about as much as this many bytes in a vector loop. */
  private static final int BYTES_PER_LONE_ROW = 48;

  private Density() {}

  /** Whether to run a vector loop over all rows of a morsel, at about this many bytes each. */
  static boolean favoursVectors(Morsel morsel, long[] live, long bytesPerRow) {
    return Simd.ENABLED
        && morsel.rowCount() >= LEAST_VECTOR_ROWS
        && (long) Bits.count(live, morsel.wordCount()) * BYTES_PER_LONE_ROW
            >= morsel.rowCount() * bytesPerRow;
  }
}
