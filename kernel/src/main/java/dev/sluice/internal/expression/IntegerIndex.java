package dev.sluice.internal.expression;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Numbers the integers of a range, in a table with a place for each. */
final class IntegerIndex implements ValueIndex {
  /** Ninety years of days. The places that a column uses stay in the L2 cache. */
  private static final int WINDOW = 1 << 15;

  private final long least;

  /** The last place stands for all values outside the range, and stays 0. */
  private final int[] table;

  IntegerIndex(long least, int size) {
    this.least = least;
    table = new int[size + 1];
  }

  /** An index for the values around those of a block, or null if they lie too far apart. */
  static @Nullable IntegerIndex around(Slots values) {
    long[] longs = values.unpacked().longs;
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int i = 0; i < values.count; i++) {
      low = values.has(i) ? Math.min(low, longs[i]) : low;
      high = values.has(i) ? Math.max(high, longs[i]) : high;
    }
    long span = high - low;
    return low <= high && span >= 0 && span < WINDOW
        ? new IntegerIndex(low - (WINDOW - 1 - span) / 2, WINDOW)
        : null;
  }

  @Override
  public void lookUp(Slots values, int[] numbers) {
    MemorySegment lanes = Segments.local(values.lanes.numbers());
    int count = values.count;
    if (values.type.lane().isWide()) {
      for (int i = 0; i < count; i++) {
        numbers[i] = table[place(lanes.get(JAVA_LONG_UNALIGNED, 8L * i))];
      }
    } else {
      for (int i = 0; i < count; i++) {
        numbers[i] = table[place(lanes.get(JAVA_INT_UNALIGNED, 4L * i))];
      }
    }
  }

  @Override
  public int add(Slots values, int i, int next) {
    int place = place(values.unpacked().longs[i]);
    if (table[place] == 0 && place < table.length - 1) {
      table[place] = next;
    }
    return table[place];
  }

  private int place(long value) {
    long above = value - least;
    int outside = table.length - 1;
    return Long.compareUnsigned(above, outside) < 0 ? (int) above : outside;
  }
}
