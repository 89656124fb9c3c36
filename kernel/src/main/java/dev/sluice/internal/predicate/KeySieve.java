package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.set.KeyColumn;
import dev.sluice.internal.set.KeyIndex;
import java.util.List;

/** Keeps the rows whose key is in an index. */
record KeySieve(KeyIndex.Probe probe) implements ValueTest.Sieve {
  static ValueTest test(KeyIndex index) {
    return values -> new KeySieve(index.probe(List.of(KeyColumn.of(values))));
  }

  @Override
  public void keep(Morsel morsel, long[] live) {
    for (int w = 0; w < morsel.wordCount(); w++) {
      if (live[w] != 0) {
        live[w] = probe.matches(morsel.firstRow() + w * Long.SIZE, live[w]);
      }
    }
  }
}
