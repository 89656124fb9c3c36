package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Offsets;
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
    if (values instanceof Values.Bytes strings) {
      Sieve byWords = byWords().open(values, verify);
      Sieve exact = needle.length() <= CellTest.REACH ? byWords : byWords.andThen(verify);
      return (morsel, live) -> {
        if (!(place == Place.WHOLE
            && StringLengths.suits(morsel, live)
            && settleByLength(strings, morsel, live))) {
          exact.keep(morsel, live);
        }
      };
    }
    Sieve general =
        heads == null
            ? verify
            : headsSuffice ? heads.open(values) : heads.open(values).andThen(verify);
    return (morsel, live) -> {
      if (values instanceof Values.Views views && StringLengths.suits(morsel, live)) {
        keepByViewStart(views, morsel, live);
      }
      general.keep(morsel, live);
    };
  }

  /**
   * Keeps the cells of the needle's length. If all have it, as flags and codes do, their bytes may
   * be an array of integers: it then tests those too, and says so.
   */
  private boolean settleByLength(Values.Bytes column, Morsel morsel, long[] live) {
    int length = needle.length();
    Offsets offsets = column.offsets().from(morsel.firstRow());
    long lengths = StringLengths.keep(column, morsel, length, false, live);
    long start = offsets.get(0);
    if (lengths != length
        || Integer.bitCount(length) != 1
        || length > Long.BYTES
        || needle.maskAt(0) != Bits.lowestBytes(length)
        || offsets.get(morsel.rowCount()) - start != (long) length * morsel.rowCount()) {
      return false;
    }
    RangeVectors.keepIntegers(
        column.data().asSlice(start), length, needle.word(0), 0, live, morsel.wordCount());
    return true;
  }

  /** Tests the length, and up to three words at one end. Long texts, such as paths, begin alike. */
  private CellTest byWords() {
    int size = needle.length();
    int span = Math.min(size, CellTest.REACH);
    boolean atEnd = place == Place.END || (place == Place.WHOLE && span < size);
    int from = atEnd ? size - span : 0;

    int lastAt = Math.max(0, span - Long.BYTES);
    long first = needle.wordAt(from);
    long middle = needle.wordAt(from + Long.BYTES);
    long last = needle.wordAt(from + lastAt);
    long firstMask = needle.maskAt(from);
    long middleMask = needle.maskAt(from + Long.BYTES);
    long lastMask = needle.maskAt(from + lastAt);
    // A spare byte rules out a whole match, and a missing one any match.
    int wrongSpare = place == Place.WHOLE ? -1 : Integer.MIN_VALUE;
    return (data, start, length) -> {
      long at = atEnd ? start + Math.max(0, length - span) : start;
      long differences =
          ((data.get(JAVA_LONG_UNALIGNED, at) ^ first) & firstMask)
              | ((length - size) & wrongSpare);
      if (lastAt > 0) {
        differences |= (data.get(JAVA_LONG_UNALIGNED, at + lastAt) ^ last) & lastMask;
        if (lastAt > Long.BYTES) {
          differences |= (data.get(JAVA_LONG_UNALIGNED, at + Long.BYTES) ^ middle) & middleMask;
        }
      }
      return Branchless.isZero(differences);
    };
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
          kept |= needle.isAt(cells, place == Place.END ? spare : 0) << bit;
        }
      }
      live[w] = kept;
    }
  }
}
