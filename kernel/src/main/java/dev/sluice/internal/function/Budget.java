package dev.sluice.internal.function;

import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;

/** The steps that a pattern may take on one value, so that no pattern can hang a run. */
public final class Budget {
  private static final long BASE_STEPS = 10_000_000;

  /** Enough for a pattern that starts afresh at every character of a 20 KB text. */
  private static final long STEPS_PER_BYTE = 20_000;

  /** A few seconds' worth. */
  public static final long MOST_STEPS = 2_000_000_000;

  private long left;

  /** Where it last ran out: the later rows of that result fail at once, not each in its time. */
  private long spentCall = -1;

  private long call;

  public void start(Slots text, int i, Slots out) {
    call = out.generation;
    if (call == spentCall) {
      throw exhausted();
    }
    left = Math.min(MOST_STEPS, BASE_STEPS + STEPS_PER_BYTE * text.length(i));
  }

  public void spend(int steps) {
    left -= steps;
    if (left < 0) {
      spentCall = call;
      throw exhausted();
    }
  }

  private static RowFailure exhausted() {
    return new RowFailure(
        "the pattern takes too many steps on this value; avoid repeats within repeats");
  }
}
