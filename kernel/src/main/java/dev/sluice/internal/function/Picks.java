package dev.sluice.internal.function;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Slots;
import java.util.Arrays;

/**
 * Slots of one block, chosen to fill another. Choosing apart from copying keeps both loops simple,
 * and lets texts and lists stay where they are.
 */
final class Picks {
  int[] slots = {};
  int count;

  /** Claims room in {@link #slots}, which may be replaced, and returns where the room starts. */
  int reserve(int more) {
    int start = count;
    count = Math.addExact(start, more);
    if (count > slots.length) {
      slots = Arrays.copyOf(slots, Math.max(count, 2 * slots.length));
    }
    return start;
  }

  /** Starts again with a pick for each slot of a block, to be set or left as none. */
  void oneEach(Slots out) {
    count = 0;
    reserve(out.count);
    Arrays.fill(slots, 0, count, -1);
  }

  /** Picks a slot of a list's elements, or none if it lies outside that list. */
  void setWithin(Slots lists, int i, long slot) {
    slots[i] = (int) (slot | ((slot - lists.starts[i]) | (lists.ends[i] - 1 - slot)) >> 63);
  }

  /** Gives each slot its pick from a source, or NULL if it has none. */
  void fill(Slots out, Slots source) {
    for (int w = 0; w < out.words(); w++) {
      long none = 0;
      for (int i = w * Long.SIZE, end = Math.min(count, i + Long.SIZE); i < end; i++) {
        none |= (long) (slots[i] >>> 31) << i;
        slots[i] = Math.max(slots[i], 0);
      }
      out.setNulls(w, none & out.presentWord(w));
    }
    if (source.count > 0) {
      out.pick(source.unpacked(), slots, true);
    }
  }

  /** A kernel whose lists hold the elements of its first argument that another kernel picks. */
  Kernel rearranging(Kernel.PerRow choose) {
    return (in, out) -> {
      count = 0;
      choose.apply(in, out);
      out.elements().reset(count).pick(in[0].elements(), slots, true);
    };
  }
}
