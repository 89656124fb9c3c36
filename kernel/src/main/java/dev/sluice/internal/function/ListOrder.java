package dev.sluice.internal.function;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Order;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.ValueSet;

/** Makes one node's kernel that compares the elements of a list, as {@link Order} does. */
public final class ListOrder {
  /**
   * Up to this many elements, comparing all pairs beats a sort whose branches cannot be foreseen.
   */
  private static final int MOST_RANKED = 24;

  private final OrderKeys order = new OrderKeys();
  private final Picks picks = new Picks();
  private int[] spare = {};

  private ListOrder() {}

  /** The first of the greatest or least elements that are not NULL. */
  public static Kernel extreme(boolean greatest) {
    ListOrder state = new ListOrder();
    Kernel byValues = Kernel.perRow((in, out, i) -> state.takeLeast(in[0], out, i));
    return (in, out) -> {
      state.order.make(in[0].elements(), greatest);
      state.order.setNullKeys(Long.MAX_VALUE);
      if (state.order.exact) {
        state.takeLeastKeys(in[0], out);
      } else {
        byValues.apply(in, out);
      }
    };
  }

  /** Takes whether to ascend, which is the same for all rows. Equal elements keep their order. */
  public static Kernel sort() {
    ListOrder state = new ListOrder();
    Kernel sort =
        state.picks.rearranging(
            (in, out, i) -> {
              int at = state.picks.reserve(in[0].length(i));
              state.sort(in[0].starts[i], in[0].length(i), at);
              out.setRange(i, at, state.picks.count);
            });
    return (in, out) -> {
      state.order.make(in[0].elements(), out.count > 0 && !in[1].isTrue(0));
      sort.apply(in, out);
    };
  }

  /** The first of each value, where a zero loses its sign. */
  public static Kernel distinct(Type element) {
    Picks picks = new Picks();
    ValueSet seen = new ValueSet(element);
    Kernel distinct =
        picks.rearranging(
            (in, out, i) -> {
              int start = picks.reserve(in[0].length(i));
              int end = start;
              seen.restart(in[0].elements(), in[0].length(i));
              for (int k = in[0].starts[i]; k < in[0].ends[i]; k++) {
                picks.slots[end] = k;
                end += seen.add(k) ? 1 : 0;
              }
              picks.count = end;
              out.setRange(i, start, end);
            });
    return (in, out) -> {
      distinct.apply(in, out);
      if (element.isFloating()) {
        out.elements().lanes.edit();
        for (int k = 0; k < picks.count; k++) {
          out.elements().doubles[k] += 0.0;
        }
      }
    };
  }

  private void takeLeast(Slots lists, Slots out, int i) {
    int best = -1;
    for (int k = lists.starts[i]; k < lists.ends[i]; k++) {
      if (lists.elements().has(k) && (best < 0 || order.precedes(k, best))) {
        best = k;
      }
    }
    if (best < 0) {
      out.setNull(i);
    } else {
      out.copy(i, lists.elements(), best);
    }
  }

  private void takeLeastKeys(Slots lists, Slots out) {
    long[] keys = order.keys;
    int[] starts = lists.starts;
    int[] ends = lists.ends;
    int elements = lists.elements().count;
    for (int i = 0, count = out.count; i < count; i++) {
      // The range of an absent list may be anything.
      int last = Math.min(ends[i], elements) - 1;
      int at = starts[i];
      long least = at <= last ? leastOfFour(keys, at, last) : Long.MAX_VALUE;
      while (last - at >= 4) {
        at = Math.min(at + 4, last - 3);
        least = Math.min(least, leastOfFour(keys, at, at + 3));
      }
      if ((least == Long.MAX_VALUE || !order.setValue(least, out, i)) && out.has(i)) {
        takeLeast(lists, out, i);
      }
    }
  }

  /** Reads some keys twice if there are fewer, as a branch on their number would be unforeseen. */
  private static long leastOfFour(long[] keys, int first, int last) {
    long pair = Math.min(keys[first], keys[Math.min(first + 1, last)]);
    long next = Math.min(keys[Math.min(first + 2, last)], keys[Math.min(first + 3, last)]);
    return Math.min(pair, next);
  }

  /** Puts a range of slots in order, among the picks from a place on. */
  private void sort(int first, int count, int at) {
    if (count <= MOST_RANKED) {
      rank(first, count, at);
      return;
    }
    int half = count / 2;
    sort(first, half, at);
    sort(first + half, count - half, at + half);
    if (spare.length < half) {
      spare = new int[count];
    }
    int[] slots = picks.slots;
    System.arraycopy(slots, at, spare, 0, half);
    for (int left = 0, right = at + half, to = at; left < half; to++) {
      boolean fromRight = right < at + count && order.precedes(slots[right], spare[left]);
      slots[to] = fromRight ? slots[right++] : spare[left++];
    }
  }

  /** Places each slot by counting the lesser keys, and then settles the ties. */
  private void rank(int first, int count, int at) {
    long[] keys = order.keys;
    int[] slots = picks.slots;
    long taken = 0;
    for (int k = first; k < first + count; k++) {
      int rank = 0;
      for (int other = first; other < first + count; other++) {
        rank += keys[other] < keys[k] ? 1 : 0;
      }
      int place = rank + Long.numberOfTrailingZeros(~taken >>> rank);
      taken |= 1L << place;
      for (; place > rank && order.precedes(k, slots[at + place - 1]); place--) {
        slots[at + place] = slots[at + place - 1];
      }
      slots[at + place] = k;
    }
  }
}
