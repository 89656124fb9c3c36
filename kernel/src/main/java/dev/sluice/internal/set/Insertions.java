package dev.sluice.internal.set;

import dev.sluice.internal.Scratch;
import dev.sluice.internal.Workers;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Feeds keys to a hash table and its filter in an order that suits the memory. A large table spans
 * more pages than the TLB holds, so each batch of its keys is first sorted roughly by slot. That
 * also lets threads fill separate zones of it.
 */
final class Insertions {
  /** Batches start at multiples of this many keys. */
  static final int STRIDE = Scratch.BLOCK_ROWS;

  /** The keys that are sorted at a time, by all threads together. They take 48 MB. */
  private static final int ROUND_KEYS = 1 << 22;

  /** A smaller table is within the TLB's reach, or nearly so. */
  private static final int LEAST_SORTED_SLOTS = 1 << 21;

  /** From here on, a zone has so many slots that no run of full ones crosses it. */
  private static final int LEAST_SHARED_SLOTS = 1 << 17;

  private static final int SORTED_BITS = 9;
  private static final int ZONES = 64;
  private static final int BUCKETS_PER_ZONE = (1 << SORTED_BITS) / ZONES;

  private static final int WORDS_PER_LINE = 8;

  /** With a key for this many slots, streaming all of them in beats fetching those that are met. */
  private static final int MOST_SLOTS_PER_KEY_TO_STREAM = 4 * WORDS_PER_LINE;

  /** The slots of this many keys fit the L1 cache. */
  private static final int PREFETCHED_KEYS = 256;

  /** Describes keys in their order, for any thread. */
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
    /** Returns how many were new. */
    int add(long[] hashes, int[] starts, int from, int to);
  }

  private final long[] filter;
  private final long[] table;
  private final Hasher hasher;
  private final Adder adder;
  private final AtomicInteger distinct = new AtomicInteger();

  Insertions(long[] filter, long[] table, Hasher hasher, Adder adder) {
    this.filter = filter;
    this.table = table;
    this.hasher = hasher;
    this.adder = adder;
  }

  /** Inserts {@code count} keys, and returns how many are distinct. Equal keys keep their order. */
  int run(int count, Workers workers) {
    if (table.length >= (workers.threads() > 1 ? LEAST_SHARED_SLOTS : LEAST_SORTED_SLOTS)) {
      runSorted(count, workers);
    } else {
      long[] hashes = new long[Math.min(count, STRIDE)];
      int[] starts = new int[hashes.length];
      for (int done = 0; done < count; done += STRIDE) {
        int length = Math.min(STRIDE, count - done);
        hasher.hash(hashes, starts, done, length);
        add(hashes, starts, 0, length);
      }
    }
    return distinct.get();
  }

  private void runSorted(int count, Workers workers) {
    Batch[] batches = new Batch[Math.min(workers.threads(), ZONES / 2)];
    int size =
        Math.ceilDiv(count, Math.ceilDiv(count, ROUND_KEYS) * batches.length * STRIDE) * STRIDE;
    boolean dense = (long) size * batches.length * MOST_SLOTS_PER_KEY_TO_STREAM >= table.length;
    Arrays.setAll(batches, _ -> new Batch(size));
    for (int done = 0; done < count; done += batches.length * size) {
      int first = done;
      int filled = Math.min(batches.length, Math.ceilDiv(count - done, size));
      workers.run(
          filled,
          () -> i -> batches[i].fill(first + i * size, Math.min(size, count - first - i * size)));
      // A probe may run on into the next zone, so neighbours are never filled at the same time.
      for (int parity : new int[] {0, 1}) {
        workers.run(ZONES / 2, () -> pair -> addZone(2 * pair + parity, batches, filled, dense));
      }
    }
  }

  private void addZone(int zone, Batch[] batches, int filled, boolean dense) {
    for (int bucket = zone * BUCKETS_PER_ZONE; bucket < (zone + 1) * BUCKETS_PER_ZONE; bucket++) {
      if (dense) {
        Scratch.ofThread().sink = load(table, bucket) | load(filter, bucket);
      }
      for (int i = 0; i < filled; i++) {
        Batch batch = batches[i];
        int from = bucket == 0 ? 0 : batch.ends[bucket - 1];
        add(batch.sortedHashes, batch.sortedStarts, from, batch.ends[bucket]);
      }
    }
  }

  private static long load(long[] words, long bucket) {
    int end = (int) (((bucket + 1) * words.length) >>> SORTED_BITS);
    long loaded = 0;
    for (int i = (int) ((bucket * words.length) >>> SORTED_BITS); i < end; i += WORDS_PER_LINE) {
      loaded |= words[i];
    }
    return loaded;
  }

  private void add(long[] hashes, int[] starts, int first, int end) {
    int added = 0;
    for (int from = first; from < end; from += PREFETCHED_KEYS) {
      int to = Math.min(end, from + PREFETCHED_KEYS);
      Hashing.prepareToAdd(hashes, from, to, filter, table);
      added += adder.add(hashes, starts, from, to);
    }
    distinct.addAndGet(added);
  }

  private final class Batch {
    final long[] hashes = new long[STRIDE];
    final int[] starts = new int[STRIDE];
    final long[] sortedHashes;
    final int[] sortedStarts;

    /** Where each bucket of the sorted keys ends. */
    final int[] ends = new int[(1 << SORTED_BITS) + 1];

    Batch(int size) {
      sortedHashes = new long[size];
      sortedStarts = new int[size];
    }

    /** Hashing twice costs less than storing the hashes. */
    void fill(int first, int count) {
      Arrays.fill(ends, 0);
      for (int done = 0; done < count; done += STRIDE) {
        tally(hash(first + done, count - done));
      }
      for (int i = 1; i < ends.length; i++) {
        ends[i] += ends[i - 1];
      }
      for (int done = 0; done < count; done += STRIDE) {
        place(hash(first + done, count - done));
      }
    }

    private int hash(int first, int left) {
      int count = Math.min(STRIDE, left);
      hasher.hash(hashes, starts, first, count);
      return count;
    }

    private void tally(int count) {
      for (int i = 0; i < count; i++) {
        ends[(int) (hashes[i] >>> -SORTED_BITS) + 1]++;
      }
    }

    private void place(int count) {
      for (int i = 0; i < count; i++) {
        int place = ends[(int) (hashes[i] >>> -SORTED_BITS)]++;
        sortedHashes[place] = hashes[i];
        sortedStarts[place] = starts[i];
      }
    }
  }
}
