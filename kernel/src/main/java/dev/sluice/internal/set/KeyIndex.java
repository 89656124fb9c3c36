package dev.sluice.internal.set;

import dev.sluice.internal.Scratch;
import dev.sluice.internal.Workers;
import dev.sluice.internal.type.Domain;
import java.io.Serializable;
import java.util.List;

/** An immutable set of keys, in whichever structure suits them. */
public sealed interface KeyIndex extends Serializable permits WordSet, KeyTable {
  /** Indexes keys whose cells are of these domains. Duplicates count once. */
  static KeyIndex of(KeyWords keys, List<Domain> domains) {
    return of(keys, domains, Workers.CALLER);
  }

  static KeyIndex of(KeyWords keys, List<Domain> domains, Workers workers) {
    if (keys.isEmpty()) {
      return SmallSet.EMPTY;
    }
    return (domains.size() == 1 && domains.getFirst().hasWordKeys())
        ? WordSet.of(keys.words, keys.size, domains, workers)
        : new KeyTable(keys, domains, workers).withoutRepeats(domains, workers);
  }

  /** The number of distinct keys. */
  long size();

  /** Every key, once. */
  KeyWords keys();

  /** Looks up one key, which is slower than a block of them. */
  boolean contains(KeyWords key, List<Domain> domains);

  /** Prepares one thread to look up rows of these columns. A row must pass each probe in turn. */
  List<Probe> probes(List<KeyColumn> columns);

  /**
   * Looks up a block of rows in flat loops without branches, so that their cache misses overlap.
   */
  @FunctionalInterface
  interface Probe {
    /**
     * Sets the hits of a block to those of its first {@code count} rows, counted from {@code base},
     * whose key may be in the set.
     */
    void find(int base, Scratch block, int count);
  }
}
