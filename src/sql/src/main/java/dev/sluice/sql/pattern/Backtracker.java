package dev.sluice.sql.pattern;

import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.sql.pattern.Anchor.Neighbor;

/**
 * Finds matches in bytes, trying the ways in Java's order, and their groups if none lies within a
 * repeat. One thread uses it.
 */
final class Backtracker implements Matches {
  /** Says that a text must be left to Java. */
  static final class GaveUp extends RuntimeException {
    private static final long serialVersionUID = 1;

    GaveUp() {
      super(null, null, false, false);
    }
  }

  static final int MOST_GROUPS = Long.SIZE / 2 - 1;

  private static final int DEEPEST = 300;
  private static final long BASE_STEPS = 1_000;
  private static final long STEPS_PER_BYTE = 100;
  private static final int NO_MATCH = -1;
  private static final long WHOLE_MATCH = 0b11;

  private final Nfa nfa;
  private final Nfa.Step[] steps;
  private final Opening opening;

  /** For each step that takes characters, the ASCII ones. */
  private final boolean[][] ascii;

  /** For each step that takes any number, the bytes before which it is worth stopping. */
  private final boolean[][] stops;

  /** A step that takes any number of what every match starts with, or -1. */
  private final int leadingRun;

  private final int[] bounds;

  /** Which of the bounds belong to this match. */
  private long matched = WHOLE_MATCH;

  private byte[] bytes = {};
  private int start;
  private int end;
  private long stepsLeft;

  /** The least offset at which the next match may start. */
  private int from;

  /** The offsets from {@link #window} on that have the opening and are yet to be tried. */
  private long places;

  private int window;

  Backtracker(Nfa nfa) {
    this.nfa = nfa;
    steps = nfa.steps.toArray(Nfa.Step[]::new);
    opening = new Opening(nfa);
    ascii = new boolean[steps.length][];
    stops = new boolean[steps.length][];
    leadingRun = nfa.leadingRun();
    for (int k = 0; k < steps.length; k++) {
      stops[k] = steps[k] instanceof Nfa.TakeAll all ? nfa.firstBytes(all.next()) : new boolean[0];
      CharacterSet set = Nfa.setOf(steps[k]);
      ascii[k] = set == null ? new boolean[0] : set.asciiTable();
    }
    bounds = new int[2 * nfa.groups + 2];
  }

  /** Turns to a text, unless it has a character that must be left to Java. */
  boolean reset(Slots texts, int i) {
    bytes = texts.bytes;
    start = texts.starts[i];
    end = texts.ends[i];
    stepsLeft = BASE_STEPS + STEPS_PER_BYTE * (end - start);
    from = start;
    window = start - opening.reach();
    places = 0;
    return Utf8.isAscii(texts) || Chars.fill(bytes, start, end);
  }

  @Override
  public boolean find() {
    for (int at = nextPlace(); at >= 0; at = nextPlace()) {
      int stop = opening.isWhole ? at + opening.width : match(nfa.start, at, WHOLE_MATCH, 0);
      from = Math.max(stop, at + 1);
      if (stop != NO_MATCH) {
        bounds[0] = at;
        bounds[1] = stop;
        return true;
      } else if (leadingRun >= 0 && steps[leadingRun] instanceof Nfa.TakeAll run) {
        // A later start within the run has only ways that have just failed.
        from = Math.max(from, takeAll(leadingRun, run.set(), at));
      }
    }
    return false;
  }

  /** The next offset at which a match could start, or -1. */
  private int nextPlace() {
    if (nfa.anchored) {
      return from == start ? start : -1;
    } else if (opening.width == 0) {
      return from > end ? -1 : from == start ? start : Utf8.advance(bytes, from - 1, end, 1);
    }
    while (true) {
      while (places == 0) {
        window = Math.max(from, window + opening.reach());
        if (window >= end) {
          return -1;
        }
        places = opening.places(bytes, window, end);
      }
      int at = window + Long.numberOfTrailingZeros(places);
      places &= places - 1;
      if (at >= from) {
        return at;
      }
    }
  }

