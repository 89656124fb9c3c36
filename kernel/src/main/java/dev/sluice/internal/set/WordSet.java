package dev.sluice.internal.set;

import dev.sluice.internal.Scratch;
import dev.sluice.internal.Workers;
import dev.sluice.internal.type.Domain;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** A set of keys that are one word each. */
public sealed interface WordSet extends KeyIndex permits SmallSet, BitmapSet, HashedSet {
  /** Indexes the first {@code count} words, of which there is at least one. */
  static WordSet of(long[] words, int count, List<Domain> domains, Workers workers) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, words[i]);
      max = Math.max(max, words[i]);
    }
    if (BitmapSet.suits(min, max, count)) {
      return BitmapSet.of(words, count, min, max);
    }
    SmallSet small = SmallSet.tryOf(words, count);
    return small != null ? small : new HashedSet(words, count, domains, workers);
  }

  static KeyIndex of(RoaringBitmap values, List<Domain> domains) {
    if (!values.isEmpty()) {
      long min = Integer.toUnsignedLong(values.first());
      long max = Integer.toUnsignedLong(values.last());
      if (BitmapSet.suits(min, max, values.getLongCardinality())) {
        return BitmapSet.of(values, min, max);
      }
    }
    KeyWords keys = new KeyWords();
    values.forEach((int value) -> keys.add(Integer.toUnsignedLong(value)));
    return keys.isEmpty() ? SmallSet.EMPTY : of(keys.words, keys.size, domains, Workers.CALLER);
  }

  /** Looks up one key, which is slower than a block of them. */
  boolean contains(long key);

  @Override
  default boolean contains(KeyWords key, List<Domain> domains) {
    return contains(key.words[0]);
  }

  /** As {@link Probe#find}, for a block whose keys have been read. */
  void find(Scratch block, int count);

  @Override
  default List<Probe> probes(List<KeyColumn> columns) {
    KeyColumn column = columns.getFirst();
    return List.of(
        (base, block, count) -> {
          column.read(base, block.rows, count, block.keys);
          find(block, count);
        });
  }
}
