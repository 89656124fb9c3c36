package dev.sluice.formats.parquet;

import dev.sluice.formats.OversizedChunkException;

/** Adds up what a batch's text and lists will take, which a footer tells only on average. */
final class Allowance {
  /** Parts are made well below the limit, so that few need splitting again. */
  private static final int PARTS_PER_LIMIT = 4;

  private final long limit;
  private final int rowCount;
  private long spent;

  Allowance(long limit, int rowCount) {
    this.limit = limit;
    this.rowCount = rowCount;
  }

  static Allowance unlimited() {
    return new Allowance(Long.MAX_VALUE, 1);
  }

  /** Throws past the limit, unless the chunk is a single row. */
  void spend(long bytes) {
    spent += bytes;
    if (spent > limit && rowCount > 1) {
      throw new OversizedChunkException((int) Math.min(rowCount, PARTS_PER_LIMIT * spent / limit));
    }
  }
}
