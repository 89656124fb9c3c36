package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Region;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.HeadReader;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;
import dev.sluice.internal.simd.RangeVectors;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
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
    if (only != null
        && values instanceof Values.Bytes strings
        && strings.offsets().width() == Integer.BYTES
        && morsel.rowCount() % Long.SIZE == 0
        && Density.favoursVectors(morsel.rowCount(), live, 4 * Integer.BYTES)) {
      keepByLength(strings, only, morsel, live);
    } else {
      lookup.keep(morsel, live);
    }
  }

  /** Lengths, which vectors compare without reading any text, rule out most rows. */
  private void keepByLength(Values.Bytes column, Needle needle, Morsel morsel, long[] live) {
    MemorySegment offsets =
        column.offsets().segment().asSlice((long) morsel.firstRow() * Integer.BYTES);
    Objects.checkFromToIndex(
        0,
        column.offsets().get((long) morsel.firstRow() + morsel.rowCount()),
        column.data().byteSize());
    Offsets.checkAscending(
        RangeVectors.keepLengths(
            offsets, needle.length(), heads.mask() != -1L, live, morsel.wordCount()));
    keepFirstBytes(
        offsets,
        new Region(column.data()),
        needle.word(0),
        Bits.lowestBytes(needle.length()),
        live,
        morsel.wordCount());
  }

  private static void keepFirstBytes(
      MemorySegment offsetSegment, Region data, long head, long mask, long[] live, int words) {
    MemorySegment offsets = Segments.local(offsetSegment);
    char[] rows = Scratch.ofThread().rows;
    int count = Bits.count(live, words);
    RowList.decode(live, 0, words, count, rows);
    byte[] flags = Scratch.ofThread().flagsByRow;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      flags[row] =
          (byte)
              Branchless.isZero(
                  (data.word(offsets.get(JAVA_INT_UNALIGNED, 4L * row)) ^ head) & mask);
    }
    Flags.keep(live, 0, words, flags);
  }
}
