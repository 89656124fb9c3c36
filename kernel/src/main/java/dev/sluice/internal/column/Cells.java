package dev.sluice.internal.column;

import dev.sluice.internal.Bits;

/** Finds single cells behind dictionaries and runs. */
public final class Cells {
  private Cells() {}

  /** The vector that holds the values themselves. */
  public static Values plain(Values values) {
    return values instanceof Values.Indirect indirect ? plain(indirect.values()) : values;
  }

  /** The index in {@link #plain} of a row's value, or -1 if it is NULL. */
  public static int locate(Values values, int row) {
    return switch (values) {
      case Values.Masked masked -> Bits.get(masked.validity(), row) ? row : -1;
      case Values.Indirect indirect -> {
        int index = indirect.indexOf(row);
        yield index < 0 ? -1 : locate(indirect.values(), index);
      }
      case Values.Unions union ->
          !union.hasMember(row)
                  || locate(union.members().get(union.member(row)), union.indexOf(row)) < 0
              ? -1
              : row;
      case Values.Nulls _ -> -1;
    };
  }

  /** Those of the {@code live} rows of word {@code w} that are not NULL. */
  public static long present(Values values, int w, long live) {
    if (values instanceof Values.Masked masked) {
      return live & Bits.word(masked.validity(), w);
    }
    long present = 0;
    for (long rest = live; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      present |= locate(values, w * Long.SIZE + bit) < 0 ? 0 : 1L << bit;
    }
    return present;
  }
}
