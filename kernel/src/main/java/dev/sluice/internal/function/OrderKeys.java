package dev.sluice.internal.function;

import dev.sluice.internal.expression.Order;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import java.util.Arrays;

/**
 * A long for each slot of a block, which orders as the values do wherever two of them differ. So
 * one loop sorts any type, and looks at the values only to break a tie.
 */
final class OrderKeys {
  long[] keys = {};

  /** Whether values that are not NULL are equal if their keys are. */
  boolean exact;

  private Slots values = new Slots(Type.VOID);
  private int sign;

  /** Makes the keys of an unpacked block. Those of NULLs are the least, or all are reversed. */
  void make(Slots block, boolean reversed) {
    values = block;
    sign = reversed ? -1 : 1;
    int count = block.count;
    if (keys.length < count) {
      keys = new long[count];
    }
    exact = block.storage.isPacked() && !block.anyWide;
    if (block.storage == Type.Storage.DOUBLE) {
      for (int k = 0; k < count; k++) {
        keys[k] = ordered(Double.doubleToLongBits(block.doubles[k] + 0.0));
      }
    } else if (exact) {
      System.arraycopy(block.longs, 0, keys, 0, count);
    } else if (block.storage == Type.Storage.BYTES) {
      for (int k = 0; k < count; k++) {
        keys[k] = block.has(k) ? Long.reverseBytes(Utf8.head(block, k)) ^ Long.MIN_VALUE : 0;
      }
    } else {
      Arrays.fill(keys, 0, count, 0);
    }
    setNullKeys(Long.MIN_VALUE);
    for (int k = 0; reversed && k < count; k++) {
      keys[k] = ~keys[k];
    }
  }

  void setNullKeys(long key) {
    for (int w = 0; !values.allPresent && w < values.words(); w++) {
      for (long rest = values.nullWord(w); rest != 0; rest &= rest - 1) {
        keys[w * Long.SIZE + Long.numberOfTrailingZeros(rest)] = key;
      }
    }
  }

  /** Sets the value that has an exact key, unless that is a float's zero, whose sign is lost. */
  boolean setValue(long key, Slots out, int i) {
    long bits = key ^ (sign >> 1);
    if (out.storage != Type.Storage.DOUBLE) {
      out.longs[i] = bits;
      return true;
    }
    out.doubles[i] = Double.longBitsToDouble(ordered(bits));
    return bits != 0;
  }

  /** Turns a double's bits into a long in the same order, or back. */
  private static long ordered(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }

  boolean precedes(int slot, int other) {
    return keys[slot] != keys[other]
        ? keys[slot] < keys[other]
        : sign * Order.compare(values, slot, values, other) < 0;
  }
}
