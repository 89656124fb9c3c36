package dev.sluice.internal.set;

import dev.sluice.internal.Branchless;
import dev.sluice.internal.type.Domain;
import java.io.Serial;
import java.util.Arrays;
import java.util.List;

/**
 * Keys of several words, which are long strings and tuples, in a linear-probed table behind a Bloom
 * filter.
 */
final class KeyTable implements KeyIndex {
  @Serial private static final long serialVersionUID = 1;

  private static final long TAG = -1L << Integer.SIZE;

  private final long seed = Hashing.newSeed();
  private final KeyWords keys = new KeyWords();
  private final long[] filter;

  /** Part of a key's hash above one more than its start in {@link #keys}; zero if free. */
  private final long[] table;

  private int size;

  private KeyTable(KeyWords source, List<Domain> domains) {
    int count = 0;
    for (int at = 0; at < source.size; at = source.skip(at, domains)) {
      count++;
    }
    table = Hashing.newTable(count);
    filter = Hashing.newFilter(count);
    keys.words = Arrays.copyOf(source.words, source.size);
    keys.size = source.size;
  }

  static KeyTable of(KeyWords source, List<Domain> domains) {
    KeyTable table = new KeyTable(source, domains);
    for (int at = 0; at < source.size; ) {
      int end = source.skip(at, domains);
      table.add(at, end);
      at = end;
    }
    return table;
  }

  /** Where the first key that comes twice starts, both times. There must be one. */
  static int[] firstRepeat(KeyWords source, List<Domain> domains) {
    KeyTable table = new KeyTable(source, domains);
    for (int at = 0; ; at = source.skip(at, domains)) {
      int first = table.add(at, source.skip(at, domains));
      if (first != at) {
        return new int[] {first, at};
      }
    }
  }

  /** Returns where the key first started. */
  private int add(int from, int to) {
    long hash = hash(keys.words, from, to);
    int slot = find(keys.words, from, to, hash);
    if (table[slot] == 0) {
      table[slot] = tag(hash) | (from + 1);
      Hashing.addToFilter(filter, hash);
      size++;
    }
    return (int) table[slot] - 1;
  }

  private long hash(long[] words, int from, int to) {
    long hash = seed;
    for (int i = from; i < to; i++) {
      hash = Hashing.mix(Long.rotateLeft(hash, Integer.SIZE), words[i]);
    }
    return hash;
  }

  private static long tag(long hash) {
    return hash << 16 & TAG;
  }

  /** The slot that holds a key, or the free one where it would go. */
  private int find(long[] words, int from, int to, long hash) {
    int slot = Hashing.slot(hash, table.length);
    while (table[slot] != 0
        && !((table[slot] & TAG) == tag(hash) && holds((int) table[slot] - 1, words, from, to))) {
      slot = slot + 1 == table.length ? 0 : slot + 1;
    }
    return slot;
  }

  /** Lengths come before bytes, so unequal keys differ before either ends. */
  private boolean holds(int start, long[] words, int from, int to) {
    for (int i = from; i < to; i++) {
      if (keys.words[start + i - from] != words[i]) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Probe probe(List<KeyColumn> columns) {
    KeyColumn[] readers = columns.toArray(new KeyColumn[0]);
    KeyWords rows = new KeyWords();
    int[] starts = new int[Long.SIZE];
    int[] ends = new int[Long.SIZE];
    long[] hashes = new long[Long.SIZE];
    return (base, live) -> {
      rows.size = 0;
      for (long rest = live; rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        starts[bit] = rows.size;
        KeyColumn.append(readers, base + bit, rows);
        ends[bit] = rows.size;
        hashes[bit] = hash(rows.words, starts[bit], ends[bit]);
      }
      long found = 0;
      for (long rest = candidates(hashes, live); rest != 0; rest &= rest - 1) {
        int bit = Long.numberOfTrailingZeros(rest);
        found |= table[find(rows.words, starts[bit], ends[bit], hashes[bit])] == 0 ? 0 : 1L << bit;
      }
      return found;
    };
  }

  /** Rules rows out in loops with no branches, whose cache misses therefore overlap. */
  private long candidates(long[] hashes, long live) {
    long passed = 0;
    for (long rest = live; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      passed |= Hashing.mayHold(filter, hashes[bit]) << bit;
    }
    long free = 0;
    for (long rest = passed; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      free |= Branchless.isZero(table[Hashing.slot(hashes[bit], table.length)]) << bit;
    }
    return passed & ~free;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public KeyWords keys() {
    return keys;
  }
}
