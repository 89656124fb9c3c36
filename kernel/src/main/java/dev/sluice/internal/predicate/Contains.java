package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.SearchVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Keeps the cells that hold a needle of one byte or more. */
record Contains(Needle needle) implements ValueTest {
  /** Searching a cell alone costs this many times what its bytes cost in one long scan. */
  private static final int LONE_CELL_PENALTY = 12;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  Contains(byte[] needle) {
    this(new Needle(needle));
  }

  @Override
  public Sieve open(Values values) {
    ByteCells cells = new ByteCells(values);
    return (morsel, live) -> {
      int scanned =
          values instanceof Values.Bytes bytes
                  && Simd.suits(morsel.rowCount())
                  && Bits.count(live, morsel.wordCount()) * LONE_CELL_PENALTY >= morsel.rowCount()
              ? scan(bytes, cells, morsel, live)
              : 0;
      searchCells(cells, morsel.firstRow(), live, scanned, morsel.wordCount());
    };
  }

  /**
   * Searches the bytes of a morsel's rows as one string, and maps each hit to its row.
   *
   * @return the words of {@code live} that are done: none if most rows have hits, and not those
   *     whose bytes lie too near the end of the buffer for a vector
   */
  private int scan(Values.Bytes column, ByteCells cells, Morsel morsel, long[] live) {
    Offsets offsets = column.offsets();
    int first = morsel.firstRow();
    int words = morsel.rowCount() / Long.SIZE;
    while (words > 0
        && offsets.get(first + (long) words * Long.SIZE)
            > column.data().byteSize() - SearchVectors.overreach()) {
      words--;
    }
    long from = offsets.get(first);
    long size = offsets.get(first + (long) words * Long.SIZE) - from;
    if (words == 0 || size > Integer.MAX_VALUE / 2) {
      return 0;
    }
    Offsets.checkAscending(size);
    int last = needle.length() - 1;
    int middle = needle.length() / 2;
    int[] places = Scratch.ofThread().positions;
    var search =
        new SearchVectors(
            needle.byteAt(0), middle, needle.byteAt(middle), last, needle.byteAt(last));
    int count =
        search.find(
            column.data().asSlice(from), (int) size - last, Scratch.ofThread().blocks, places);
    if (count < 0) {
      return 0;
    }
    char[] rows = Scratch.ofThread().rows;
    MemorySegment bounds =
        offsets
            .segment()
            .asSlice(
                (long) first * offsets.width(), ((long) words * Long.SIZE + 1) * offsets.width());
    if (count > words) {
      Prefetch.all(bounds);
    }
    findRows(bounds, offsets.width(), (int) from, places, count, rows);
    keepHits(cells, first, from, places, rows, count, live, words);
    return words;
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

  private void keepHits(
      ByteCells cells,
      int firstRow,
      long from,
      int[] places,
      char[] rows,
      int count,
      long[] live,
      int words) {
    long[] found = Scratch.ofThread().borrowBitmap();
    Arrays.fill(found, 0);
    for (int i = 0; i < count; i++) {
      int length = cells.moveTo(firstRow + rows[i]);
      long index = from + places[i] - cells.start();
      if (index + needle.length() <= length) {
        found[rows[i] >>> 6] |=
            Branchless.isZero(needle.compareAt(cells, index, needle.length())) << rows[i];
      }
    }
    for (int w = 0; w < words; w++) {
      live[w] &= found[w];
    }
    Scratch.ofThread().giveBack(found);
  }

  private void searchCells(ByteCells cells, int firstRow, long[] live, int fromWord, int toWord) {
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
