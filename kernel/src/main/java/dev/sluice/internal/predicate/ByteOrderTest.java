package dev.sluice.internal.predicate;

import dev.sluice.Op;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;

/** Orders cells against a constant by their unsigned bytes. */
record ByteOrderTest(Op op, Needle bound) implements ValueTest {
  ByteOrderTest(Op op, byte[] bound) {
    this(op, new Needle(bound));
  }

  @Override
  public Sieve open(Values values) {
    ByteCells cells = new ByteCells(values);
    // Bit 0, 1 or 2 says whether a cell below, at or above the bound passes.
    long passes = (op.holds(-1) ? 1 : 0) | (op.holds(0) ? 2 : 0) | (op.holds(1) ? 4 : 0);
    return (morsel, live) -> {
      for (int w = 0; w < morsel.wordCount(); w++) {
        long kept = 0;
        for (long rest = live[w]; rest != 0; rest &= rest - 1) {
          int bit = Long.numberOfTrailingZeros(rest);
          kept |=
              (passes >>> (order(cells, morsel.firstRow() + w * Long.SIZE + bit) + 1) & 1) << bit;
        }
        live[w] = kept;
      }
    };
  }

  private int order(ByteCells cells, int row) {
    int length = cells.moveTo(row);
    return Integer.signum(
        2 * bound.compareAt(cells, 0, Math.min(length, bound.length()))
            + Integer.signum(length - bound.length()));
  }
}
