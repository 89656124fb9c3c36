package dev.sluice.internal.predicate;

import dev.sluice.internal.column.HeadReader;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.set.SmallSet;

/**
 * Keeps the cells whose {@linkplain ByteCells#head head} is one of a few.
 *
 * @param mask the bits of a head that count
 */
record HeadTest(SmallSet heads, long mask) implements ValueTest {
  @Override
  public Sieve open(Values values) {
    HeadReader reader = new HeadReader(values);
    return new BlockSieve(
        (base, block, count) -> {
          reader.read(base, block.rows, count, mask, block.keys);
          heads.find(block, count);
        });
  }
}
