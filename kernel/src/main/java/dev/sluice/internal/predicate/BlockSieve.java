package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.set.KeyIndex;

/** Keeps the rows that a probe flags, listing them for it a block at a time. */
record BlockSieve(KeyIndex.Probe probe) implements ValueTest.Sieve {
  private static final int BLOCK_WORDS = Scratch.BLOCK_ROWS / Long.SIZE;

  @Override
  public void keep(Morsel morsel, long[] live) {
    Scratch block = Scratch.ofThread();
    for (int w = 0; w < morsel.wordCount(); w += BLOCK_WORDS) {
      int words = Math.min(BLOCK_WORDS, morsel.wordCount() - w);
      int count = Bits.count(live, w, w + words);
      int base = morsel.firstRow() + w * Long.SIZE;
      if (count == words * Long.SIZE) {
        RowList.every(count, block.rows);
        probe.find(base, block, count);
        Flags.keep(live, w, words, block.hits);
      } else if (count > 0) {
        RowList.decode(live, w, words, count, block.rows);
        probe.find(base, block, count);
        spread(block.hits, block.rows, count, block.flagsByRow);
        Flags.keep(live, w, words, block.flagsByRow);
      }
    }
  }

  private static void spread(byte[] hits, char[] rows, int count, byte[] hitsByRow) {
    for (int i = 0; i < count; i++) {
      hitsByRow[rows[i]] = hits[i];
    }
  }
}
