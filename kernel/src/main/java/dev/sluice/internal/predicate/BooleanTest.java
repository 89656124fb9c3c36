package dev.sluice.internal.predicate;

import dev.sluice.internal.Bits;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;

/** Keeps the true or the false cells, 64 at a time. */
record BooleanTest(boolean wanted) implements ValueTest {
  @Override
  public Sieve open(Values values) {
    MemorySegment bits = ((Values.Booleans) values).bits();
    long flip = wanted ? 0 : -1L;
    return (morsel, live) -> {
      for (int w = 0; w < morsel.wordCount(); w++) {
        live[w] &= Bits.word(bits, Window.firstWord(morsel) + w) ^ flip;
      }
    };
  }
}
