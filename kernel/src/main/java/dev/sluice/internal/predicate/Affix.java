package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;
import dev.sluice.internal.simd.RangeVectors;
import org.jspecify.annotations.Nullable;

/** Keeps the cells that equal, start with or end with a needle. Heads rule out most rows first. */
record Affix(Needle needle, Place place, @Nullable HeadTest heads, boolean headsSuffice)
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

  private static HeadTest heads(Needle needle, long mask) {
    return new HeadTest(SmallSet.of(ByteCells.head(needle.word(0), needle.length()) & mask), mask);
  }

  @Override
  public Sieve open(Values values) {
    ByteCells cells = new ByteCells(values);
    Sieve verify =
        (morsel, live) ->
            Apart.run(() -> verify(cells, morsel.firstRow(), live, morsel.wordCount()));
    Sieve general =
        heads == null
            ? verify
            : headsSuffice ? heads.open(values) : heads.open(values).andThen(verify);
    return (morsel, live) -> {
      if (values instanceof Values.Bytes strings && StringWords.suits(morsel, live)) {
        if (!keepByWords(new StringWords(strings, morsel.firstRow(), morsel.wordCount()), live)) {
          verify.keep(morsel, live);
        }
        return;
      }
      if (values instanceof Values.Views views && StringWords.suits(morsel, live)) {
        keepByViewStart(views, morsel, live);
      }
      general.keep(morsel, live);
    };
  }

  /**
   * Tests the lengths and both ends of the needle, and says whether that was all of it. The end
   * comes first, as strings such as paths and dates begin alike.
   */
  private boolean keepByWords(StringWords cells, long[] live) {
    int length = needle.length();
    int start = place == Place.END ? -length : 0;
    cells.keepLength(length, place != Place.WHOLE, live);
    if (length > Long.BYTES) {
      cells.keepWord(start + length - Long.BYTES, needle.wordAt(length - Long.BYTES), -1L, live);
    }
    if (length > 2 * Long.BYTES) {
      return false;
    }
    cells.keepWord(start, needle.word(0), Bits.lowestBytes(length), live);
    return true;
  }

  /** As an integer, a view's first word is its prefix above its length, so these form a range. */
  private void keepByViewStart(Values.Views column, Morsel morsel, long[] live) {
    if (place != Place.END && needle.length() >= ByteCells.PREFIX_BYTES) {
      RangeVectors.keepIntegers(
          column.views().asSlice((long) morsel.firstRow() * Values.Views.WIDTH),
          Values.Views.WIDTH,
          needle.word(0) << Integer.SIZE | needle.length(),
          place == Place.START ? Integer.MAX_VALUE - needle.length() : 0,
          live,
          morsel.wordCount());
    }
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
