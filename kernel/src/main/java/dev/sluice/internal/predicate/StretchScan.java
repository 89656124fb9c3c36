package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Flags;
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
record StretchScan(Values.Bytes column, Needle needle, SearchVectors search) {
  /**
   * Scanning this much at a time leaves the hits in the L1 cache. Streamed data does not stay in
   * the L2.
   */
  private static final long STRETCH_BYTES = 24 * 1024;

  /** Narrows a morsel's leading words to the rows with the needle, and returns how many words. */
  int keep(Morsel morsel, long[] live) {
    Offsets offsets = column.offsets().from(morsel.firstRow());
    long bytes = offsets.get(morsel.rowCount()) - offsets.get(0);
    int words = morsel.rowCount() / Long.SIZE;
    int step = Math.clamp(STRETCH_BYTES * words / Math.max(1, bytes), 1, words);
    int done = 0;
    while (done < words
        && scan(morsel.firstRow() + done * Long.SIZE, live, done, Math.min(step, words - done))) {
      done = Math.min(words, done + step);
    }
    return done;
  }

  /**
   * Searches the bytes of some words' rows as one string, and maps each hit to its row. Gives up if
   * most rows have hits, or the bytes lie too near the end of the buffer for a vector.
   */
  private boolean scan(int firstRow, long[] live, int firstWord, int words) {
    int width = column.offsets().width();
    MemorySegment bounds =
        column
            .offsets()
            .segment()
            .asSlice((long) firstRow * width, ((long) words * Long.SIZE + 1) * width);
    Prefetch.all(bounds);
    long from = column.offsets().get(firstRow);
    long size = column.offsets().get(firstRow + (long) words * Long.SIZE) - from;
    Offsets.checkAscending(size);
    if (size
        > Math.min(
            Integer.MAX_VALUE / 2, column.data().byteSize() - SearchVectors.overreach() - from)) {
      return false;
    }
    MemorySegment text = column.data().asSlice(from);
    Scratch scratch = Scratch.ofThread();
    int count = search.find(text, (int) size - needle.length() + 1, scratch);
    if (count < 0 || count > 2 * words * Long.SIZE) {
      return false;
    }
    findRows(bounds, width, (int) from, scratch.positions, count, scratch.rows);
    Arrays.fill(scratch.flagsByRow, 0, words * Long.SIZE, (byte) 0);
    flagHits(bounds, width, (int) from, new Region(text.asSlice(0, size)), count, scratch);
    Flags.keep(live, firstWord, words, scratch.flagsByRow);
    return true;
  }

  /**
   * Finds each place's word of rows, and then its row by a binary search with no branch. The low
   * half of a 64-bit offset is enough, as the places are less than 2 GB apart.
   */
  private static void findRows(
      MemorySegment offsetSegment, long width, int from, int[] places, int count, char[] rows) {
    MemorySegment offsets = Segments.local(offsetSegment);
    int word = 0;
    for (int i = 0; i < count; i++) {
      while (offsets.get(JAVA_INT_UNALIGNED, (word + Long.SIZE) * width) - from <= places[i]) {
        word += Long.SIZE;
      }
      rows[i] = (char) word;
    }
    for (int step = Long.SIZE / 2; step > 0; step /= 2) {
      for (int i = 0; i < count; i++) {
        int beyond = from + places[i] - offsets.get(JAVA_INT_UNALIGNED, (rows[i] + step) * width);
        rows[i] += (char) (step & ~(beyond >> 31));
      }
    }
  }

  private void flagHits(
      MemorySegment offsetSegment, long width, int from, Region text, int count, Scratch scratch) {
    MemorySegment offsets = Segments.local(offsetSegment);
    for (int i = 0; i < count; i++) {
      int place = scratch.positions[i];
      int row = scratch.rows[i];
      if (offsets.get(JAVA_INT_UNALIGNED, (row + 1) * width) - from - place >= needle.length()
          && needle.isAt(text, place)) {
        scratch.flagsByRow[row] = 1;
      }
    }
  }
}
