package dev.sluice.internal.expression;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The packed form of a block: numbers at their own width, and booleans as bits. A column's lanes
 * are its Arrow buffer itself, and a result's are scratch in the same layout, so one loop serves
 * both.
 */
public final class Lanes {
  private static final long[] NO_WORDS = {};
  private static final int CACHE_LINE = 64;

  private final Slots slots;
  private MemorySegment numbers = MemorySegment.NULL;
  private MemorySegment scratch = MemorySegment.NULL;
  private long[] truths = NO_WORDS;

  /** Which forms hold the values. */
  private boolean inArrays = true;

  private boolean inNumbers;
  private boolean inTruths;

  Lanes(Slots slots) {
    this.slots = slots;
  }

  void clear() {
    only(true, false, false);
  }

  private void only(boolean arrays, boolean lanes, boolean bits) {
    inArrays = arrays;
    inNumbers = lanes;
    inTruths = bits;
  }

  /** The values, to be read. */
  public MemorySegment numbers() {
    if (!inNumbers) {
      numbers = scratch();
      inNumbers = true;
      if (inArrays) {
        Packing.pack(slots, numbers);
      } else {
        Packing.spread(truths, slots.count, numbers);
      }
    }
    return numbers;
  }

  /** The values of a boolean, to be read. */
  public long[] truths() {
    if (!inTruths) {
      unpack();
      Packing.pack(slots.longs, slots.count, roomForTruths());
      inTruths = true;
    }
    return truths;
  }

  /** Room for the values, which the caller then writes. */
  public MemorySegment newNumbers() {
    borrow(scratch());
    return numbers;
  }

  /** Room for the values of a boolean, which the caller then writes. */
  public long[] newTruths() {
    only(false, false, true);
    return roomForTruths();
  }

  /** Takes the values from where they lie. */
  public void borrow(MemorySegment values) {
    only(false, true, false);
    numbers = values;
  }

  /** Leaves the values in the arrays alone, so that they may be changed there. */
  public void edit() {
    unpack();
    clear();
  }

  void unpack() {
    if (!inArrays && inTruths) {
      Packing.unpack(truths, slots.count, slots.longs);
    } else if (!inArrays) {
      Packing.unpack(numbers, slots);
    }
    inArrays = true;
  }

  /** Takes another block's values where a bit is set. The others stay only if they were packed. */
  void take(Lanes source, long[] chosen) {
    if (slots.type.is(Type.Kind.BOOLEAN)) {
      long[] theirs = source.truths();
      long[] mine = newTruths();
      for (int w = 0; w < slots.words(); w++) {
        mine[w] ^= (mine[w] ^ theirs[w]) & chosen[w];
      }
    } else if (inNumbers) {
      MemorySegment others = numbers;
      Packing.blend(slots.type.lane(), chosen, source.numbers(), others, newNumbers(), slots.count);
    } else {
      borrow(source.numbers());
    }
  }

  /** Takes for each slot the value of a given one in the arrays of another block. */
  void pick(Slots source, int[] picks) {
    if (slots.type.is(Type.Kind.BOOLEAN)) {
      Packing.pick(source.longs, picks, slots.count, newTruths());
    } else {
      Packing.pick(source, picks, slots.count, newNumbers());
    }
  }

  private MemorySegment scratch() {
    long bytes = (long) slots.words() * Long.SIZE * slots.type.lane().width;
    if (scratch.byteSize() < bytes) {
      scratch = Arena.ofAuto().allocate(Math.max(bytes, 2 * scratch.byteSize()), CACHE_LINE);
    }
    return scratch;
  }

  private long[] roomForTruths() {
    if (truths.length < slots.words()) {
      truths = new long[slots.words()];
    }
    return truths;
  }
}
