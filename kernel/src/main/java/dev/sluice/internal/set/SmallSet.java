package dev.sluice.internal.set;

import dev.sluice.internal.Branchless;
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
  private static final int MAX_KEYS = 64;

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

  static @Nullable SmallSet tryOf(long[] words, int count) {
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

  private int slot(long key) {
    return (int) ((key * multiplier) >>> shift);
  }

  /**
   * Those of the {@code live} bits at whose index {@code words} holds {@code key} in the bits of a
   * mask.
   */
  public static long equalTo(long key, long mask, long[] words, long live) {
    long found = 0;
    for (long rest = live; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      found |= Branchless.isZero((words[bit] & mask) ^ key) << bit;
    }
    return found;
  }

  @Override
  public long matches(long[] words, long live) {
    long found = 0;
    for (long rest = live; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      found |= Branchless.isZero(table[slot(words[bit])] ^ words[bit]) << bit;
    }
    return found;
  }

  @Override
  public Probe probe(List<KeyColumn> columns) {
    return keys.length == 0 ? (_, _) -> 0 : WordSet.super.probe(columns);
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
