package dev.sluice.internal.predicate;

import dev.sluice.Op;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;

/** Orders cells against a constant by their unsigned bytes. */
record ByteOrderTest(Op op, Needle bound) implements ValueTest {
  /** Cells are first compared on this many bytes, with no branch. Few share more with the bound. */
  private static final int QUICK_BYTES = 2 * Long.BYTES;

  ByteOrderTest(Op op, byte[] bound) {
    this(op, new Needle(bound));
  }

  @Override
  public Sieve open(Values values) {
    ByteCells cells = new ByteCells(values);
    return new BlockSieve((base, block, count) -> test(cells, base, block.rows, count, block.hits));
  }

  private void test(ByteCells cells, int base, char[] rows, int count, byte[] hits) {
    // Bit 0, 1 or 2 says whether a cell below, at or above the bound passes.
    int passes = (op.holds(-1) ? 1 : 0) | (op.holds(0) ? 2 : 0) | (op.holds(1) ? 4 : 0);
    long first = Long.reverseBytes(bound.word(0));
    long second = Long.reverseBytes(bound.word(1));
    for (int i = 0; i < count; i++) {
      int length = cells.moveTo(base + rows[i]);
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
      hits[i] = (byte) (passes >>> (Integer.signum(order) + 1) & 1);
    }
  }
}
