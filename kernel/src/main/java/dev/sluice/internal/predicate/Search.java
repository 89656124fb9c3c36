package dev.sluice.internal.predicate;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.LongNeedle;
import dev.sluice.internal.Region;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.Simd;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The search for one needle in one vector, by the way that suits each range of words. */
final class Search {
  /** What is known of a range's text. */
  enum Text {
    /** It has offsets and room to read past its end, and fits the cache. */
    STRETCH,
    /** It has offsets and that room, and few of its rows are live. */
    SCATTERED,
    /** It may have any layout, and end with its buffer. */
    UNKNOWN
  }

  /** Searching a cell alone costs this many times what its bytes cost in one long scan. */
  private static final int LONE_CELL_PENALTY = Simd.ENABLED ? 6 : 2;

  private final Needle whole;

  /** The whole needle, or the start of a long one. */
  private final Needle needle;

  private final long firstBytes;
  private final long lastBytes;
  private final Values values;
  private final ByteCells cells;
  private @Nullable BulkSearch bulk;
  private @Nullable LongNeedle longNeedle;

  /** The first row of the last morsel in which a scan gave up. */
  private int crowdedMorsel = -1;

  Search(Needle whole, Values values) {
    this.whole = whole;
    this.needle =
        whole.length() > LongNeedle.LONGEST_SHORT
            ? new Needle(Arrays.copyOf(whole.bytes(), LongNeedle.LONGEST_SHORT))
            : whole;
    this.firstBytes = Bits.repeated(needle.bytes()[0]);
    this.lastBytes = Bits.repeated(needle.bytes()[needle.length() - 1]);
    this.values = values;
    this.cells = new ByteCells(values);
  }

  static boolean favoursScan(long[] live, int fromWord, int toWord) {
    return Bits.count(live, fromWord, toWord) * LONE_CELL_PENALTY
        >= (toWord - fromWord) * Long.SIZE;
  }

  /** Narrows some words of the morsel that starts at a row. */
  void keep(int firstRow, long[] live, int fromWord, int toWord, Text text) {
    keepStarts(firstRow, live, fromWord, toWord, text);
    if (needle.length() < whole.length()) {
      keepWholes(firstRow, live, fromWord, toWord);
    }
  }

  private void keepWholes(int firstRow, long[] live, int fromWord, int toWord) {
    int end = toWord * Long.SIZE;
    for (int row = Bits.nextSet(live, fromWord * Long.SIZE, end);
        row < end;
        row = Bits.nextSet(live, row + 1, end)) {
      if (longNeedle == null) {
        longNeedle = new LongNeedle(whole.bytes());
      }
      if (longNeedle.indexIn(at -> (int) cells.word(at), 0, cells.moveTo(firstRow + row)) < 0) {
        live[row / Long.SIZE] &= ~(1L << row);
      }
    }
  }

  private void keepStarts(int firstRow, long[] live, int fromWord, int toWord, Text text) {
    if (text != Text.UNKNOWN && firstRow != crowdedMorsel) {
      int row = firstRow + fromWord * Long.SIZE;
      if (bulk == null) {
        bulk = new BulkSearch((Values.Bytes) values, needle, row);
      }
      if (text == Text.SCATTERED || !favoursScan(live, fromWord, toWord)) {
        bulk.sift(row, live, fromWord, toWord - fromWord, text == Text.SCATTERED);
      } else if (bulk.scan(row, live, fromWord, toWord - fromWord)) {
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
   * 1 if a cell holds the needle, else 0. One round covers most cells, so its end is predictable.
   */
  private long search(Region text, long start, int length) {
    int places = length - needle.length() + 1;
    for (long at = 0; at < places; at += 2 * Long.BYTES) {
      long second = Math.min(at + Long.BYTES, places);
      // The candidates of the two words interleave.
      long candidates =
          candidates(text, start + at, places - at) >>> 7
              | candidates(text, start + second, places - second) >>> 6;
      for (; candidates != 0; candidates &= candidates - 1) {
        int bit = Long.numberOfTrailingZeros(candidates);
        if (needle.isAt(text, start + at + (bit >>> 3) + (bit & 1L) * Long.BYTES)) {
          return 1;
        }
      }
    }
    return 0;
  }

  /** The high bit of a byte for each of up to eight places that may have the needle's two ends. */
  private long candidates(Region text, long at, long places) {
    long differences =
        (text.word(at) ^ firstBytes) | (text.word(at + needle.length() - 1) ^ lastBytes);
    return Bits.zeroBytes(differences) & Bits.lowestBytes((int) places);
  }
}
