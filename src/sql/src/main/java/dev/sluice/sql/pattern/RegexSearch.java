package dev.sluice.sql.pattern;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.sql.pattern.Anchor.Neighbor;
import java.util.BitSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tests which texts have a match of a regular expression, and never fails. The {@link Dfa} settles
 * most, Java those that it cannot vouch for, and a slow walk of the {@link Nfa} those on which Java
 * runs out of steps or stack. One thread uses it.
 */
public final class RegexSearch implements Kernel {
  public static final Traits TRAITS = Traits.UNKNOWN.failing(false).costing(15);

  private final Nfa nfa;
  private final Dfa dfa;
  private final Regex java;

  private RegexSearch(Nfa nfa, String pattern) {
    this.nfa = nfa;
    dfa = new Dfa(nfa);
    java = Regex.forSearch(pattern);
  }

  /** Makes a kernel for each thread. Returns null if only Java can run the pattern. */
  public static @Nullable Supplier<Kernel> kernels(String pattern) {
    JavaMatches.validate(pattern);
    Nfa nfa = Nfa.of(RegexParser.parse(pattern));
    return nfa == null ? null : () -> new RegexSearch(nfa, pattern);
  }

  @Override
  public void apply(Slots[] in, Slots out) {
    long[] truths = out.lanes.newTruths();
    long[] unsure = out.marks();
    dfa.search(in[0], out, truths, unsure);
    for (int w = 0; w < out.words(); w++) {
      for (long rest = unsure[w]; rest != 0; rest &= rest - 1) {
        int i = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
        if (occursIn(in[0], i, out)) {
          Bits.set(truths, i);
        }
      }
    }
  }

  private boolean occursIn(Slots texts, int i, Slots out) {
    try {
      return java.occursIn(texts, i, out);
    } catch (RowFailure e) {
      return walk(nfa, texts.string(i));
    }
  }

  /** Follows all ways at once, so that its time is linear. */
  static boolean walk(Nfa nfa, String text) {
    int lastBreak = lastBreak(text);
    BitSet steps = new BitSet();
    Neighbor previous = Neighbor.NONE;
    boolean onLetter = false;
    for (int at = 0; ; ) {
      int c = at < text.length() ? text.codePointAt(at) : 0;
      Neighbor next = at < text.length() ? Neighbor.of(c) : Neighbor.NONE;
      // A mark is part of a word if it stands on a letter or digit of any script.
      onLetter = next == Neighbor.MARK ? onLetter : Character.isLetterOrDigit(c);
      Neighbor before = previous;
      Neighbor after = next == Neighbor.MARK && onLetter ? Neighbor.WORD : next;
      boolean atLastBreak = at == lastBreak;
      steps.set(nfa.start);
      BitSet closure =
          nfa.closure(
              steps,
              anchor ->
                  anchor.holds(before, after) || (atLastBreak && anchor == Anchor.LAST_LINE_END));
      if (Nfa.accepts(closure) || after == Neighbor.NONE) {
        return Nfa.accepts(closure);
      }
      steps = nfa.after(closure, set -> set.contains(c));
      previous = after;
      at += Character.charCount(c);
    }
  }

  /** Where the line break that ends a text starts, or -1. */
  private static int lastBreak(String text) {
    int last = text.length() - 1;
    if (text.endsWith("\r\n")) {
      return last - 1;
    }
    return last >= 0 && Neighbor.of(text.charAt(last)) == Neighbor.LINE_BREAK ? last : -1;
  }
}