  /**
   * Where the best way from a step and an offset ends. It recurses where there is another way.
   *
   * @param passed a bit for each bound of a group that lies on the way so far
   */
  private int match(int first, int offset, long passed, int depth) {
    if (depth > DEEPEST || --stepsLeft < 0) {
      throw new GaveUp();
    }
    int step = first;
    int at = offset;
    long saved = passed;
    while (true) {
      switch (steps[step]) {
        case Nfa.Take(CharacterSet set, int next) -> {
          int after = take(step, set, at);
          if (after == at) {
            return NO_MATCH;
          }
          at = after;
          step = next;
        }
        case Nfa.TakeAll(CharacterSet set, int next) -> {
          for (int far = takeAll(step, set, at); far > at; far = Utf8.previous(bytes, at, far)) {
            boolean viable = far == end || stops[step][bytes[far] & 0xFF];
            int stop = viable ? match(next, far, saved, depth + 1) : NO_MATCH;
            if (stop != NO_MATCH) {
              return stop;
            }
          }
          step = next;
        }
        case Nfa.Save(int bound, int next) -> {
          bounds[bound] = at;
          saved |= 1L << bound;
          step = next;
        }
        case Nfa.Accept _ -> {
          matched = saved;
          return at;
        }
        case Nfa.Fork(int preferred, int other) -> {
          int stop = match(preferred, at, saved, depth + 1);
          if (stop != NO_MATCH) {
            return stop;
          }
          step = other;
        }
        case Nfa.Check(Anchor anchor, int next) -> {
          if (!holds(anchor, at)) {
            return NO_MATCH;
          }
          step = next;
        }
      }
    }
  }

  /** The offset after a character of the set, or the same if there is none. */
  private int take(int step, CharacterSet set, int at) {
    if (at == end) {
      return at;
    } else if (bytes[at] >= 0) {
      return ascii[step][bytes[at]] ? at + 1 : at;
    }
    int c = Chars.at(bytes, at, end);
    return set.contains(c) ? at + Chars.width(c) : at;
  }

  private int takeAll(int step, CharacterSet set, int offset) {
    boolean[] table = ascii[step];
    int at = offset;
    while (true) {
      while (at < end && table[bytes[at] & 0xFF]) {
        at++;
      }
      int after = bytes[at] < 0 ? take(step, set, at) : at;
      if (after == at) {
        stepsLeft -= at - offset;
        return at;
      }
      at = after;
    }
  }

  private boolean holds(Anchor anchor, int at) {
    Neighbor before = at == start ? Neighbor.NONE : neighbor(Utf8.previous(bytes, start, at));
    Neighbor after = at == end ? Neighbor.NONE : neighbor(at);
    if (anchor.looksFurther(before, after)) {
      throw new GaveUp();
    }
    return anchor.holds(before, after);
  }

  private Neighbor neighbor(int at) {
    return Neighbor.of(Chars.at(bytes, at, end));
  }

  @Override
  public int groupCount() {
    return nfa.groups;
  }

  @Override
  public int start(int group) {
    return (matched >>> (2 * group) & 1) == 0 ? -1 : bounds[2 * group] - start;
  }

  @Override
  public int end(int group) {
    return bounds[2 * group + 1] - start;
  }

  @Override
  public int length() {
    return end - start;
  }

  @Override
  public void appendTo(Slots out, int i, int first, int last) {
    out.append(i, bytes, start + first, start + last);
  }

  @Override
  public void findGaps(Gaps gaps, int matches) {
    if (!opening.isWhole || opening.width == 0) {
      Matches.super.findGaps(gaps, matches);
      return;
    }
    gaps.clear();
    for (int at = start; at < end && gaps.count() <= matches; ) {
      gaps.addMatches(at - start, opening.places(bytes, at, end), opening.width);
      at = Math.max(at + opening.reach(), start + gaps.start(gaps.count() - 1));
    }
  }

  @Override
  public void setGaps(Gaps gaps, int first, Slots out, int slot) {
    int copy = out.reserve(end - start);
    Utf8.copy(bytes, start, out.bytes, copy, end - start);
    gaps.setRanges(first, copy, out, slot);
  }
}
