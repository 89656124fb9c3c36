package dev.sluice.internal.set;

import dev.sluice.DataException;
import dev.sluice.internal.Branchless;
import java.util.concurrent.ThreadLocalRandom;

/** The hash function of the key tables, and the filter that spares most misses a visit to them. */
final class Hashing {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final long ODD_MIXER = 0xD6E8FEB86659FD93L;

  /** At 16 bits per key, about one miss in a hundred gets through the filter. */
  private static final int KEYS_PER_FILTER_WORD = 4;

  /** Half-empty tables keep linear probes short. */
  private static final int SLOTS_PER_KEY = 2;

  private static final int MAX_KEYS = 1_000_000_000;

  private Hashing() {}

  /** Each table has its own, so that no fixed set of keys can make it slow. */
  static long newSeed() {
    return ThreadLocalRandom.current().nextLong();
  }

  /** Two rounds, as one multiplication leaves keys in some strides in clusters. */
  static long mix(long seed, long word) {
    long hash = (seed ^ word) * GOLDEN_RATIO;
    return (hash ^ hash >>> 32) * ODD_MIXER;
  }

  /** Maps a hash onto any number of slots, so that a table need not double to a power of two. */
  static int slot(long hash, int slots) {
    return (int) (((hash >>> 32) * slots) >>> 32);
  }

  static long[] newTable(int keys) {
    if (keys > MAX_KEYS) {
      throw new DataException(
          "a key set holds at most a billion keys, unless they are integers that lie close together");
    }
    return new long[keys * SLOTS_PER_KEY + 1];
  }

  static long[] newFilter(int keys) {
    return new long[keys / KEYS_PER_FILTER_WORD + 1];
  }

  static void addToFilter(long[] filter, long hash) {
    filter[slot(hash, filter.length)] |= filterBits(hash);
  }

  /** 1 if the key of a hash may have been added, else 0. */
  static long mayHold(long[] filter, long hash) {
    return Branchless.isZero(filterBits(hash) & ~filter[slot(hash, filter.length)]);
  }

  private static long filterBits(long hash) {
    return 1L << (hash >>> 14) | 1L << (hash >>> 20) | 1L << (hash >>> 26);
  }
}
