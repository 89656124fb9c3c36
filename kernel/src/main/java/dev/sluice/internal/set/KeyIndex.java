package dev.sluice.internal.set;

import dev.sluice.internal.type.Domain;
import java.io.Serializable;
import java.util.List;

/** An immutable set of keys, in whichever structure suits them. */
public sealed interface KeyIndex extends Serializable permits WordSet, KeyTable, ShortStrings {
  /** Indexes keys whose cells are of these domains. Duplicates count once. */
  static KeyIndex of(KeyWords keys, List<Domain> domains) {
    if (keys.isEmpty()) {
      return SmallSet.EMPTY;
    }
    if (domains.size() > 1) {
      return KeyTable.of(keys, domains);
    }
    return domains.getFirst().hasWordKeys()
        ? WordSet.of(keys.words, keys.size)
        : ShortStrings.orTable(keys, domains.getFirst());
  }

  /** The number of distinct keys. */
  long size();

  /** Every key. */
  KeyWords keys();

  /** Prepares one thread to look up rows of these columns. */
  Probe probe(List<KeyColumn> columns);

  /** Looks up 64 rows at a time, so that their cache misses overlap. */
  @FunctionalInterface
  interface Probe {
    /** Those of the {@code live} rows of the 64 from {@code base} whose key is in the set. */
    long matches(int base, long live);
  }
}
