package dev.sluice.internal.set;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import java.io.Serial;
import java.util.Arrays;
import org.roaringbitmap.RoaringBitmap;

/** Keys that lie close together, as one bit for each value from the least. */
final class BitmapSet implements WordSet {
  @Serial private static final long serialVersionUID = 1;

  /** At this, a bitmap takes the 16 bytes per key that a hash table would. */
  private static final int MAX_VALUES_PER_KEY = 128;

  /** A bitmap of this many values fits the L2 cache, where it beats hashing even if far emptier. */
  private static final int CACHED_VALUES = 1 << 22;

  private static final int MAX_CACHED_VALUES_PER_KEY = 4096;

  /** Keeps a word's index within an int. */
  private static final long MAX_VALUES = 1L << 36;

  private final long min;

  /** Ends in an empty word, which all values outside the range are sent to. */
  private final long[] bits;

  private BitmapSet(long min, long max) {
    this.min = min;
    this.bits = new long[Bits.words(max - min + 1) + 1];
  }

  static boolean suits(long min, long max, long count) {
    return Long.compareUnsigned(
            max - min,
            Math.clamp(
                count * MAX_VALUES_PER_KEY,
                Math.min(count * MAX_CACHED_VALUES_PER_KEY, CACHED_VALUES),
                MAX_VALUES))
        < 0;
  }

  static BitmapSet of(long[] words, int count, long min, long max) {
    BitmapSet set = new BitmapSet(min, max);
    for (int i = 0; i < count; i++) {
      set.add(words[i]);
    }
    return set;
  }

  static BitmapSet of(RoaringBitmap values, long min, long max) {
    BitmapSet set = new BitmapSet(min, max);
    values.forEach((int value) -> set.add(Integer.toUnsignedLong(value)));
    return set;
  }

  private void add(long key) {
    bits[(int) ((key - min) >>> 6)] |= 1L << (key - min);
  }

  @Override
  public long size() {
    return Arrays.stream(bits).map(Long::bitCount).sum();
  }

  @Override
  public boolean contains(long key) {
    return holds(key) != 0;
  }

  private long holds(long key) {
    long offset = key - min;
    return bits[(int) Math.min(offset >>> 6, bits.length - 1L)] >>> offset & 1;
  }

  @Override
  public void find(Scratch block, int count) {
    long[] keys = block.keys;
    byte[] hits = block.hits;
    for (int i = 0; i < count; i++) {
      hits[i] = (byte) holds(keys[i]);
    }
  }

  @Override
  public KeyWords keys() {
    KeyWords keys = new KeyWords();
    for (int w = 0; w < bits.length; w++) {
      for (long rest = bits[w]; rest != 0; rest &= rest - 1) {
        keys.add(min + (long) w * Long.SIZE + Long.numberOfTrailingZeros(rest));
      }
    }
    return keys;
  }
}
