package dev.sluice.internal.set;

import dev.sluice.internal.Scratch;

/**
 * Feeds keys to a hash table and its filter in an order that suits the memory. A large table spans
 * more pages than the TLB holds, so each batch of its keys is first sorted roughly by slot.
 */
final class Insertions {
  /** Sorted, this many keys meet each page of the largest tables in use several times. */
  private static final int BATCH_KEYS = 1 << 19;

  /** A smaller table is within the TLB's reach, or nearly so. */
  private static final int LEAST_SORTED_SLOTS = 1 << 21;

  private static final int SORTED_BITS = 9;

  /** The slots of this many keys fit the L1 cache. */
  private static final int PREFETCHED_KEYS = 256;

  private Insertions() {}

  /** Describes keys in their order. */
  @FunctionalInterface
  interface Hasher {
    /**
     * Gives the hashes of the {@code count} keys after the first {@code done}, and where they are
     * stored.
     */
    void hash(long[] hashes, int[] starts, int done, int count);
  }

  /** Puts keys in the table, whose first slots for them are in the cache by then. */
  @FunctionalInterface
  interface Adder {
    void add(long[] hashes, int[] starts, int from, int to);
  }

  /** Inserts {@code count} keys. Equal keys keep their order. */
  static void run(int count, long[] filter, long[] table, Hasher hasher, Adder adder) {
    boolean sort = table.length >= LEAST_SORTED_SLOTS;
    int batch = Math.min(count, sort ? BATCH_KEYS : Scratch.BLOCK_ROWS);
    long[] hashes = new long[batch];
    int[] starts = new int[batch];
    long[] sortedHashes = sort ? new long[batch] : hashes;
    int[] sortedStarts = sort ? new int[batch] : starts;
    for (int done = 0; done < count; done += batch) {
      int length = Math.min(batch, count - done);
      hasher.hash(hashes, starts, done, length);
      if (sort) {
        sort(hashes, starts, length, sortedHashes, sortedStarts);
      }
      for (int from = 0; from < length; from += PREFETCHED_KEYS) {
        int to = Math.min(length, from + PREFETCHED_KEYS);
        Hashing.prepareToAdd(sortedHashes, from, to, filter, table);
        adder.add(sortedHashes, sortedStarts, from, to);
      }
    }
  }

  private static void sort(
      long[] hashes, int[] starts, int count, long[] sortedHashes, int[] sortedStarts) {
    int[] next = new int[(1 << SORTED_BITS) + 1];
    for (int i = 0; i < count; i++) {
      next[(int) (hashes[i] >>> -SORTED_BITS) + 1]++;
    }
    for (int i = 1; i < next.length; i++) {
      next[i] += next[i - 1];
    }
    for (int i = 0; i < count; i++) {
      int place = next[(int) (hashes[i] >>> -SORTED_BITS)]++;
      sortedHashes[place] = hashes[i];
      sortedStarts[place] = starts[i];
    }
  }
}
