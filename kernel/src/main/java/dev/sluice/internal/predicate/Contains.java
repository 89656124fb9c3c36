package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.SearchVectors;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;

/** Keeps the cells that hold a needle of one byte or more. */
record Contains(Needle needle) implements ValueTest {
  /** Searching a cell alone costs this many times what its bytes cost in one long scan. */
  private static final int LONE_CELL_PENALTY = 8;

  Contains(byte[] needle) {
    this(new Needle(needle));
  }

  @Override
  public Sieve open(Values values) {
    ByteCells cells = new ByteCells(values);
    long[] found = Window.newWords(values.length());
    return (morsel, live) -> {
      boolean vectors = Density.favoursVectors(morsel, live, 0);
      if (values instanceof Values.Bytes bytes
          && Bits.count(live, morsel.wordCount()) * LONE_CELL_PENALTY >= morsel.rowCount()) {
        scan(bytes, morsel, live, found, vectors);
      } else {
        searchCells(cells, morsel, live, vectors);
      }
    };
  }

  /** Searches the morsel's bytes as one string, and maps each hit to its row. */
  private void scan(
      Values.Bytes column, Morsel morsel, long[] live, long[] found, boolean vectors) {
    Offsets offsets = column.offsets();
    int first = morsel.firstRow();
    long end = offsets.get((long) first + morsel.rowCount());
    long from = Objects.checkFromToIndex(offsets.get(first), end, column.data().byteSize());
    Arrays.fill(found, 0);
    int row = 0;
    for (long hit = find(column.data(), from, end, vectors);
        hit >= 0;
        hit = find(column.data(), from, end, vectors)) {
      while (offsets.get(first + row + 1L) <= hit) {
        row++;
      }
      // A hit that runs past its cell is the last that could start there, so the cell is done
      // either way.
      from = Objects.checkFromToIndex(offsets.get(first + row + 1L), end, end);
      if (hit + needle.length() <= from) {
        Bits.set(found, row);
      }
    }
    for (int w = 0; w < morsel.wordCount(); w++) {
      live[w] &= found[w];
    }
  }

  private void searchCells(ByteCells cells, Morsel morsel, long[] live, boolean vectors) {
    for (int w = 0; w < morsel.wordCount(); w++) {
      long kept = 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        int row = morsel.firstRow() + w * Long.SIZE + bit;
        long start = cells.start(row);
        kept |=
            (~find(cells.segment(row), start, start + cells.length(row), vectors) >>> 63) << bit;
      }
      live[w] = kept;
    }
  }

  /** The first place from which the whole needle stands before {@code end}, or -1. */
  private long find(MemorySegment data, long from, long end, boolean vectors) {
    int last = needle.length() - 1;
    int middle = needle.length() / 2;
    byte firstByte = needle.byteAt(0);
    byte middleByte = needle.byteAt(middle);
    byte lastByte = needle.byteAt(last);
    for (long at = from; at < end - last; at++) {
      if (vectors) {
        at =
            SearchVectors.skipToCandidate(
                data, at, end - last, firstByte, middle, middleByte, last, lastByte);
      }
      if (at < end - last && data.get(JAVA_BYTE, at) == firstByte && needle.isAt(data, at)) {
        return at;
      }
    }
    return -1;
  }
}
