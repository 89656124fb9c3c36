package dev.sluice.internal.predicate;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;
import org.jspecify.annotations.Nullable;

/** Keeps the cells that equal, start with or end with a needle. Heads rule out most rows first. */
record Affix(Needle needle, Place place, HeadSieve.@Nullable Heads heads, boolean headsSuffice)
    implements ValueTest {
  enum Place {
    WHOLE,
    START,
    END
  }

  static Affix whole(byte[] bytes) {
    Needle needle = new Needle(bytes);
    return new Affix(needle, Place.WHOLE, heads(needle, -1L), bytes.length <= ByteCells.HEAD_BYTES);
  }

  static Affix prefix(byte[] bytes) {
    Needle needle = new Needle(bytes);
    long mask = Bits.lowest(Math.min(bytes.length, ByteCells.PREFIX_BYTES) * Byte.SIZE);
    return new Affix(needle, Place.START, heads(needle, mask), headShows(bytes));
  }

  /** A head is padded with zeros, so a short cell passes for a prefix that ends in one. */
  static boolean headShows(byte[] prefix) {
    return prefix.length > 0
        && prefix.length <= ByteCells.PREFIX_BYTES
        && prefix[prefix.length - 1] != 0;
  }

  static Affix suffix(byte[] bytes) {
    return new Affix(new Needle(bytes), Place.END, null, false);
  }

  private static HeadSieve.Heads heads(Needle needle, long mask) {
    return new HeadSieve.Heads(
        SmallSet.of(ByteCells.head(needle.word(0), needle.length()) & mask), mask, needle);
  }

  @Override
  public Sieve open(Values values) {
    ByteCells cells = new ByteCells(values);
    Sieve verify = (morsel, live) -> verify(cells, morsel.firstRow(), live, morsel.wordCount());
    return heads == null
        ? verify
        : headsSuffice
            ? new HeadSieve(values, heads)
            : new HeadSieve(values, heads).andThen(verify);
  }

  private void verify(ByteCells cells, int firstRow, long[] live, int words) {
    for (int w = 0; w < words; w++) {
      long kept = 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        int spare = cells.moveTo(firstRow + w * Long.SIZE + bit) - needle.length();
        if (place == Place.WHOLE ? spare == 0 : spare >= 0) {
          kept |=
              Branchless.isZero(
                      needle.compareAt(cells, place == Place.END ? spare : 0, needle.length()))
                  << bit;
        }
      }
      live[w] = kept;
    }
  }
}
