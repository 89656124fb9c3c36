package dev.sluice.internal.expression;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;

/** The {@link RowLoops} that each function gets a copy of. */
final class RowLoopTemplate implements RowLoops {
  @Override
  public void apply(Kernel.PerRow kernel, long[] slots, Slots[] in, Slots out) {
    for (int w = 0; w < out.words(); w++) {
      for (long rest = slots[w] & out.presentWord(w); rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        try {
          kernel.apply(in, out, i);
        } catch (RowFailure | ArithmeticException | DateTimeException e) {
          out.fail(i, reason(e));
        }
      }
    }
  }

  @Override
  public <T> void apply(Kernel.Prepared<T> kernel, T prepared, Slots[] in, Slots out) {
    for (int w = 0; w < out.words(); w++) {
      for (long rest = out.presentWord(w); rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        try {
          kernel.apply(prepared, in, out, i);
        } catch (RowFailure | ArithmeticException | DateTimeException e) {
          out.fail(i, reason(e));
        }
      }
    }
  }

  @Override
  public void test(Kernel.RowTest test, Slots[] in, Slots out) {
    long[] truths = out.lanes.newTruths();
    for (int w = 0; w < out.words(); w++) {
      long word = 0;
      for (long rest = out.presentWord(w); rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        try {
          word |= (test.holds(in, i) ? 1L : 0L) << i;
        } catch (RowFailure e) {
          out.fail(i, reason(e));
        }
      }
      truths[w] = word;
    }
  }

  /** Where exact arithmetic overflows often, C2 throws an exception with no message. */
  private static String reason(RuntimeException failure) {
    return requireNonNullElse(failure.getMessage(), "long overflow");
  }
}
