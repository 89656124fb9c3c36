package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Region;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.SearchVectors;
import dev.sluice.internal.simd.Simd;
import org.jspecify.annotations.Nullable;

/** Keeps the cells that hold a needle of one byte or more. */
final class Contains implements ValueTest.Sieve {
  /** Searching a cell alone costs this many times what its bytes cost in one long scan. */
  private static final int LONE_CELL_PENALTY = 6;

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
    int done =
        values instanceof Values.Bytes column && Simd.suits(morsel.rowCount())
            ? useVectors(column, morsel, live)
            : 0;
    if (done < morsel.wordCount()) {
      Apart.run(() -> searchCells(morsel.firstRow(), live, done, morsel.wordCount()));
    }
  }

  /** Narrows the live rows, and returns how many leading words need no further search. */
  private int useVectors(Values.Bytes column, Morsel morsel, long[] live) {
    if (search == null) {
      search = RareBytes.of(needle, column.data().asSlice(column.offsets().get(morsel.firstRow())));
    }
    if (Bits.count(live, morsel.wordCount()) * LONE_CELL_PENALTY >= morsel.rowCount()) {
      return new StretchScan(column, morsel, needle, search).keep(live);
    }
    new LoneStrings(column, needle, search).sift(morsel, live);
    return 0;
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
