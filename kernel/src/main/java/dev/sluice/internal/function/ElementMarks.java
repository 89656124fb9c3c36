package dev.sluice.internal.function;

import dev.sluice.internal.Bits;
import dev.sluice.internal.expression.Slots;
import java.util.function.IntToLongFunction;

/** A bit for each element of a block of lists, so that a list is searched 64 elements at a time. */
final class ElementMarks {
  private long[] words = {};

  /** Takes each word of the bits, and picks the first marked element of each list. */
  void pickFirst(Slots lists, IntToLongFunction word, Picks picks) {
    int elements = lists.elements().count;
    // A search reads the word after the one that it starts in, even for an empty list at the end.
    if (words.length < Bits.words(elements) + 2) {
      words = new long[Bits.words(elements) + 2];
    }
    for (int w = 0; w < Bits.words(elements); w++) {
      words[w] = word.applyAsLong(w);
    }
    if (searchHeads(lists.starts, lists.ends, elements, picks.slots, picks.count)) {
      return;
    }
    for (int i = 0; i < picks.count; i++) {
      if (lists.length(i) > Long.SIZE) {
        int slot = lists.has(i) ? Bits.nextSet(words, lists.starts[i], lists.ends[i]) : -1;
        picks.slots[i] = slot < lists.ends[i] ? slot : -1;
      }
    }
  }

  /** Searches a word of each list, present or not, and says whether none was longer. */
  private boolean searchHeads(int[] starts, int[] ends, int elements, int[] slots, int count) {
    long[] bits = words;
    int room = 0;
    for (int i = 0; i < count; i++) {
      int at = Math.min(starts[i], elements);
      int slot =
          at + Long.numberOfTrailingZeros(bits[at >>> 6] >>> at | bits[(at >>> 6) + 1] << 1 << ~at);
      slots[i] = slot | (Math.min(ends[i], elements) - 1 - slot) >> 31;
      room |= Long.SIZE - (ends[i] - starts[i]);
    }
    return room >= 0;
  }
}
