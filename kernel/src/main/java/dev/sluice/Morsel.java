package dev.sluice;

import java.util.function.Supplier;

/** A stretch of rows that passes through all steps while its bitmap is in the processor's cache. */
public interface Morsel {
  /** The most rows in a morsel. Its bitmap is 2 KB, and 8 bytes of each row fit the L2 cache. */
  int MAX_ROWS = 16_384;

  /** The index in the batch of the first row, a multiple of 64. */
  int firstRow();

  /** The number of rows. */
  int rowCount();

  /** The number of 64-bit words that hold a bit for each row. */
  int wordCount();

  /**
   * Reports that a row, counted from the start of the morsel, cannot be tested. Carry on with the
   * other rows: the run ends in a {@link DataException} for the first row of the input that failed.
   *
   * @param reason called before this method returns, or never
   */
  void fail(int row, Supplier<String> reason);
}
