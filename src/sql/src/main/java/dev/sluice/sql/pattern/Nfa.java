package dev.sluice.sql.pattern;

import dev.sluice.sql.pattern.RegexTree.Capture;
import dev.sluice.sql.pattern.RegexTree.Choice;
import dev.sluice.sql.pattern.RegexTree.Irregular;
import dev.sluice.sql.pattern.RegexTree.Repeat;
import dev.sluice.sql.pattern.RegexTree.Sequence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A regular expression as a graph of steps, which name each other by their places in a list. */
final class Nfa {
  sealed interface Step {}

  /** Takes one character. */
  record Take(CharacterSet set, int next) implements Step {}

  /** Takes any number of characters, the more the better. */
  record TakeAll(CharacterSet set, int next) implements Step {}

  record Fork(int preferred, int other) implements Step {}

  record Check(Anchor anchor, int next) implements Step {}

  /** Notes the place as a bound of a group: twice its number for its start, and one more. */
  record Save(int bound, int next) implements Step {}

  record Accept() implements Step {}

  private static final int MOST_STEPS = 2_000;

  final List<Step> steps = new ArrayList<>(List.of(new Accept()));
  final int start;
  final int groups;
  final boolean anchored;

  private Nfa(RegexTree tree) {
    start = compile(tree, 0);
    groups = tree.lastGroup();
    anchored = tree.isAnchored();
  }

  /** Returns null if the expression is irregular or large. */
  static @Nullable Nfa of(RegexTree tree) {
    return size(tree) > MOST_STEPS ? null : new Nfa(tree);
  }

  /** No fewer than its steps, up to a little beyond the most. */
  private static long size(RegexTree tree) {
    long size = tree instanceof Irregular ? MOST_STEPS + 1 : tree instanceof Capture ? 2 : 1;
    for (RegexTree part : tree.parts()) {
      size += size(part) + (tree instanceof Choice ? 1 : 0);
    }
    if (tree instanceof Repeat repeat) {
      size *= 1L + (repeat.most() == Repeat.UNBOUNDED ? repeat.least() : repeat.most());
    }
    return Math.min(size, MOST_STEPS + 1);
  }

  /** Adds the steps of a part that leads to {@code next}, and returns the first. */
  private int compile(RegexTree tree, int next) {
    return switch (tree) {
      case CharacterSet set -> add(new Take(set, next));
      case Anchor anchor -> add(new Check(anchor, next));
      case Capture(RegexTree body, int group) ->
          add(new Save(2 * group, compile(body, add(new Save(2 * group + 1, next)))));
      case Sequence(List<RegexTree> parts) -> {
        int first = next;
        for (RegexTree part : parts.reversed()) {
          first = compile(part, first);
        }
        yield first;
      }
      case Choice(List<RegexTree> options) -> {
        int first = compile(options.getLast(), next);
        for (int k = options.size() - 2; k >= 0; k--) {
          first = add(new Fork(compile(options.get(k), next), first));
        }
        yield first;
      }
      case Repeat repeat -> {
        int first = optionalRounds(repeat, next);
        for (int round = 0; round < repeat.least(); round++) {
          first = compile(repeat.body(), first);
        }
        yield first;
      }
      case Irregular _ -> throw new IllegalArgumentException("not a regular expression");
    };
  }

  private int optionalRounds(Repeat repeat, int next) {
    if (repeat.most() != Repeat.UNBOUNDED) {
      int first = next;
      for (int round = repeat.least(); round < repeat.most(); round++) {
        first = add(fork(repeat, compile(repeat.body(), first), next));
      }
      return first;
    } else if (repeat.body() instanceof CharacterSet set && !repeat.lazy()) {
      return add(new TakeAll(set, next));
    }
    int loop = add(new Accept());
    steps.set(loop, fork(repeat, compile(repeat.body(), loop), next));
    return loop;
  }

  private static Fork fork(Repeat repeat, int again, int onward) {
    return repeat.lazy() ? new Fork(onward, again) : new Fork(again, onward);
  }

  private int add(Step step) {
    steps.add(step);
    return steps.size() - 1;
  }

  /**
   * The steps that some steps lead to before a character is taken, themselves included.
   *
   * @param passes which anchors let the way go on
   */
  BitSet closure(BitSet from, Predicate<Anchor> passes) {
    BitSet reached = new BitSet();
    BitSet pending = (BitSet) from.clone();
    for (int at = pending.length() - 1; at >= 0; at = pending.length() - 1) {
      reached.set(at);
      switch (steps.get(at)) {
        case TakeAll(_, int next) -> pending.set(next);
        case Save(_, int next) -> pending.set(next);
        case Check(Anchor anchor, int next) when passes.test(anchor) -> pending.set(next);
        case Fork(int preferred, int other) -> {
          pending.set(preferred);
          pending.set(other);
        }
        default -> {}
      }
      pending.andNot(reached);
    }
    return reached;
  }

  /** Where the steps of a closure stand once they have taken a character that some sets have. */
  BitSet after(BitSet closure, Predicate<CharacterSet> takes) {
    BitSet moved = new BitSet();
    for (int at = closure.nextSetBit(0); at >= 0; at = closure.nextSetBit(at + 1)) {
      switch (steps.get(at)) {
        case Take(CharacterSet set, int next) when takes.test(set) -> moved.set(next);
        case TakeAll(CharacterSet set, _) when takes.test(set) -> moved.set(at);
        default -> {}
      }
    }
    return moved;
  }

  /** The bytes that a way from a step may meet first, and all those beyond ASCII. */
  boolean[] firstBytes(int step) {
    BitSet from = new BitSet();
    from.set(step);
    BitSet closure = closure(from, _ -> true);
    boolean[] first = new boolean[1 << Byte.SIZE];
    Arrays.fill(first, accepts(closure) ? 0 : Byte.MAX_VALUE + 1, first.length, true);
    for (int at = closure.nextSetBit(0); at >= 0; at = closure.nextSetBit(at + 1)) {
      CharacterSet set = setOf(steps.get(at));
      for (int c = 0; set != null && c <= Byte.MAX_VALUE; c++) {
        first[c] = first[c] || set.contains(c);
      }
    }
    return first;
  }

  /** The {@link TakeAll} of an expression that opens as {@code x*} or {@code (x+)} do, or -1. */
  int leadingRun() {
    int at = start;
    while (steps.get(at) instanceof Save save) {
      at = save.next();
    }
    CharacterSet first = setOf(steps.get(at));
    while (steps.get(at) instanceof Take take && take.set().equals(first)) {
      at = take.next();
    }
    return steps.get(at) instanceof TakeAll all && all.set().equals(first) ? at : -1;
  }

  static boolean accepts(BitSet closure) {
    return closure.get(0);
  }

  /** Just the first step. */
  BitSet entry() {
    BitSet entry = new BitSet();
    entry.set(start);
    return entry;
  }

  /** The set that a step takes from, or null. */
  static @Nullable CharacterSet setOf(Step step) {
    return step instanceof Take take ? take.set() : step instanceof TakeAll all ? all.set() : null;
  }
}
