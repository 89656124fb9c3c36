package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.RareBytes;
import dev.sluice.internal.Region;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.SearchVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Seeks a needle in many strings at once, for whole words of a bitmap. The strings have offsets,
 * and end {@link Places#OVERREACH} bytes before their buffer does.
 */
final class BulkSearch {
  /** The strings that are prefetched together, and stay in the L1 cache. */
  private static final int BLOCK_ROWS = 128;

  private final MemorySegment data;
  private final Region text;
  private final Offsets offsets;
  private final Needle needle;
  private final Scratch scratch = Scratch.ofThread();
  private final RareBytes rare;

  /** Judges which bytes are rare by the text from a row on. */
  BulkSearch(Values.Bytes column, Needle needle, int sampleRow) {
    this.data = column.data();
    this.text = new Region(data);
    this.offsets = column.offsets();
    this.needle = needle;
    this.rare = RareBytes.of(needle.bytes(), data.asSlice(offsets.get(sampleRow)));
  }

  /**
   * Rules out most of the live strings that lack the needle, if there are vectors to do it with.
   */
  void sift(int firstRow, long[] live, int firstWord, int words, boolean prefetch) {
    if (!Simd.ENABLED) {
      return;
    }
    int count = Bits.count(live, firstWord, firstWord + words);
    int width = offsets.width();
    MemorySegment starts = offsets.segment().asSlice((long) firstRow * width);
    char[] rows = scratch.rows;
    RowList.decode(live, firstWord, words, count, rows);
    if (prefetch) {
      Prefetch.rows(starts, width, rows, count);
    }
    for (int done = 0; done < count; done += BLOCK_ROWS) {
      int from = done;
      int to = Math.min(count, done + BLOCK_ROWS);
      if (prefetch) {
        Prefetch.strings(starts, width, data, rows, from, to);
      }
      Apart.run(
          () ->
              SearchVectors.flagStrings(
                  rare,
                  starts,
                  width,
                  data,
                  needle.length() - 1,
                  rows,
                  from,
                  to,
                  scratch.flagsByRow));
    }
    Flags.keep(live, firstWord, words, scratch.flagsByRow);
  }

  /**
   * Keeps just the strings that have the needle, by searching all their bytes as one text. Returns
   * false, and changes nothing, if they are too many bytes, or have more hits than that repays.
   */
  boolean scan(int firstRow, long[] live, int firstWord, int words) {
    int rows = words * Long.SIZE;
    long from = offsets.get(firstRow);
    long size = offsets.get((long) firstRow + rows) - from;
    Offsets.checkAscending(size);
    if (size > Integer.MAX_VALUE / 2) {
      return false;
    }
    int[] places = scratch.positions;
    int candidates = Places.find(rare, data, from, (int) size - needle.length() + 1, places);
    int count = keepHeads(from, places, candidates);
    if (candidates < 0 || count > 2 * rows) {
      return false;
    }
    long[] found = scratch.borrowBitmap();
    Arrays.fill(found, 0, words, 0);
    if (count > 0) {
      offsets.copyLowHalves(firstRow, scratch.starts, rows + 1);
      findRows(scratch.starts, rows, (int) from, places, count, scratch.rows);
      markHits(from, count, found);
    }
    for (int w = 0; w < words; w++) {
      live[firstWord + w] &= found[w];
    }
    scratch.giveBack(found);
    return true;
  }

  /** Keeps the places that have the needle's first eight bytes. */
  private int keepHeads(long from, int[] places, int count) {
    MemorySegment bytes = Segments.local(data.asSlice(from));
    long head = needle.word(0);
    long mask = Bits.lowestBytes(needle.length());
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int place = places[i];
      places[kept] = place;
      kept += (int) Branchless.isZero((bytes.get(JAVA_LONG_UNALIGNED, place) & mask) ^ head);
    }
    return kept;
  }

  /**
   * Finds each place's row by a binary search with no branch. The low half of a 64-bit offset is
   * enough, as the places are less than 2 GB apart.
   */
  private static void findRows(
      int[] starts, int rowCount, int from, int[] places, int count, char[] rows) {
    Arrays.fill(rows, 0, count, (char) 0);
    for (int span = rowCount; span > 1; ) {
      int wide = span / 2;
      int narrow = (span - wide) / 2;
      span -= wide + narrow;
      for (int i = 0; i < count; i++) {
        int place = from + places[i];
        int row = rows[i];
        row += wide & ~((place - starts[row + wide]) >> 31);
        rows[i] = (char) (row + (narrow & ~((place - starts[row + narrow]) >> 31)));
      }
    }
  }

  private void markHits(long from, int count, long[] found) {
    int[] starts = scratch.starts;
    int[] places = scratch.positions;
    char[] rows = scratch.rows;
    int length = needle.length();
    for (int i = 0; i < count; i++) {
      int room = starts[rows[i] + 1] - (int) from - places[i];
      if (room >= length && (length <= Long.BYTES || needle.isAt(text, from + places[i]))) {
        Bits.set(found, rows[i]);
      }
    }
  }
}
