package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.RowList;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.set.KeyColumn;
import dev.sluice.internal.set.KeyIndex;
import dev.sluice.internal.set.SmallSet;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import java.util.Arrays;
import java.util.List;

/** Keeps the rows whose key is in an index, a block of rows at a time. */
record KeySieve(KeyIndex.Probe probe) implements ValueTest.Sieve {
  private static final int BLOCK_WORDS = Scratch.BLOCK_ROWS / Long.SIZE;

  private static final char[] EVERY_ROW = new char[Scratch.BLOCK_ROWS];

  static {
    for (int row = 0; row < EVERY_ROW.length; row++) {
      EVERY_ROW[row] = (char) row;
    }
  }

  /** Up to this many keys are tested as ranges, each of which costs a quarter of a lookup. */
  private static final int MAX_RANGES = 4;

  /** The cheapest test of one column against an index. */
  static ValueTest test(KeyIndex index, Domain domain) {
    ValueTest lookup = values -> new KeySieve(index.probe(List.of(KeyColumn.of(values))));
    if (index.size() == 0) {
      return ValueTest.NONE;
    }
    if (domain.hasWordKeys()) {
      return index.size() <= MAX_RANGES
              && domain instanceof Counted counted
              && counted.kind() != Counted.Kind.BOOLEAN
          ? anyOf(index.keys().toArray(), counted)
          : lookup;
    }
    return index.size() <= SmallSet.MAX_KEYS && !(domain instanceof Domain.OnlyNull)
        ? byHeads(index.keys().strings(), lookup)
        : lookup;
  }

  private static ValueTest anyOf(long[] keys, Counted domain) {
    // A key of a wider type would wrap around into this one.
    return IntegerRange.anyOf(
        Arrays.stream(keys)
            .filter(domain::holds)
            .mapToObj(key -> new IntegerRange(key, key))
            .toList());
  }

  private static ValueTest byHeads(List<byte[]> keys, ValueTest lookup) {
    long[] words =
        keys.stream()
            .mapToLong(key -> ByteCells.head(new Needle(key).firstWord(), key.length))
            .toArray();
    int longest = keys.stream().mapToInt(key -> key.length).max().orElseThrow();
    SmallSet set = SmallSet.tryOf(words, words.length);
    if (set == null) {
      return lookup;
    }
    var heads = new HeadSieve.Heads(set, -1L, keys.size() == 1 ? longest : -1);
    return values ->
        longest <= ByteCells.HEAD_BYTES
            ? new HeadSieve(values, heads)
            : new HeadSieve(values, heads).andThen(lookup.open(values));
  }

  @Override
  public void keep(Morsel morsel, long[] live) {
    Scratch block = Scratch.ofThread();
    for (int w = 0; w < morsel.wordCount(); w += BLOCK_WORDS) {
      int words = Math.min(BLOCK_WORDS, morsel.wordCount() - w);
      int count = Bits.count(live, w, w + words);
      int base = morsel.firstRow() + w * Long.SIZE;
      if (count == words * Long.SIZE) {
        System.arraycopy(EVERY_ROW, 0, block.rows, 0, count);
        probe.find(base, block, count);
        Flags.keep(live, w, words, block.hits);
      } else if (count > 0) {
        RowList.decode(live, w, words, count, block.rows);
        probe.find(base, block, count);
        spread(block.hits, block.rows, count, block.flagsByRow);
        Flags.keep(live, w, words, block.flagsByRow);
      }
    }
  }

  private static void spread(byte[] hits, char[] rows, int count, byte[] hitsByRow) {
    for (int i = 0; i < count; i++) {
      hitsByRow[rows[i]] = hits[i];
    }
  }
}
