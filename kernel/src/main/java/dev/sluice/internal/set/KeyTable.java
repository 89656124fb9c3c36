package dev.sluice.internal.set;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Workers;
import dev.sluice.internal.type.Domain;
import java.io.Serial;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keys of several words, which are strings and tuples, in a linear-probed table behind a Bloom
 * filter.
 */
final class KeyTable implements KeyIndex {
  @Serial private static final long serialVersionUID = 1;

  private static final long TAG = -1L << Integer.SIZE;

  private final long seed = Hashing.newSeed();
  private final KeyWords keys;

  /** For each column, whether a cell is one word. Asking its domain for each key is slow. */
  private final boolean[] cells;

  private final @Nullable Sketch sketch;
  private final long[] filter;

  /** Part of a key's hash above one more than its start in {@link #keys}; zero if free. */
  private final long[] table;

  private final int size;
  private volatile int @Nullable [] firstRepeat;

  KeyTable(KeyWords source, List<Domain> domains, Workers workers) {
    cells = new boolean[domains.size()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = domains.get(i).hasWordKeys();
    }
    keys = source.snapshot();
    int[] batchStarts = new int[keys.size / Insertions.STRIDE + 1];
    int count = 0;
    for (int at = 0; at < keys.size; at = keys.skip(at, cells)) {
      if (count++ % Insertions.STRIDE == 0) {
        batchStarts[(count - 1) / Insertions.STRIDE] = at;
      }
    }
    sketch = Sketch.of(keys.words, count, domains);
    table = Hashing.newTable(count);
    filter = Hashing.newFilter(count);
    size =
        new Insertions(
                filter,
                table,
                (hashes, starts, done, length) ->
                    hash(batchStarts[done / Insertions.STRIDE], length, hashes, starts),
                (hashes, starts, from, to) -> add(hashes, starts, from, to))
            .run(count, workers);
  }

  /** This table, or a smaller one if it stores some keys twice. */
  KeyTable withoutRepeats(List<Domain> domains, Workers workers) {
    if (firstRepeat == null) {
      return this;
    }
    KeyWords distinct = new KeyWords();
    for (int slot = 0; slot < table.length; slot++) {
      if (table[slot] != 0) {
        distinct.add(keys, start(slot), keys.skip(start(slot), cells));
      }
    }
    return new KeyTable(distinct, domains, workers);
  }

  /** Where the first key that comes twice starts, both times. There must be one. */
  int[] firstRepeat() {
    return Objects.requireNonNull(firstRepeat);
  }

  /** Hashes some keys from the one at word {@code first} on. */
  private void hash(int first, int count, long[] hashes, int[] starts) {
    int at = first;
    for (int i = 0; i < count; i++) {
      starts[i] = at;
      long hash = seed;
      for (boolean isWord : cells) {
        hash = keys.hash(at, isWord, seed, hash);
        at = keys.skip(at, isWord);
      }
      hashes[i] = hash;
    }
  }

  private int add(long[] hashes, int[] starts, int from, int to) {
    int added = 0;
    for (int i = from; i < to; i++) {
      int slot = nextCandidate(Hashing.slot(hashes[i], table.length), hashes[i]);
      while (table[slot] != 0
          && !keys.repeats(start(slot), starts[i], keys.skip(starts[i], cells))) {
        slot = nextCandidate(after(slot), hashes[i]);
      }
      if (table[slot] == 0) {
        table[slot] = tag(hashes[i]) | (starts[i] + 1);
        added++;
      } else if (isFirstRepeat(starts[i])) {
        noteRepeat(start(slot), starts[i]);
      }
    }
    return added;
  }

  private boolean isFirstRepeat(int start) {
    int[] known = firstRepeat;
    return known == null || start < known[1];
  }

  private synchronized void noteRepeat(int earlier, int start) {
    if (isFirstRepeat(start)) {
      firstRepeat = new int[] {earlier, start};
    }
  }

  private static long tag(long hash) {
    return hash << 16 & TAG;
  }

  private int start(int slot) {
    return (int) table[slot] - 1;
  }

  private int after(int slot) {
    return slot + 1 == table.length ? 0 : slot + 1;
  }

  /** The first slot from this one on that is free or has the tag of a hash. */
  private int nextCandidate(int from, long hash) {
    int slot = from;
    while (table[slot] != 0 && (table[slot] & TAG) != tag(hash)) {
      slot = after(slot);
    }
    return slot;
  }

  @Override
  public List<Probe> probes(List<KeyColumn> columns) {
    KeyColumn[] readers = columns.toArray(new KeyColumn[0]);
    return Sketch.before(
        sketch,
        columns,
        (base, block, count) -> {
          Arrays.fill(block.hashes, 0, count, seed);
          for (KeyColumn reader : readers) {
            reader.hash(base, block, count, seed);
          }
          int candidates = Hashing.findCandidates(block, count, filter, table);
          findSlots(block, candidates);
          Apart.run(() -> verify(readers, base, block, candidates));
        });
  }

  /** Finds each candidate's slot, and then loads its key into the cache. */
  private void findSlots(Scratch block, int count) {
    int[] slots = block.positions;
    for (int i = 0; i < count; i++) {
      long hash = block.hashes[block.hitList[i]];
      slots[i] = nextCandidate(Hashing.slot(hash, table.length), hash);
    }
    long loaded = 0;
    for (int i = 0; i < count; i++) {
      loaded |= keys.words[Math.max(0, start(slots[i]))];
    }
    block.sink = loaded;
  }

  private void verify(KeyColumn[] readers, int base, Scratch block, int count) {
    for (int i = 0; i < count; i++) {
      int index = block.hitList[i];
      int slot = block.positions[i];
      while (table[slot] != 0 && !matches(readers, base + block.rows[index], start(slot))) {
        slot = nextCandidate(after(slot), block.hashes[index]);
      }
      if (table[slot] == 0) {
        block.hits[index] = 0;
      }
    }
  }

  private boolean matches(KeyColumn[] readers, int row, int start) {
    int at = start;
    for (int c = 0; c < readers.length && at >= 0; c++) {
      at = readers[c].match(row, keys.words, at);
    }
    return at >= 0;
  }

  @Override
  public boolean contains(KeyWords key, List<Domain> domains) {
    long hash = seed;
    for (int i = 0, at = 0; i < domains.size(); at = key.skip(at, domains.get(i++))) {
      hash = key.hash(at, cells[i], seed, hash);
    }
    int slot = nextCandidate(Hashing.slot(hash, table.length), hash);
    for (; table[slot] != 0; slot = nextCandidate(after(slot), hash)) {
      int end = Math.min(keys.size, start(slot) + key.size);
      if (Arrays.equals(keys.words, start(slot), end, key.words, 0, key.size)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public KeyWords keys() {
    return keys.snapshot();
  }
}
