package dev.sluice.internal.set;

import dev.sluice.internal.Branchless;
import dev.sluice.internal.Scratch;
import java.io.Serial;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A few keys in a table with no collisions, so that a lookup is one load and no branch. */
public final class SmallSet implements WordSet {
  static final SmallSet EMPTY = new SmallSet(new long[0], new long[2], 0);

  @Serial private static final long serialVersionUID = 1;

  /**
   * A table without collisions needs about the square of its keys in slots; this one fits the L1
   * cache.
   */
  public static final int MAX_KEYS = 64;

  /** Each multiplier works with a chance of one in three or better. */
  private static final int MAX_ATTEMPTS = 64;

  private final long[] keys;
  private final long[] table;
  private final long multiplier;
  private final int shift;

  private SmallSet(long[] keys, long[] table, long multiplier) {
    this.keys = keys;
    this.table = table;
    this.multiplier = multiplier;
    this.shift = Long.numberOfLeadingZeros(table.length - 1L);
  }

  public static SmallSet of(long key) {
    return new SmallSet(new long[] {key}, new long[] {key, key}, 0);
  }

  /**
   * The set of the first {@code count} words, of which there is at least one, or null if they are
   * too many.
   */
  public static @Nullable SmallSet tryOf(long[] words, int count) {
    if (count > MAX_KEYS) {
      return null;
    }
    long[] keys = Arrays.stream(words, 0, count).distinct().toArray();
    long[] table = new long[Math.max(2, Integer.highestOneBit(keys.length * keys.length))];
    SplittableRandom multipliers = new SplittableRandom(0);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      SmallSet set = new SmallSet(keys, table, multipliers.nextLong() | 1);
      if (set.fillTable()) {
        return set;
      }
    }
    return null;
  }

  /** Free slots hold a key too, so that no value has to stand for "empty". */
  private boolean fillTable() {
    Arrays.fill(table, keys[0]);
    for (long key : keys) {
      table[slot(key)] = key;
    }
    return Arrays.stream(keys).allMatch(key -> table[slot(key)] == key);
  }

  public int slots() {
    return table.length;
  }

  /** Where a key stands, if it is in the set. No two keys share a slot. */
  public int slot(long key) {
    return (int) ((key * multiplier) >>> shift);
  }

  /** 1 if a key is in the set, else 0. */
  public long holds(long key) {
    return Branchless.isZero(table[slot(key)] ^ key);
  }

  @Override
  public boolean contains(long key) {
    return keys.length > 0 && holds(key) != 0;
  }

  @Override
  public void find(Scratch block, int count) {
    long[] words = block.keys;
    byte[] hits = block.hits;
    for (int i = 0; i < count; i++) {
      hits[i] = (byte) holds(words[i]);
    }
  }

  @Override
  public List<Probe> probes(List<KeyColumn> columns) {
    return keys.length == 0
        ? List.of((_, block, _) -> Arrays.fill(block.hits, (byte) 0))
        : WordSet.super.probes(columns);
  }

  @Override
  public long size() {
    return keys.length;
  }

  @Override
  public KeyWords keys() {
    KeyWords all = new KeyWords();
    Arrays.stream(keys).forEach(all::add);
    return all;
  }
}
