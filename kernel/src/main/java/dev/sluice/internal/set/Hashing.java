package dev.sluice.internal.set;

import dev.sluice.DataException;
import dev.sluice.internal.Scratch;
import java.util.concurrent.ThreadLocalRandom;

/** The hash function of the key tables, and the filter that spares most misses a visit to them. */
final class Hashing {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final long ODD_MIXER = 0xD6E8FEB86659FD93L;

  /** At 16 bits per key, about one miss in fifty gets through the filter. */
  private static final int KEYS_PER_FILTER_WORD = 4;

  /** Where a hash holds the numbers of its two bits in a word of the filter. */
  private static final int FIRST_BIT = 20;

  private static final int SECOND_BIT = 26;

  /** Half-empty tables keep linear probes short. */
  private static final int SLOTS_PER_KEY = 2;

  /**
   * A table that fits the L2 cache anyway can be emptier, so that fewer probes go on, and
   * mispredict.
   */
  private static final int ROOMY_SLOTS = 1 << 16;

  private static final int ROOMY_SLOTS_PER_KEY = 8;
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

  /** The word that was mixed into a hash. */
  static long unmix(long seed, long hash) {
    long half = hash * inverse(ODD_MIXER);
    return ((half ^ half >>> 32) * inverse(GOLDEN_RATIO)) ^ seed;
  }

  /** By Newton's method, each round of which doubles the bits that are right. */
  private static long inverse(long odd) {
    long inverse = odd;
    for (int bits = 3; bits < Long.SIZE; bits *= 2) {
      inverse *= 2 - odd * inverse;
    }
    return inverse;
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
    return new long
        [Math.max(
                keys * SLOTS_PER_KEY,
                (int) Math.min(ROOMY_SLOTS, (long) keys * ROOMY_SLOTS_PER_KEY))
            + 1];
  }

  static long[] newFilter(int keys) {
    return new long[keys / KEYS_PER_FILTER_WORD + 1];
  }

  /**
   * Adds some hashes to a filter, and {@linkplain Prefetch prefetches} their first slots of a
   * table.
   */
  static void prepareToAdd(long[] hashes, int from, int to, long[] filter, long[] table) {
    for (int i = from; i < to; i++) {
      filter[slot(hashes[i], filter.length)] |=
          1L << (hashes[i] >>> FIRST_BIT) | 1L << (hashes[i] >>> SECOND_BIT);
    }
    long loaded = 0;
    for (int i = from; i < to; i++) {
      loaded |= table[slot(hashes[i], table.length)];
    }
    Scratch.ofThread().sink = loaded;
  }

  /**
   * Sets the hits of a block to the hashes that pass a filter, lists them, and returns their
   * number.
   */
  static int findCandidates(Scratch block, int count, long[] filter, long[] table) {
    long[] hashes = block.hashes;
    byte[] hits = block.hits;
    for (int i = 0; i < count; i++) {
      long word = filter[slot(hashes[i], filter.length)];
      hits[i] =
          (byte) ((word >>> (hashes[i] >>> FIRST_BIT)) & (word >>> (hashes[i] >>> SECOND_BIT)) & 1);
    }
    int candidates = block.listHits(count);
    long loaded = 0;
    for (int i = 0; i < candidates; i++) {
      loaded |= table[slot(hashes[block.hitList[i]], table.length)];
    }
    block.sink = loaded;
    return candidates;
  }
}
