package dev.sluice.internal.gather;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.predicate.IntegerRange;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Refuses to pass on a dictionary index that its dictionary does not have. */
final class CodeCheck {
  private CodeCheck() {}

  static Flat flat(Values.Encoded column, FlatGather flats) {
    int width = column.codes().width();
    return new FixedFlat(
        column.vector(),
        width,
        flats,
        (rows, target) -> {
          FixedGather.copy(rows.source(column.codes().data(), width, 0), width, rows, target);
          check(column, rows, target);
        });
  }

  /**
   * Checks a morsel's indices once they are gathered. Only if one is out of range does it matter
   * which are NULL.
   */
  static void check(Values.Encoded column, MorselRows rows, MemorySegment gathered) {
    int width = column.codes().width();
    int words = Bits.words(rows.count);
    long[] inRange = Scratch.ofThread().borrowBitmap();
    Arrays.fill(inRange, 0);
    if (column.codeCount() > 0) {
      Bits.setRange(inRange, 0, rows.count);
      new IntegerRange(0, column.codeCount() - 1L).keep(gathered, width, rows.count, inRange);
    }
    boolean allInRange = Bits.count(inRange, words) == rows.count;
    Scratch.ofThread().giveBack(inRange);
    int end = rows.firstRow + rows.rowCount;
    for (int row = Bits.nextSet(rows.bitmap(), rows.firstRow, end);
        !allInRange && row < end;
        row = Bits.nextSet(rows.bitmap(), row + 1, end)) {
      column.indexOf(row);
    }
  }
}
