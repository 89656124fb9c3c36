package dev.sluice.internal.expression;

import dev.sluice.internal.column.Values;

/** Reads which of its dictionary's values, or which run, each row of an encoded column has. */
final class CodeReaders {
  private CodeReaders() {}

  static Type typeOf(Values.Indirect column) {
    return column instanceof Values.Encoded encoded
            && encoded.codes().width() + (encoded.codeMask() < 0 ? 0 : 1) > Integer.BYTES
        ? Type.BIGINT
        : Type.INT;
  }

  static ColumnReader of(Values.Indirect column) {
    return switch (column) {
      case Values.Encoded encoded ->
          FixedWidthReaders.integers(encoded.codes(), encoded.codeMask() < 0);
      case Values.Runs runs ->
          (rows, out) -> {
            out.reset(rows);
            for (int i = 0, run = 0, end = 0; i < rows.count; i++) {
              if (rows.at(i) >= end) {
                run = runs.indexOf(rows.at(i));
                end = runs.end(run, rows.at(i));
              }
              out.longs[i] = run;
            }
            return out;
          };
    };
  }
}
