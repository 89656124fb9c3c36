package dev.sluice.formats.parquet;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** {@link Cells#locate} for many rows, a layer at a time. A position of -1 is NULL. */
final class Positions {
  private Positions() {}

  /** Where the values at some positions are, behind any dictionaries and runs. */
  static int[] locate(Values values, int[] given) {
    return switch (values) {
      case Values.Masked masked -> present(masked, given);
      case Values.Encoded encoded ->
          locate(encoded.values(), codes(encoded, present(encoded.codes(), given)));
      default -> oneByOne(values, given);
    };
  }

  private static int[] present(Values.Masked values, int[] given) {
    if (values.vector().getNullCount() == 0) {
      return given;
    }
    long[] validity = new long[Bits.words(values.length())];
    Bits.copy(values.validity(), 0, validity, validity.length);
    int[] positions = new int[given.length];
    for (int i = 0; i < given.length; i++) {
      int at = Math.max(given[i], 0);
      positions[i] = given[i] | ((int) (validity[at >>> 6] >>> at & 1) - 1);
    }
    return positions;
  }

  private static int[] codes(Values.Encoded column, int[] given) {
    MemorySegment data = Segments.local(column.codes().data());
    int width = column.codes().width();
    long mask = column.codeMask();
    long count = column.values().length();
    int[] codes = new int[given.length];
    for (int i = 0; i < given.length; i++) {
      codes[i] =
          given[i] < 0
              ? -1
              : (int) Objects.checkIndex(Segments.integer(data, width, given[i]) & mask, count);
    }
    return codes;
  }

  private static int[] oneByOne(Values values, int[] given) {
    int[] positions = new int[given.length];
    for (int i = 0; i < given.length; i++) {
      positions[i] = given[i] < 0 ? -1 : Cells.locate(values, given[i]);
    }
    return positions;
  }
}
