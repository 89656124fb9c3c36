package dev.sluice.internal.gather;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Region;
import dev.sluice.internal.column.Offsets;

/**
 * What the picked rows of a morsel cover of their values: a range for each run or, if runs are
 * short, for each row.
 */
final class Ranges {
  private final Region offsets;
  private final long width;
  private final long mask;
  private final char[] rows;
  private final int count;

  /** 1 if {@link #rows} holds the edges of runs, and 0 if it holds single rows. */
  private final int paired;

  private Ranges(Offsets offsets, char[] rows, int count, int paired) {
    this.offsets = new Region(offsets.segment());
    this.width = offsets.width();
    this.mask = Bits.lowestBytes(offsets.width());
    this.rows = rows;
    this.count = count;
    this.paired = paired;
  }

  static Ranges of(MorselRows picked, Offsets offsets) {
    return picked.hasLongRuns()
        ? new Ranges(offsets, picked.edges(), picked.runs(), 1)
        : new Ranges(offsets, picked.rows(), picked.count, 0);
  }

  int count() {
    return count;
  }

  long start(int range) {
    return offsets.word(rows[range << paired] * width) & mask;
  }

  long end(int range) {
    return offsets.word((rows[(range << paired) + paired] + 1 - paired) * width) & mask;
  }
}
