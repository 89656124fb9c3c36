package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Region;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;
import dev.sluice.internal.simd.RangeVectors;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Keeps the cells whose {@linkplain ByteCells#head head} is one of a few. Lengths rule rows out
 * first.
 */
final class HeadSieve implements ValueTest.Sieve {
  private final Values values;
  private final Heads heads;

  /**
   * The heads to look for.
   *
   * @param mask the bits of a head that count
   */
  record Heads(SmallSet set, long mask, int shortest, int longest) {}

  HeadSieve(Values values, Heads heads) {
    this.values = values;
    this.heads = heads;
  }

  @Override
  public void keep(Morsel morsel, long[] live) {
    switch (values) {
      case Values.Bytes bytes when bytes.offsets().width() == Integer.BYTES ->
          keepStrings(bytes, morsel, live);
      case Values.Views views ->
          keepViews(
              views.views().asSlice((long) morsel.firstRow() * Values.Views.WIDTH),
              live,
              morsel.wordCount());
      default -> {
        ByteCells cells = new ByteCells(values);
        ValueTest.Sieve.rowByRow(
                (row, _) -> {
                  int length = cells.moveTo(row);
                  return heads.set().holds(ByteCells.head(cells.word(0), length) & heads.mask())
                      != 0;
                })
            .keep(morsel, live);
      }
    }
  }

  private void keepStrings(Values.Bytes column, Morsel morsel, long[] live) {
    MemorySegment offsets =
        column.offsets().segment().asSlice((long) morsel.firstRow() * Integer.BYTES);
    Objects.checkFromToIndex(
        0,
        column.offsets().get((long) morsel.firstRow() + morsel.rowCount()),
        column.data().byteSize());
    Region data = new Region(column.data());
    int done = 0;
    if (heads.set().size() == 1
        && heads.shortest() == heads.longest()
        && Density.favoursVectors(morsel.rowCount(), live, 2 * Integer.BYTES)) {
      done = morsel.rowCount() / Long.SIZE;
      Offsets.checkAscending(RangeVectors.keepLength(offsets, heads.shortest(), live, done));
      keepFirstBytes(
          offsets, data, heads.set().first(), ByteCells.headMask(heads.shortest()), live, done);
    }
    keepHeads(offsets, data, live, done, morsel.wordCount());
  }

  /** For cells that are known to have the right length. */
  private static void keepFirstBytes(
      MemorySegment offsetSegment, Region data, long head, long mask, long[] live, int words) {
    MemorySegment offsets = Segments.local(offsetSegment);
    for (int w = 0; w < words; w++) {
      long kept = 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        kept |=
            Branchless.isZero(
                    (data.word(offsets.get(JAVA_INT_UNALIGNED, 4L * (w * Long.SIZE + bit))) ^ head)
                        & mask)
                << bit;
      }
      live[w] = kept;
    }
  }

  private void keepHeads(
      MemorySegment offsetSegment, Region data, long[] live, int fromWord, int toWord) {
    MemorySegment offsets = Segments.local(offsetSegment);
    SmallSet set = heads.set();
    long mask = heads.mask();
    for (int w = fromWord; w < toWord; w++) {
      long kept = 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        long bounds = offsets.get(JAVA_LONG_UNALIGNED, 4L * (w * Long.SIZE + bit));
        int start = (int) bounds;
        kept |=
            set.holds(
                    ByteCells.head(data.word(start), (int) (bounds >>> Integer.SIZE) - start)
                        & mask)
                << bit;
      }
      live[w] = kept;
    }
  }

  private void keepViews(MemorySegment viewSegment, long[] live, int words) {
    MemorySegment views = Segments.local(viewSegment);
    SmallSet set = heads.set();
    long mask = heads.mask();
    for (int w = 0; w < words; w++) {
      long kept = 0;
      for (long rest = live[w]; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        long view = (long) (w * Long.SIZE + bit) * Values.Views.WIDTH;
        kept |=
            set.holds(
                    ByteCells.head(
                            views.get(JAVA_LONG_UNALIGNED, view + Integer.BYTES),
                            views.get(JAVA_INT_UNALIGNED, view))
                        & mask)
                << bit;
      }
      live[w] = kept;
    }
  }
}
