package dev.sluice.internal.set;

import dev.sluice.internal.Branchless;
import java.io.Serial;
import java.util.Arrays;

/** Scattered keys in a linear-probed table behind a Bloom filter: 18 bytes per key. */
final class HashedSet implements WordSet {
  @Serial private static final long serialVersionUID = 1;

  private final long seed = Hashing.newSeed();
  private final long[] filter;

  /** Zero marks a free slot, so the key zero is kept apart. */
  private final long[] table;

  private boolean hasZero;
  private int size;

  HashedSet(long[] words, int count) {
    table = Hashing.newTable(count);
    filter = Hashing.newFilter(count);
    for (int i = 0; i < count; i++) {
      add(words[i]);
    }
  }

  private void add(long key) {
    long hash = Hashing.mix(seed, key);
    Hashing.addToFilter(filter, hash);
    if (key == 0) {
      size += hasZero ? 0 : 1;
      hasZero = true;
      return;
    }
    int slot = find(key, hash);
    size += table[slot] == 0 ? 1 : 0;
    table[slot] = key;
  }

  /** The slot that holds a key, or the free one where it would go. */
  private int find(long key, long hash) {
    int slot = Hashing.slot(hash, table.length);
    while (table[slot] != key && table[slot] != 0) {
      slot = slot + 1 == table.length ? 0 : slot + 1;
    }
    return slot;
  }

  @Override
  public long matches(long[] words, long live) {
    long candidates = 0;
    for (long rest = live; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      candidates |= Hashing.mayHold(filter, Hashing.mix(seed, words[bit])) << bit;
    }
    // Most keys are in their first slot. With no branch on it, these loads all miss the cache at
    // once.
    long found = 0;
    for (long rest = candidates; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      long key = words[bit];
      found |=
          (Branchless.isZero(table[Hashing.slot(Hashing.mix(seed, key), table.length)] ^ key)
                  & ~Branchless.isZero(key))
              << bit;
    }
    for (long rest = candidates & ~found; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      long key = words[bit];
      found |= (key == 0 ? hasZero : table[find(key, Hashing.mix(seed, key))] != 0) ? 1L << bit : 0;
    }
    return found;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public KeyWords keys() {
    KeyWords keys = new KeyWords();
    keys.reserve(size);
    Arrays.stream(table).filter(key -> key != 0).forEach(keys::add);
    if (hasZero) {
      keys.add(0);
    }
    return keys;
  }
}
