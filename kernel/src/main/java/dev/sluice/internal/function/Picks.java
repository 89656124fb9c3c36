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

  /** The slots of word {@code w} that have no pick. */
  long missing(int w) {
    int[] picks = slots;
    long none = 0;
    for (int i = Math.min(count, (w + 1) * Long.SIZE) - 1; i >= w * Long.SIZE; i--) {
      none = none << 1 | picks[i] >>> 31;
    }
    return none;
  }

  /** Gives each slot its pick from a source, or NULL if it has none. */
  void fill(Slots out, Slots source) {
    for (int w = 0; w < out.words(); w++) {
      out.setNulls(w, missing(w) & out.presentWord(w));
    }
    for (int i = 0; i < count; i++) {
      slots[i] = Math.max(slots[i], 0);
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
