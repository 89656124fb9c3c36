package dev.sluice.internal.predicate;

import dev.sluice.internal.Bits;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;

/** Keeps the cells that equal, start with or end with a needle. Heads rule out most rows first. */
record Affix(Needle needle, Place place) implements ValueTest {
  enum Place {
    WHOLE,
    START,
    END
  }

  static Affix whole(byte[] bytes) {
    return new Affix(new Needle(bytes), Place.WHOLE);
  }

  static Affix prefix(byte[] bytes) {
    return new Affix(new Needle(bytes), Place.START);
  }

  static Affix suffix(byte[] bytes) {
    return new Affix(new Needle(bytes), Place.END);
  }

  @Override
  public Sieve open(Values values) {
    ByteCells cells = new ByteCells(values);
    long mask =
        switch (place) {
          case WHOLE -> -1L;
          case START -> Bits.lowest(Math.min(needle.length(), ByteCells.HEAD_BYTES) * Byte.SIZE);
          case END -> 0;
        };
    long head = ByteCells.head(needle.firstWord(), needle.length()) & mask;
    // A head is padded with zeros, so a short cell passes for a prefix that ends in one.
    boolean headSuffices =
        place != Place.END
            && needle.length() <= ByteCells.HEAD_BYTES
            && (place == Place.WHOLE || needle.byteAt(needle.length() - 1) != 0);
    long[] heads = new long[Long.SIZE];
    return (morsel, live) -> {
      for (int w = 0; w < morsel.wordCount(); w++) {
        int base = morsel.firstRow() + w * Long.SIZE;
        if (live[w] != 0 && mask != 0) {
          cells.readHeads(base, live[w], heads);
          live[w] = SmallSet.equalTo(head, mask, heads, live[w]);
        }
        if (!headSuffices) {
          live[w] = verify(cells, base, live[w]);
        }
      }
    };
  }

  private long verify(ByteCells cells, int base, long live) {
    long kept = 0;
    for (long rest = live; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      int row = base + bit;
      int spare = cells.length(row) - needle.length();
      if ((place == Place.WHOLE ? spare == 0 : spare >= 0)
          && needle.isAt(cells.segment(row), cells.start(row) + (place == Place.END ? spare : 0))) {
        kept |= 1L << bit;
      }
    }
    return kept;
  }
}
