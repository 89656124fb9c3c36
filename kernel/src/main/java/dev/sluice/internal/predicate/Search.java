package dev.sluice.internal.predicate;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Region;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import org.jspecify.annotations.Nullable;

/** The search for one needle in one vector, by the way that suits each range of words. */
final class Search {
  /** What is known of a range's text. */
  enum Text {
    /** It has offsets and room for vectors, and fits the cache. */
    STRETCH,
    /** It has offsets and room for vectors. */
    SCATTERED,
    ANY
  }

  /** Searching a cell alone costs this many times what its bytes cost in one long scan. */
  private static final int LONE_CELL_PENALTY = 6;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private final Needle needle;
  private final Values values;
  private final ByteCells cells;
  private @Nullable VectorSearch vectors;

  /** The first row of the last morsel in which most rows had hits, which a scan does not repay. */
  private int crowdedMorsel = -1;

  Search(Needle needle, Values values) {
    this.needle = needle;
    this.values = values;
    this.cells = new ByteCells(values);
  }

  static boolean favoursScan(long[] live, int fromWord, int toWord) {
    return Bits.count(live, fromWord, toWord) * LONE_CELL_PENALTY
        >= (toWord - fromWord) * Long.SIZE;
  }

  /** Narrows some words of the morsel that starts at a row. */
  void keep(int firstRow, long[] live, int fromWord, int toWord, Text text) {
    if (text != Text.ANY && firstRow != crowdedMorsel) {
      int row = firstRow + fromWord * Long.SIZE;
      if (vectors == null) {
        vectors = new VectorSearch((Values.Bytes) values, needle, row);
      }
      if (text == Text.SCATTERED || !favoursScan(live, fromWord, toWord)) {
        vectors.sift(row, live, fromWord, toWord - fromWord, text == Text.SCATTERED);
      } else if (vectors.scan(row, live, fromWord, toWord - fromWord)) {
        return;
      } else {
        crowdedMorsel = firstRow;
      }
    }
    Apart.run(() -> searchCells(firstRow, live, fromWord, toWord));
  }

  private void searchCells(int firstRow, long[] live, int fromWord, int toWord) {
    for (int w = fromWord; w < toWord; w++) {
      long kept = 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        int length = cells.moveTo(firstRow + w * Long.SIZE + bit);
        kept |= search(cells.region(), cells.start(), length) << bit;
      }
      live[w] = kept;
    }
  }

  /**
   * 1 if a cell holds the needle, else 0. It tries eight places at once for the needle's two ends.
   */
  private long search(Region text, long start, int length) {
    int last = needle.length() - 1;
    long firstBytes = Byte.toUnsignedLong(needle.byteAt(0)) * EACH_BYTE;
    long lastBytes = Byte.toUnsignedLong(needle.byteAt(last)) * EACH_BYTE;
    for (long at = 0; at < length - last; at += Long.BYTES) {
      long differences =
          (text.word(start + at) ^ firstBytes) | (text.word(start + at + last) ^ lastBytes);
      long candidates =
          (differences - EACH_BYTE)
              & ~differences
              & HIGH_BITS
              & Bits.lowestBytes((int) (length - last - at));
      for (; candidates != 0; candidates &= candidates - 1) {
        if (needle.isAt(text, start + at + Long.numberOfTrailingZeros(candidates) / Byte.SIZE)) {
          return 1;
        }
      }
    }
    return 0;
  }
}
