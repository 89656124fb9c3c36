package dev.sluice.formats.parquet;

import dev.hardwood.internal.writer.BooleanArrayColumnSource;
import dev.hardwood.internal.writer.BooleanColumnSource;
import dev.hardwood.internal.writer.ColumnSource;
import dev.hardwood.internal.writer.DoubleArrayColumnSource;
import dev.hardwood.internal.writer.DoubleColumnSource;
import dev.hardwood.internal.writer.FloatArrayColumnSource;
import dev.hardwood.internal.writer.FloatColumnSource;
import dev.hardwood.internal.writer.IntArrayColumnSource;
import dev.hardwood.internal.writer.IntColumnSource;
import dev.hardwood.internal.writer.LongArrayColumnSource;
import dev.hardwood.internal.writer.LongColumnSource;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A leaf that is mostly NULL, which waits for its row group as its few values alone. With a slot
 * for each NULL, thousands of such columns would fill a group every few rows, and the footer with
 * them.
 */
final class SparseLeaf {
  private static final int MIN_SLOTS_PER_VALUE = 8;

  private final ColumnSource values;
  private final int[] slots;
  private final int size;

  /** The values belong in the given ones of {@code size} slots. */
  SparseLeaf(ColumnSource values, int[] slots, int size) {
    this.values = values;
    this.slots = slots;
    this.size = size;
  }

  /** The indices of the positions that are not NULL, if they are few; else null. */
  static int @Nullable [] slotsOf(int[] positions) {
    int nulls = 0;
    for (int position : positions) {
      nulls += position >>> 31;
    }
    if (positions.length - nulls > positions.length / MIN_SLOTS_PER_VALUE) {
      return null;
    }
    int[] slots = new int[positions.length - nulls];
    for (int i = 0, found = 0; found < slots.length; i++) {
      if (positions[i] >= 0) {
        slots[found++] = i;
      }
    }
    return slots;
  }

  /** The leaf with a slot for each NULL. */
  ColumnSource expand() {
    return switch (values) {
      case BooleanColumnSource few ->
          new BooleanArrayColumnSource(spread(few::copyInto, boolean[]::new));
      case IntColumnSource few -> new IntArrayColumnSource(spread(few::copyInto, int[]::new));
      case LongColumnSource few -> new LongArrayColumnSource(spread(few::copyInto, long[]::new));
      case FloatColumnSource few -> new FloatArrayColumnSource(spread(few::copyInto, float[]::new));
      case DoubleColumnSource few ->
          new DoubleArrayColumnSource(spread(few::copyInto, double[]::new));
      default -> ((StagedBytes) values).spread(slots, size);
    };
  }

  private interface Copier<T> {
    void copyInto(int from, T out, int outFrom, int count);
  }

  private <T> T spread(Copier<T> few, IntFunction<T> newArray) {
    T all = newArray.apply(size);
    for (int i = 0; i < slots.length; i++) {
      few.copyInto(i, all, slots[i], 1);
    }
    return all;
  }
}
