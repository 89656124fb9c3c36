package dev.sluice.internal.expression;

import dev.sluice.internal.Apart;
import java.util.Arrays;

/** Computes a function for the slots of {@code out} that are still present. */
public interface Kernel {
  void apply(Slots[] in, Slots out);

  default Traits traits() {
    return Traits.UNKNOWN;
  }

  /** A kernel written for one row, which may throw to fail that row alone. */
  interface PerRow extends Kernel {
    void apply(Slots[] in, Slots out, int i);

    @Override
    default void apply(Slots[] in, Slots out) {
      long[] all = out.marks();
      Arrays.fill(all, 0, out.words(), -1L);
      applyTo(all, in, out);
    }

    /** Computes the present slots among some. */
    default void applyTo(long[] slots, Slots[] in, Slots out) {
      RowLoops loops = RowLoops.TIERS.get(getClass(), out.count);
      Apart.run(() -> loops.apply(this, slots, in, out));
    }
  }

  /** As {@link PerRow}, and given what was made beforehand from a pattern or the like. */
  interface Prepared<T> {
    void apply(T prepared, Slots[] in, Slots out, int i);

    /** It has a loop of its own, as the JIT would not inline it into a lambda that others share. */
    default Kernel with(T prepared) {
      return (in, out) -> {
        RowLoops loops = RowLoops.TIERS.get(getClass(), out.count);
        Apart.run(() -> loops.apply(this, prepared, in, out));
      };
    }
  }

  /** A test written for one row. It may throw, as {@link PerRow} may. */
  interface RowTest {
    boolean holds(Slots[] in, int i);
  }

  static Kernel perRow(PerRow kernel) {
    return kernel;
  }

  static Kernel testing(RowTest test) {
    return (in, out) -> {
      RowLoops loops = RowLoops.TIERS.get(test.getClass(), out.count);
      Apart.run(() -> loops.test(test, in, out));
    };
  }

  /** A kernel whose results are ranges of its first argument's bytes or elements. */
  static Kernel slicing(PerRow kernel) {
    return (in, out) -> {
      out.borrow(in[0]);
      kernel.apply(in, out);
    };
  }

  /** A kernel of which more is known. */
  static Kernel of(Traits traits, Kernel kernel) {
    return new Kernel() {
      @Override
      public void apply(Slots[] in, Slots out) {
        kernel.apply(in, out);
      }

      @Override
      public Traits traits() {
        return traits;
      }
    };
  }

  /** This kernel, which is known never to fail, and to take about so many nanoseconds a row. */
  default Kernel total(int cost) {
    return of(traits().failing(false).costing(cost), this);
  }

  /** This kernel, which takes about so many nanoseconds a row. */
  default Kernel costing(int cost) {
    return of(traits().costing(cost), this);
  }

  /** This kernel, which is known to {@linkplain Traits#ascends ascend}. */
  default Kernel ascending() {
    return of(traits().ascending(true), this);
  }

  /** This kernel, giving NULL where it would fail. The arguments' failures still count. */
  default Kernel orNull() {
    Traits traits = traits();
    return !traits.canFail()
        ? this
        : of(
            traits.failing(false).ascending(false),
            (in, out) -> {
              apply(in, out);
              for (int w = 0; out.anyFailed && w < out.words(); w++) {
                long own = out.failedWord(w);
                for (Slots argument : in) {
                  own &= ~argument.failedWord(w);
                }
                out.setNulls(w, own);
              }
            });
  }
}
