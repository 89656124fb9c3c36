package dev.sluice.sql.pattern;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.sql.pattern.Anchor.Neighbor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Tells which texts have a match, by one look-up in a table for each byte. It fills the table as
 * texts need it. One thread uses it.
 */
final class Dfa {
  /** Between the two bytes of a character, {@code lead} is the first. Elsewhere it is 0. */
  private record State(BitSet steps, Neighbor before, int lead) {}

  /** Characters of three bytes share a column if the same sets have them. */
  private record Kind(BitSet sets, Neighbor neighbor) {}

  /** A state is known by where its row of the table starts. */
  private static final int ROW = 1 << Byte.SIZE;

  /** A lower column is that of a byte. */
  private static final int FIRST_KIND = 0xE0;

  /** The column for the end of the text. */
  private static final int END = 0xFF;

  // These four states lead only to themselves.
  private static final int UNKNOWN = 0;
  private static final int REJECTED = ROW;
  private static final int ACCEPTED = 2 * ROW;
  private static final int UNSURE = 3 * ROW;
  private static final int START = 4 * ROW;

  /** A table of 4 MB. */
  private static final int MOST_STATES = 4096 - START / ROW;

  private static final int ABREAST = 4;

  private final Nfa nfa;
  private final List<CharacterSet> sets;
  private final boolean looksBack;
  private final List<State> states = new ArrayList<>();
  private final Map<State, Integer> rows = new HashMap<>();
  private final Map<Kind, Integer> kinds = new HashMap<>();
  private int[] table = new int[4 * START];

  /** The column of each character of three bytes, or 0 if it is not yet known. */
  private byte[] columns = {};

  /** The slots that are still being read, their next bytes, and where those lead. */
  private int[] open = {};

  private long[] words = {};
  private int[] walked = {};

  /** The offset and state of each slot. */
  private int[] offsets = {};

  private int[] reached = {};

  Dfa(Nfa nfa) {
    this.nfa = nfa;
    sets = nfa.steps.stream().map(Nfa::setOf).filter(Objects::nonNull).distinct().toList();
    looksBack =
        nfa.steps.stream()
            .anyMatch(step -> step instanceof Nfa.Check check && check.anchor().isOfWords());
    for (int state = REJECTED; state < START; state += ROW) {
      Arrays.fill(table, state, state + ROW, state);
    }
    rowOf(new State(nfa.entry(), Neighbor.NONE, 0));
  }

  /**
   * Marks the present slots of {@code out} whose texts have a match, and those that it cannot vouch
   * for.
   */
  void search(Slots texts, Slots out, long[] matches, long[] unsure) {
    if (open.length < out.count) {
      open = new int[out.count];
      words = new long[out.count + ABREAST];
      walked = new int[out.count + ABREAST];
      offsets = new int[out.count];
      reached = new int[out.count];
    }
    System.arraycopy(texts.starts, 0, offsets, 0, out.count);
    Arrays.fill(reached, 0, out.count, START);
    int count = 0;
    for (int w = 0; w < out.words(); w++) {
      for (long rest = out.presentWord(w); rest != 0; rest &= rest - 1) {
        open[count++] = w * Long.SIZE + Long.numberOfTrailingZeros(rest);
      }
    }
    while (count > 0) {
      load(texts.bytes, texts.ends, count);
      for (int k = 0; k < count; k += ABREAST) {
        walk(table, words, walked, k);
      }
      count = advance(texts, count);
    }
    for (int w = 0; w < out.words(); w++) {
      long accepted = 0;
      long odd = 0;
      for (int i = Math.min(out.count, (w + 1) * Long.SIZE) - 1; i >= w * Long.SIZE; i--) {
        accepted = accepted << 1 | (reached[i] / ACCEPTED & 1);
        odd = odd << 1 | (reached[i] / REJECTED & 1);
      }
      matches[w] = accepted & ~odd;
      unsure[w] = accepted & odd;
    }
  }

  /** Loads the next eight bytes of each open text. No branch depends on where a text ends. */
  private void load(byte[] bytes, int[] ends, int count) {
    for (int k = 0; k < count; k++) {
      int i = open[k];
      long within = Bits.lowestBytes(ends[i] - offsets[i]);
      long word = Utf8.word(bytes, offsets[i]);
      boolean wide = (word & word << 1 & word << 2 & within & Utf8.HIGH_BITS) != 0;
      words[k] = word | ~within;
      walked[k] = wide ? UNKNOWN : reached[i];
    }
  }

