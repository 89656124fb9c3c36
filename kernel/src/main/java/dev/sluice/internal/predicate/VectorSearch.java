package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.Region;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.SearchVectors;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Finds a needle in strings that lie end to end, by scanning all their bytes as one text. */
final class StretchScan {
  /**
   * Scanning this much at a time leaves the hits in the L1 cache. Streamed data does not stay in
   * the L2.
   */
  private static final long STRETCH_BYTES = 24 * 1024;

  private final MemorySegment data;
  private final Region text;
  private final Offsets offsets;
  private final int words;
  private final Needle needle;

  private final Scratch scratch = Scratch.ofThread();

  private final SearchVectors search;

  StretchScan(Values.Bytes column, Morsel morsel, Needle needle, SearchVectors search) {
    this.data = column.data();
    this.text = new Region(data);
    this.offsets = column.offsets().from(morsel.firstRow());
    this.words = morsel.rowCount() / Long.SIZE;
    this.needle = needle;
    this.search = search;
  }

  /** Narrows the morsel's leading words to the rows with the needle, and returns how many words. */
  int keep(long[] live) {
    long bytes = offsets.get((long) words * Long.SIZE) - offsets.get(0);
    int step = Math.clamp(STRETCH_BYTES * words / Math.max(1, bytes), 1, words);
    long[] found = scratch.borrowBitmap();
    Arrays.fill(found, 0, words, 0);
    int done = 0;
    while (done < words
        && scan(done * Long.SIZE, Math.min(step, words - done) * Long.SIZE, found)) {
      done = Math.min(words, done + step);
    }
    for (int w = 0; w < done; w++) {
      live[w] &= found[w];
    }
    scratch.giveBack(found);
    return done;
  }

  /**
   * Searches the bytes of some rows as one string, and marks the row of each hit. Gives up if most
   * rows have hits, or the bytes lie too near the end of the buffer for a vector.
   */
  private boolean scan(int firstRow, int rows, long[] found) {
    Prefetch.range(offsets.segment(), (long) firstRow * offsets.width(), rows * offsets.width());
    long from = offsets.get(firstRow);
    long size = offsets.get((long) firstRow + rows) - from;
    Offsets.checkAscending(size);
    if (size
        > Math.min(Integer.MAX_VALUE / 2, data.byteSize() - SearchVectors.overreach() - from)) {
      return false;
    }
    int count = search.find(data, from, (int) size - needle.length() + 1, scratch);
    if (count < 0 || count > 2 * rows) {
      return false;
    }
    findRows(firstRow, (int) from, scratch.positions, count, scratch.rows);
    markHits(from, scratch.positions, count, scratch.rows, found);
    return true;
  }

  /**
   * Finds each place's word of rows, and then its row by a binary search with no branch. The low
   * half of a 64-bit offset is enough, as the places are less than 2 GB apart.
   */
  private void findRows(int firstRow, int from, int[] places, int count, char[] rows) {
    MemorySegment starts = Segments.local(offsets.segment());
    long width = offsets.width();
    int word = firstRow;
    for (int i = 0; i < count; i++) {
      while (starts.get(JAVA_INT_UNALIGNED, (word + Long.SIZE) * width) - from <= places[i]) {
        word += Long.SIZE;
      }
      rows[i] = (char) word;
    }
    for (int step = Long.SIZE / 2; step > 0; step /= 2) {
      for (int i = 0; i < count; i++) {
        int beyond = from + places[i] - starts.get(JAVA_INT_UNALIGNED, (rows[i] + step) * width);
        rows[i] += (char) (step & ~(beyond >> 31));
      }
    }
  }

  private void markHits(long from, int[] places, int count, char[] rows, long[] found) {
    MemorySegment starts = Segments.local(offsets.segment());
    long width = offsets.width();
    for (int i = 0; i < count; i++) {
      int room = starts.get(JAVA_INT_UNALIGNED, (rows[i] + 1) * width) - (int) from - places[i];
      if (room >= needle.length() && needle.isAt(text, from + places[i])) {
        Bits.set(found, rows[i]);
      }
    }
  }
}
