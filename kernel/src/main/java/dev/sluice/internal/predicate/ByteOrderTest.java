package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.Op;
import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.HeadReader;
import dev.sluice.internal.column.Values;
import java.util.stream.IntStream;

/** Orders cells against a constant by their unsigned bytes. */
record ByteOrderTest(Op op, Needle bound) implements ValueTest {
  /** Ties are first compared on this many bytes, with no branch. Few share more with the bound. */
  private static final int QUICK_BYTES = 2 * Long.BYTES;

  /** The bytes that count, by length. Its excess lets C2 drop the bounds check. */
  private static final long[] RANK_MASKS =
      IntStream.range(0, 16)
          .mapToLong(length -> Bits.lowestBytes(Math.min(length, ByteCells.HEAD_BYTES)))
          .toArray();

  ByteOrderTest(Op op, byte[] bound) {
    this(op, new Needle(bound));
  }

  @Override
  public Sieve open(Values values) {
    Sieve general = byHeads(values);
    return bound.length() <= ByteCells.HEAD_BYTES ? byWord().open(values, general) : general;
  }

  /** A short bound is ordered against any cell by seven bytes of each, and then their lengths. */
  private CellTest byWord() {
    // The cells that come before the bound, or before what follows it.
    long limit = rank(bound.word(0), bound.length()) + (op.holds(0) == op.holds(-1) ? 1 : 0);
    long flip = op.holds(-1) ? 0 : 1;
    return (data, start, length) ->
        (rank(data.get(JAVA_LONG_UNALIGNED, start), length) - limit) >>> 63 ^ flip;
  }

  private static long rank(long firstBytes, int length) {
    int capped = Math.min(length, Long.BYTES);
    return Long.reverseBytes(firstBytes & RANK_MASKS[capped & 15]) >>> 4 | capped;
  }

  private Sieve byHeads(Values values) {
    boolean views = values instanceof Values.Views;
    HeadReader heads = views ? new HeadReader(values) : HeadReader.ofSevenBytes(values);
    long mask = Bits.lowestBytes(views ? ByteCells.PREFIX_BYTES : ByteCells.HEAD_BYTES);
    ByteCells cells = new ByteCells(values);
    return new BlockSieve(
        (base, block, count) -> {
          heads.read(base, block.rows, count, mask, block.keys);
          comparePrefixes(bound.word(0) & mask, block.keys, count, block.flagsByRow, block.hits);
          int ties = block.listHits(count);
          System.arraycopy(block.flagsByRow, 0, block.hits, 0, count);
          Apart.run(() -> settle(cells, base, block, ties));
        });
  }

  /** Most cells are settled by the bytes in their head. */
  private void comparePrefixes(
      long boundPrefix, long[] prefixes, int count, byte[] passed, byte[] tied) {
    long mine = Long.reverseBytes(boundPrefix) >>> Byte.SIZE;
    long flip = op.holds(-1) ? 0 : 1;
    for (int i = 0; i < count; i++) {
      long order = (Long.reverseBytes(prefixes[i]) >>> Byte.SIZE) - mine;
      passed[i] = (byte) (order >>> 63 ^ flip);
      tied[i] = (byte) Branchless.isZero(order);
    }
  }

  private void settle(ByteCells cells, int base, Scratch block, int ties) {
    // Bit 0, 1 or 2 says whether a cell below, at or above the bound passes.
    int passes = (op.holds(-1) ? 1 : 0) | (op.holds(0) ? 2 : 0) | (op.holds(1) ? 4 : 0);
    long first = Long.reverseBytes(bound.word(0));
    long second = Long.reverseBytes(bound.word(1));
    for (int tie = 0; tie < ties; tie++) {
      int i = block.hitList[tie];
      int length = cells.moveTo(base + block.rows[i]);
      int secondAt = Math.min(length, Long.BYTES);
      int order =
          2
                  * Branchless.compareUnsigned(
                      Long.reverseBytes(cells.word(0) & Bits.lowestBytes(length)), first)
              + Branchless.compareUnsigned(
                  Long.reverseBytes(cells.word(secondAt) & Bits.lowestBytes(length - secondAt)),
                  second);
      if (order == 0) {
        int common = Math.min(length, bound.length());
        order =
            2 * (common > QUICK_BYTES ? bound.compareAt(cells, 0, common) : 0)
                + Integer.signum(length - bound.length());
      }
      block.hits[i] = (byte) (passes >>> (Integer.signum(order) + 1) & 1);
    }
  }
}
