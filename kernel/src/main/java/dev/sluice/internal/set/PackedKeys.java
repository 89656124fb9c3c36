package dev.sluice.internal.set;

import java.io.Serial;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keys of several numbers whose ranges together fit one word, as the digits of a number in mixed
 * radix. They are then looked up like any integers.
 */
final class PackedKeys implements KeyIndex {
  @Serial private static final long serialVersionUID = 1;

  /** No packed key is negative. */
  private static final long OUTSIDE = Long.MIN_VALUE;

  private final long[] mins;
  private final long[] radices;
  private final WordSet packed;

  private PackedKeys(KeyWords keys, long[] mins, long[] radices) {
    this.mins = mins;
    this.radices = radices;
    long[] words = new long[keys.size / mins.length];
    for (int c = 0; c < mins.length; c++) {
      for (int i = 0; i < words.length; i++) {
        words[i] = words[i] * radices[c] + (keys.words[i * mins.length + c] - mins[c]);
      }
    }
    packed = WordSet.of(words, words.length);
  }

  static @Nullable PackedKeys tryOf(KeyWords keys, int columns) {
    long[] mins = new long[columns];
    long[] radices = new long[columns];
    long room = Long.MAX_VALUE;
    for (int c = 0; c < columns; c++) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      for (int i = c; i < keys.size; i += columns) {
        min = Math.min(min, keys.words[i]);
        max = Math.max(max, keys.words[i]);
      }
      if (Long.compareUnsigned(max - min, room) >= 0) {
        return null;
      }
      mins[c] = min;
      radices[c] = max - min + 1;
      room /= radices[c];
    }
    return new PackedKeys(keys, mins, radices);
  }

  @Override
  public Probe probe(List<KeyColumn> columns) {
    return (base, block, count) -> {
      Arrays.fill(block.keys, 0, count, 0);
      for (int c = 0; c < mins.length; c++) {
        columns.get(c).read(base, block.rows, count, block.hashes);
        addDigits(block.hashes, mins[c], radices[c], block.keys, count);
      }
      packed.find(block, count);
    };
  }

  private static void addDigits(long[] cells, long min, long radix, long[] words, int count) {
    for (int i = 0; i < count; i++) {
      long digit = cells[i] - min;
      words[i] = (words[i] * radix + digit) | ((words[i] | digit | (radix - 1 - digit)) & OUTSIDE);
    }
  }

  @Override
  public long size() {
    return packed.size();
  }

  @Override
  public KeyWords keys() {
    KeyWords keys = new KeyWords();
    for (long word : packed.keys().toArray()) {
      keys.reserve(mins.length);
      long rest = word;
      for (int c = mins.length - 1; c >= 0; c--) {
        keys.words[keys.size + c] = rest % radices[c] + mins[c];
        rest /= radices[c];
      }
      keys.size += mins.length;
    }
    return keys;
  }
}
