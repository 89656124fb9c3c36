package dev.sluice.internal.set;

import dev.sluice.internal.Scratch;
import dev.sluice.internal.type.Domain;
import java.io.Serializable;
import java.util.List;

/** An immutable set of keys, in whichever structure suits them. */
public sealed interface KeyIndex extends Serializable permits WordSet, KeyTable {
  /** Indexes keys whose cells are of these domains. Duplicates count once. */
  static KeyIndex of(KeyWords keys, List<Domain> domains) {
    if (keys.isEmpty()) {
      return SmallSet.EMPTY;
    }
    return (domains.size() == 1 && domains.getFirst().hasWordKeys())
        ? WordSet.of(keys.words, keys.size)
        : KeyTable.of(keys, domains).withoutRepeats(domains);
  }

  /** The number of distinct keys. */
  long size();

  /** Every key, once. */
  KeyWords keys();

  /** Looks up one key, which is slower than a block of them. */
  boolean contains(KeyWords key, List<Domain> domains);

  /** Prepares one thread to look up rows of these columns. */
  Probe probe(List<KeyColumn> columns);

  /**
   * Looks up a block of rows in flat loops without branches, so that their cache misses overlap.
   */
  @FunctionalInterface
  interface Probe {
    /**
     * Sets the hits of a block to those of its first {@code count} rows, counted from {@code base},
     * whose key is in the set.
     */
    void find(int base, Scratch block, int count);
  }
}
