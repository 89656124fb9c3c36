package dev.sluice.internal.function;

import dev.sluice.internal.expression.Slots;
import java.util.function.IntToLongFunction;

/** A bit for each element of a block of lists, so that a list is searched 64 elements at a time. */
final class ElementMarks {
  private long[] words = {};

  /** Takes each word of the bits. */
  void mark(Slots elements, IntToLongFunction word) {
    // A search reads the word after the one that it starts in, even for an empty list at the end.
    if (words.length < elements.words() + 2) {
      words = new long[elements.words() + 2];
    }
    for (int w = 0; w < elements.words(); w++) {
      words[w] = word.applyAsLong(w);
    }
  }

  /** The slot of a list's first marked element. If it has none, the list's end or beyond. */
  int first(Slots lists, int i) {
    int at = lists.starts[i];
    int ahead = distance(at);
    while (lists.ends[i] - at > Long.SIZE && ahead == Long.SIZE) {
      at += Long.SIZE;
      ahead = distance(at);
    }
    return at + ahead;
  }

  boolean any(Slots lists, int i) {
    return first(lists, i) < lists.ends[i];
  }

  private int distance(int at) {
    return Long.numberOfTrailingZeros(words[at >>> 6] >>> at | words[(at >>> 6) + 1] << 1 << ~at);
  }
}
