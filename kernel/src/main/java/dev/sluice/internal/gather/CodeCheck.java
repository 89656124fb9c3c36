package dev.sluice.internal.gather;

import dev.sluice.internal.Bits;
import dev.sluice.internal.column.Values;

/** Refuses to pass on a dictionary index that its dictionary does not have. */
final class CodeCheck {
  private CodeCheck() {}

  static void check(Values.Encoded column, MorselRows rows) {
    if (rows.runs == 0) {
      for (int i = 0; i < rows.count; i++) {
        check(column, rows.firstRow + rows.rows[i]);
      }
    }
    for (int run = 0; run < rows.runs; run++) {
      for (int row = rows.runStart(run); row < rows.runEnd(run); row++) {
        check(column, rows.firstRow + row);
      }
    }
  }

  private static void check(Values.Encoded column, int row) {
    long code = column.codes().integer(row) & column.codeMask();
    if (Long.compareUnsigned(code, column.values().length()) >= 0
        && Bits.get(column.codes().validity(), row)) {
      throw new IndexOutOfBoundsException(
          "index "
              + code
              + " lies outside a dictionary of "
              + column.values().length()
              + " values");
    }
  }
}
