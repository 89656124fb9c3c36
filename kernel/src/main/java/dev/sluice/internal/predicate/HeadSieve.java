package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.HeadReader;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;
import dev.sluice.internal.simd.RangeVectors;
import org.jspecify.annotations.Nullable;

/** Keeps the cells whose {@linkplain ByteCells#head head} is one of a few. */
final class HeadSieve implements ValueTest.Sieve {
  private final Values values;
  private final Heads heads;
  private final BlockSieve lookup;

  /**
   * The heads to look for.
   *
   * @param mask the bits of a head that count
   * @param only the needle, if there is just one head
   */
  record Heads(SmallSet set, long mask, @Nullable Needle only) {}

  HeadSieve(Values values, Heads heads) {
    this.values = values;
    this.heads = heads;
    HeadReader reader = new HeadReader(values);
    lookup =
        new BlockSieve(
            (base, block, count) -> {
              reader.read(base, block.rows, count, heads.mask(), block.keys);
              heads.set().find(block, count);
            });
  }

  @Override
  public void keep(Morsel morsel, long[] live) {
    Needle only = heads.only();
    int rows = morsel.rowCount();
    if (only != null
        && rows % Long.SIZE == 0
        && Density.favoursVectors(rows, live, Values.Views.WIDTH)) {
      if (values instanceof Values.Bytes strings) {
        StringWords cells = new StringWords(strings, morsel.firstRow(), morsel.wordCount());
        cells.keepLength(only.length(), isPrefix(), live);
        cells.keepWord(0, only.word(0), Bits.lowestBytes(only.length()), live);
        return;
      }
      if (values instanceof Values.Views views && only.length() >= ByteCells.PREFIX_BYTES) {
        keepByViewStart(views, only, morsel, live);
      }
    }
    lookup.keep(morsel, live);
  }

  /** As an integer, a view's first word is its prefix above its length, so these form a range. */
  private void keepByViewStart(Values.Views column, Needle needle, Morsel morsel, long[] live) {
    int width = Values.Views.WIDTH;
    RangeVectors.keepIntegers(
        column.views().asSlice((long) morsel.firstRow() * width),
        width,
        needle.word(0) << Integer.SIZE | needle.length(),
        isPrefix() ? Integer.MAX_VALUE - needle.length() : 0,
        live,
        morsel.wordCount());
  }

  private boolean isPrefix() {
    return heads.mask() != -1L;
  }
}
