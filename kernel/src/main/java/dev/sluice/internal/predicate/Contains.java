package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.Region;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.SearchVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps the cells that hold a needle of one byte or more. */
final class Contains implements ValueTest.Sieve {
  /** Searching a cell alone costs this many times what its bytes cost in one long scan. */
  private static final int LONE_CELL_PENALTY = 12;

  /**
   * Scanning this much at a time leaves the hits in the L1 cache. Streamed data does not stay in
   * the L2.
   */
  private static final long STRETCH_BYTES = 24 * 1024;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private final Needle needle;
  private final Values values;
  private final ByteCells cells;
  private @Nullable SearchVectors search;

  private Contains(Needle needle, Values values) {
    this.needle = needle;
    this.values = values;
    this.cells = new ByteCells(values);
  }

  static ValueTest test(byte[] bytes) {
    Needle needle = new Needle(bytes);
    return values -> new Contains(needle, values);
  }

  @Override
  public void keep(Morsel morsel, long[] live) {
    int words = morsel.wordCount();
    int done = 0;
    if (values instanceof Values.Bytes column
        && Simd.suits(morsel.rowCount())
        && Bits.count(live, words) * LONE_CELL_PENALTY >= morsel.rowCount()) {
      Offsets offsets = column.offsets();
      long bytes =
          offsets.get((long) morsel.firstRow() + morsel.rowCount())
              - offsets.get(morsel.firstRow());
      int step = Math.clamp(STRETCH_BYTES * words / Math.max(1, bytes), 1, words);
      int wholeWords = morsel.rowCount() / Long.SIZE;
      while (done < wholeWords
          && scan(
              column,
              morsel.firstRow() + done * Long.SIZE,
              live,
              done,
              Math.min(step, wholeWords - done))) {
        done = Math.min(wholeWords, done + step);
      }
    }
    searchCells(morsel.firstRow(), live, done, words);
  }

  /**
   * Searches the bytes of some words' rows as one string, and maps each hit to its row. Gives up if
   * most rows have hits, or the bytes lie too near the end of the buffer for a vector.
   */
  private boolean scan(Values.Bytes column, int firstRow, long[] live, int firstWord, int words) {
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
    search = search != null ? search : RareBytes.of(needle, text);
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

  private void searchCells(int firstRow, long[] live, int fromWord, int toWord) {
    for (int w = fromWord; w < toWord; w++) {
      long kept = 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        kept |= search(cells, cells.moveTo(firstRow + w * Long.SIZE + bit)) << bit;
      }
      live[w] = kept;
    }
  }

  /**
   * 1 if the current cell holds the needle, else 0. It tries eight places at once for the needle's
   * two ends.
   */
  private long search(ByteCells cell, int length) {
    int last = needle.length() - 1;
    long firstBytes = Byte.toUnsignedLong(needle.byteAt(0)) * EACH_BYTE;
    long lastBytes = Byte.toUnsignedLong(needle.byteAt(last)) * EACH_BYTE;
    for (long at = 0; at < length - last; at += Long.BYTES) {
      long differences = (cell.word(at) ^ firstBytes) | (cell.word(at + last) ^ lastBytes);
      long candidates =
          (differences - EACH_BYTE)
              & ~differences
              & HIGH_BITS
              & Bits.lowestBytes((int) (length - last - at));
      for (; candidates != 0; candidates &= candidates - 1) {
        if (needle.compareAt(
                cell, at + Long.numberOfTrailingZeros(candidates) / Byte.SIZE, needle.length())
            == 0) {
          return 1;
        }
      }
    }
    return 0;
  }
}
