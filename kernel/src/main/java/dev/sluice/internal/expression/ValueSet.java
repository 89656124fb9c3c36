package dev.sluice.internal.expression;

import java.util.Arrays;

/** A set of the slots of one block, by their values, in a linear-probed table. */
public final class ValueSet {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** A small set gets a table in which a probe rarely meets another member. */
  private static final int FEWEST_PLACES = 512;

  private Slots members;

  /** A member's slot, below the round in which it was added. Earlier rounds count as empty. */
  private long[] table = {};

  private int round;

  /** A set that is yet to be {@linkplain #restart started}. */
  public ValueSet(Type type) {
    members = new Slots(type);
  }

  /** All the values of an unpacked block, which must not change. Threads may share the set. */
  public static ValueSet of(Slots values) {
    ValueSet set = new ValueSet(values.type);
    set.restart(values, values.count);
    for (int i = 0; i < values.count; i++) {
      set.add(i);
    }
    return set;
  }

  /** Empties the set, which will take up to so many slots of an unpacked block. */
  public void restart(Slots values, int capacity) {
    members = values;
    if (table.length < 2L * capacity + 1) {
      table = new long[Math.max(FEWEST_PLACES, Integer.highestOneBit(capacity) * 4)];
    }
    if (++round == 0) {
      Arrays.fill(table, 0);
      round++;
    }
  }

  /** Returns whether the slot's value is new. */
  public boolean add(int slot) {
    int place = find(members, slot);
    if (isTaken(place)) {
      return false;
    }
    table[place] = (long) round << Integer.SIZE | slot;
    return true;
  }

  public boolean contains(Slots values, int i) {
    return isTaken(find(values, i));
  }

  private boolean isTaken(int place) {
    return (int) (table[place] >>> Integer.SIZE) == round;
  }

  private int find(Slots values, int i) {
    int mask = table.length - 1;
    int place = (int) ((Order.hash(values, i) * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(mask));
    while (isTaken(place) && !Order.equal(members, (int) table[place], values, i)) {
      place = (place + 1) & mask;
    }
    return place;
  }
}