  /** Takes four texts abreast, as each look-up waits for the one before it in its own text. */
  private static void walk(int[] table, long[] words, int[] states, int k) {
    int a = states[k];
    int b = states[k + 1];
    int c = states[k + 2];
    int d = states[k + 3];
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      a = step(table, a, words[k] >>> shift);
      b = step(table, b, words[k + 1] >>> shift);
      c = step(table, c, words[k + 2] >>> shift);
      d = step(table, d, words[k + 3] >>> shift);
    }
    states[k] = a;
    states[k + 1] = b;
    states[k + 2] = c;
    states[k + 3] = d;
  }

  private static int step(int[] table, int state, long bytes) {
    return table[(state + ((int) bytes & 0xFF)) & (table.length - 1)];
  }

  /** Moves each text on, and returns how many stay open. */
  private int advance(Slots texts, int count) {
    int kept = 0;
    for (int k = 0; k < count; k++) {
      int i = open[k];
      int state = walked[k];
      if (state == UNKNOWN) {
        state = readCharacters(texts.bytes, texts.ends[i], i);
      } else {
        offsets[i] += Long.BYTES;
      }
      reached[i] = state;
      open[kept] = i;
      kept += (UNSURE - state) >>> 31;
    }
    return kept;
  }

  /** Reads about eight bytes of any kind, and learns the moves that are new. */
  private int readCharacters(byte[] bytes, int end, int i) {
    int state = reached[i];
    int at = offsets[i];
    for (int stop = at + Long.BYTES; at < stop && state >= START; at++) {
      int column = at == end ? END : Byte.toUnsignedInt(bytes[at]);
      int c = column;
      if (at < end && column >= FIRST_KIND) {
        c = Chars.at(bytes, at, end);
        column = c == Chars.OTHER ? -1 : columnOf(c);
        at += 2;
      }
      state = column < 0 ? UNSURE : move(state, column, c);
    }
    offsets[i] = at;
    return state;
  }

  /** Returns -1 if no column is left. */
  private int columnOf(int c) {
    if (columns.length == 0) {
      columns = new byte[Character.MAX_VALUE + 1];
    }
    if (columns[c] == 0) {
      BitSet holders = new BitSet();
      for (int k = 0; k < sets.size(); k++) {
        holders.set(k, sets.get(k).contains(c));
      }
      int kind = kinds.computeIfAbsent(new Kind(holders, Neighbor.of(c)), _ -> kinds.size());
      columns[c] = (byte) Math.min(FIRST_KIND + kind, END);
    }
    int column = Byte.toUnsignedInt(columns[c]);
    return column == END ? -1 : column;
  }

  private int move(int state, int column, int c) {
    if (table[state + column] == UNKNOWN) {
      int next = follow(states.get((state - START) / ROW), column, c);
      table[state + column] = next;
    }
    return table[state + column];
  }

  private int follow(State state, int column, int c) {
    boolean continues = !Utf8.startsCharacter((byte) column);
    if (state.lead() != 0) {
      return continues ? take(state, (state.lead() & 0x1F) << 6 | (column & 0x3F), false) : UNSURE;
    } else if (column <= Byte.MAX_VALUE || column >= FIRST_KIND) {
      return take(state, c, column == END);
    }
    return column < 0xC2 ? UNSURE : rowOf(new State(state.steps(), state.before(), column));
  }

  private int take(State state, int c, boolean atEnd) {
    Neighbor before = state.before();
    Neighbor after = atEnd ? Neighbor.NONE : Neighbor.of(c);
    BitSet closure = nfa.closure(state.steps(), anchor -> anchor.holds(before, after));
    for (int at = closure.nextSetBit(0); at >= 0; at = closure.nextSetBit(at + 1)) {
      if (nfa.steps.get(at) instanceof Nfa.Check(Anchor anchor, _)
          && anchor.looksFurther(before, after)) {
        return UNSURE;
      }
    }
    if (Nfa.accepts(closure) || atEnd) {
      return Nfa.accepts(closure) ? ACCEPTED : REJECTED;
    }
    BitSet steps = nfa.after(closure, set -> set.contains(c));
    if (!nfa.anchored) {
      steps.set(nfa.start);
    }
    return steps.isEmpty()
        ? REJECTED
        : rowOf(new State(steps, looksBack ? after : Neighbor.OTHER, 0));
  }

  private int rowOf(State state) {
    Integer known = rows.get(state);
    if (known != null || states.size() == MOST_STATES) {
      return known != null ? known : UNSURE;
    }
    int row = START + states.size() * ROW;
    if (row == table.length) {
      table = Arrays.copyOf(table, 2 * row);
    }
    states.add(state);
    rows.put(state, row);
    return row;
  }
}
