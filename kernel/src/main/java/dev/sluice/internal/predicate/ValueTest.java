package dev.sluice.internal.predicate;

import dev.sluice.Morsel;
import dev.sluice.internal.column.Values;
import java.util.Arrays;

/** A test of values that are neither NULL nor encoded. {@link Leaves} sees to those that are. */
@FunctionalInterface
interface ValueTest {
  /** Passes every value. */
  ValueTest ANY = _ -> (_, _) -> {};

  /** Passes no value. */
  ValueTest NONE = _ -> (morsel, live) -> Arrays.fill(live, 0, morsel.wordCount(), 0);

  Sieve open(Values values);

  /** A test opened on one vector, for one thread. */
  @FunctionalInterface
  interface Sieve {
    /** Clears the live bits of the rows that fail. */
    void keep(Morsel morsel, long[] live);

    default Sieve andThen(Sieve next) {
      return (morsel, live) -> {
        keep(morsel, live);
        next.keep(morsel, live);
      };
    }

    /** Tests one row at a time, for tests that cost far more than the call. */
    static Sieve rowByRow(RowTest test) {
      return (morsel, live) -> {
        for (int w = 0; w < morsel.wordCount(); w++) {
          for (long rest = live[w]; rest != 0; rest &= rest - 1) {
            int bit = Long.numberOfTrailingZeros(rest);
            live[w] ^= test.passes(morsel.firstRow() + w * Long.SIZE + bit, morsel) ? 0 : 1L << bit;
          }
        }
      };
    }
  }

  /** Tests a row, counted from the start of the vector. */
  @FunctionalInterface
  interface RowTest {
    boolean passes(int row, Morsel morsel);
  }
}
