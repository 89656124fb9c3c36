package dev.sluice.internal.predicate;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.TieredLoop;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A test of one cell of text by a few of its words, with no branch. It runs in one flat loop over a
 * column with offsets, into which it is {@linkplain TieredLoop inlined}.
 */
@FunctionalInterface
interface CellTest {
  /** How many bytes a test may read from a cell's start, however short the cell is. */
  int REACH = 3 * Long.BYTES;

  TieredLoop<Loop> TIERS = new TieredLoop<>(Loop.class, new CellLoopTemplate());

  /** Flags the rows that pass: those listed, or else all from the first. */
  interface Loop {
    void flag(
        CellTest test,
        Offsets offsets,
        MemorySegment data,
        char @Nullable [] rows,
        int count,
        byte[] flags);
  }

  /** 1 if the cell passes, else 0. */
  long passes(MemorySegment data, long start, int length);

  /**
   * Opens this test, and leaves other layouts and the end of a buffer to one that is as strict or
   * stricter.
   */
  default ValueTest.Sieve open(Values values, ValueTest.Sieve general) {
    if (!(values instanceof Values.Bytes column)) {
      return general;
    }
    return (morsel, live) -> {
      Offsets offsets = column.offsets().from(morsel.firstRow());
      int words = morsel.wordCount();
      int roomy =
          offsets.wordsUpTo(column.data().byteSize() - REACH, morsel.rowCount() / Long.SIZE);
      keep(offsets, column.data(), live, roomy);
      if (roomy < words) {
        long[] rest = Scratch.ofThread().borrowCopy(live, words);
        Arrays.fill(rest, 0, roomy, 0);
        general.keep(morsel, rest);
        System.arraycopy(rest, roomy, live, roomy, words - roomy);
        Scratch.ofThread().giveBack(rest);
      }
    };
  }

  private void keep(Offsets offsets, MemorySegment data, long[] live, int words) {
    Scratch scratch = Scratch.ofThread();
    int count = Bits.count(live, words);
    boolean dense = 4 * count > 3 * words * Long.SIZE;
    if (!dense) {
      RowList.decode(live, 0, words, count, scratch.rows);
    }
    if (Prefetch.pays(count, (long) words * Long.SIZE * offsets.width())) {
      Prefetch.rows(offsets.segment(), offsets.width(), scratch.rows, count);
    }
    Loop loop = TIERS.get(List.of(getClass(), offsets.width(), dense), count);
    Apart.run(
        () ->
            loop.flag(
                this,
                offsets,
                data,
                dense ? null : scratch.rows,
                dense ? words * Long.SIZE : count,
                scratch.flagsByRow));
    Flags.keep(live, 0, words, scratch.flagsByRow);
  }
}
