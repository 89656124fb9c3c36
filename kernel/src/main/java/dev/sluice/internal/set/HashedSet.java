package dev.sluice.internal.set;

import dev.sluice.internal.Scratch;
import dev.sluice.internal.Workers;
import dev.sluice.internal.type.Domain;
import java.io.Serial;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scattered keys in a linear-probed table behind a Bloom filter: 18 bytes per key. Distinct keys
 * have distinct hashes, as mixing can be undone, so the table holds just the hashes.
 */
final class HashedSet implements WordSet {
  @Serial private static final long serialVersionUID = 1;

  private final long seed = Hashing.newSeed();
  private final @Nullable Sketch sketch;
  private final long[] filter;

  /** Zero marks a free slot, so the hash zero is kept apart. */
  private final long[] table;

  private boolean hasZero;
  private final int size;

  HashedSet(long[] words, int count, List<Domain> domains, Workers workers) {
    sketch = Sketch.of(words, count, domains);
    table = Hashing.newTable(count);
    filter = Hashing.newFilter(count);
    size =
        new Insertions(
                filter,
                table,
                (hashes, _, done, length) -> hash(words, done, length, hashes),
                (hashes, _, from, to) -> add(hashes, from, to))
            .run(count, workers);
  }

  private void hash(long[] words, int from, int count, long[] hashes) {
    for (int i = 0; i < count; i++) {
      hashes[i] = Hashing.mix(seed, words[from + i]);
    }
  }

  private int add(long[] hashes, int from, int to) {
    int added = 0;
    for (int i = from; i < to; i++) {
      if (hashes[i] == 0) {
        added += hasZero ? 0 : 1;
        hasZero = true;
      } else {
        int slot = slotOf(hashes[i]);
        added += table[slot] == 0 ? 1 : 0;
        table[slot] = hashes[i];
      }
    }
    return added;
  }

  /** The slot that holds a hash, or the free one where it would go. */
  private int slotOf(long hash) {
    int slot = Hashing.slot(hash, table.length);
    while (table[slot] != hash && table[slot] != 0) {
      slot = slot + 1 == table.length ? 0 : slot + 1;
    }
    return slot;
  }

  private boolean holds(long hash) {
    return hash == 0 ? hasZero : table[slotOf(hash)] != 0;
  }

  @Override
  public boolean contains(long key) {
    return holds(Hashing.mix(seed, key));
  }

  @Override
  public void find(Scratch block, int count) {
    hash(block.keys, 0, count, block.hashes);
    int candidates = Hashing.findCandidates(block, count, filter, table);
    for (int i = 0; i < candidates; i++) {
      block.hits[block.hitList[i]] = (byte) (holds(block.hashes[block.hitList[i]]) ? 1 : 0);
    }
  }

  @Override
  public List<Probe> probes(List<KeyColumn> columns) {
    return Sketch.before(sketch, columns, WordSet.super.probes(columns).getFirst());
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public KeyWords keys() {
    KeyWords keys = new KeyWords();
    keys.reserve(size);
    Arrays.stream(table)
        .filter(hash -> hash != 0)
        .forEach(hash -> keys.add(Hashing.unmix(seed, hash)));
    if (hasZero) {
      keys.add(Hashing.unmix(seed, 0));
    }
    return keys;
  }
}
