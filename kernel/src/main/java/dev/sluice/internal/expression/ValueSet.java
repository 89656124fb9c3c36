package dev.sluice.internal.expression;

/** A set of values of one type, in a linear-probed table. Once filled, threads may share it. */
public final class ValueSet {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final Slots members;

  /** One more than a member's slot, or 0 where the table is empty. */
  private final int[] table;

  public ValueSet(Type type, int capacity) {
    members = new Slots(type);
    table = new int[Integer.highestOneBit(capacity + 1) * 4];
  }

  /** Returns whether the value is new. */
  public boolean add(Slots values, int i) {
    int place = find(values, i);
    if (table[place] != 0) {
      return false;
    }
    members.copy(members.add(), values, i);
    table[place] = members.count;
    return true;
  }

  public boolean contains(Slots values, int i) {
    return table[find(values, i)] != 0;
  }

  private int find(Slots values, int i) {
    int mask = table.length - 1;
    int place = (int) ((Order.hash(values, i) * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(mask));
    while (table[place] != 0 && !Order.equal(members, table[place] - 1, values, i)) {
      place = (place + 1) & mask;
    }
    return place;
  }
}
