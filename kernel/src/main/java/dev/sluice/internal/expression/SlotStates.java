package dev.sluice.internal.expression;

import dev.sluice.internal.Bits;
import java.util.Arrays;

/**
 * Which slots of a block are NULL, and which have failed, as whole words.
 *
 * <p>An error is a state of a slot, as NULL is. So a failure counts only if it reaches the top of
 * the expression, whichever rows were computed on the way.
 */
public sealed class SlotStates permits Slots {
  private static final long[] NO_WORDS = {};
  private static final String[] NO_REASONS = {};

  public int count;
  public boolean allPresent = true;
  public boolean anyFailed;

  /** The slots that have no value, and those of them that have failed. */
  private long[] absent = NO_WORDS;

  private long[] failed = NO_WORDS;
  private long[] marks = NO_WORDS;
  private String[] reasons = NO_REASONS;

  final void clearStates() {
    if (!allPresent) {
      Arrays.fill(absent, 0, words(), 0);
      Arrays.fill(failed, 0, words(), 0);
    }
    allPresent = true;
    anyFailed = false;
  }

  final void growStates(int slots) {
    absent = Arrays.copyOf(absent, Bits.words(slots));
    failed = Arrays.copyOf(failed, absent.length);
  }

  public final int words() {
    return Bits.words(count);
  }

  public final boolean has(int i) {
    return !Bits.get(absent, i);
  }

  public final boolean failed(int i) {
    return Bits.get(failed, i);
  }

  public final String reason(int i) {
    return reasons[i];
  }

  /** The slots of word {@code w} that have a value. */
  public final long presentWord(int w) {
    return ~absent[w] & Bits.lowest(count - w * Long.SIZE);
  }

  public final long failedWord(int w) {
    return failed[w];
  }

  public final long nullWord(int w) {
    return absent[w] & ~failed[w];
  }

  /** A bitmap of the slots for the kernel that fills them to use, with whatever it held before. */
  public final long[] marks() {
    if (marks.length < absent.length) {
      marks = new long[absent.length];
    }
    return marks;
  }

  final void setPresent(int i) {
    absent[i / Long.SIZE] &= ~(1L << i);
    failed[i / Long.SIZE] &= ~(1L << i);
  }

  public final void setNull(int i) {
    setNulls(i / Long.SIZE, 1L << i);
  }

  /** Makes some slots of word {@code w} NULL. */
  public final void setNulls(int w, long slots) {
    absent[w] |= slots;
    failed[w] &= ~slots;
    allPresent &= slots == 0;
  }

  public final void fail(int i, String reason) {
    if (reasons.length <= i) {
      reasons = Arrays.copyOf(reasons, absent.length * Long.SIZE);
    }
    reasons[i] = reason;
    Bits.set(absent, i);
    Bits.set(failed, i);
    allPresent = false;
    anyFailed = true;
  }

  /** Takes over a slot that is NULL or has failed. */
  final void setAbsent(int i, SlotStates source, int j) {
    if (source.failed(j)) {
      fail(i, source.reasons[j]);
    } else {
      setNull(i);
    }
  }

  /** Takes over the failures among some slots of word {@code w}. */
  public final void takeFailures(SlotStates source, int w, long slots) {
    for (long rest = source.failed[w] & slots; rest != 0; rest &= rest - 1) {
      int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
      fail(i, source.reasons[i]);
    }
  }

  /** Gives some slots of word {@code w} the states that they have in another block. */
  final void takeStates(SlotStates source, int w, long slots) {
    absent[w] &= ~slots;
    failed[w] &= ~slots;
    setNulls(w, source.absent[w] & slots);
    takeFailures(source, w, slots);
  }

  /** Takes over an argument's failures, and its NULLs if asked, in the slots still present. */
  public final void inherit(SlotStates argument, boolean nulls) {
    for (int w = 0; (nulls ? !argument.allPresent : argument.anyFailed) && w < words(); w++) {
      takeStates(argument, w, presentWord(w) & (nulls ? -1L : argument.failed[w]));
    }
  }
}
