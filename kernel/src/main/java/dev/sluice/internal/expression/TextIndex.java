package dev.sluice.internal.expression;

import dev.sluice.internal.Bits;
import java.util.stream.IntStream;

/**
 * Numbers short texts in a hash table. A text is known by its length and three words, which are all
 * of it.
 */
final class TextIndex implements ValueIndex {
  private static final int LONGEST = 3 * Long.BYTES;
  private static final int SLOT_BITS = 12;

  /**
   * A sparse table keeps the probes short, and only the lines that are in use take up the cache.
   */
  private static final int MOST_TEXTS = 1 << (SLOT_BITS - 2);

  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  /** For each slot: its number above its length, and its words. */
  private static final int STRIDE = 4;

  /**
   * The bits of the third word that a text of each length has, and so of earlier words at greater
   * lengths. A text that is too long is never found, whatever its masks.
   */
  private static final long[] MASKS =
      IntStream.range(0, 64)
          .mapToLong(length -> Bits.lowestBytes(Math.max(0, length - 2 * Long.BYTES)))
          .toArray();

  private final long[] table = new long[STRIDE << SLOT_BITS];
  private int size;

  /** The length of the longest text here. A lookup reads no more words than that has. */
  private int longest;

  @Override
  public void lookUp(Slots texts, int[] numbers) {
    byte[] bytes = texts.bytes;
    int[] starts = texts.starts;
    int[] ends = texts.ends;
    for (int i = 0, count = texts.count; i < count; i++) {
      int start = starts[i];
      int length = ends[i] - start;
      long second = longest > Long.BYTES ? word(bytes, start, length, 1) : 0;
      long third = longest > 2 * Long.BYTES ? word(bytes, start, length, 2) : 0;
      numbers[i] = number(find(length, word(bytes, start, length, 0), second, third));
    }
  }

  @Override
  public int add(Slots texts, int i, int next) {
    int length = texts.length(i);
    long first = word(texts.bytes, texts.starts[i], length, 0);
    long second = word(texts.bytes, texts.starts[i], length, 1);
    long third = word(texts.bytes, texts.starts[i], length, 2);
    int at = find(length, first, second, third);
    if (table[at] == 0 && length <= LONGEST && size < MOST_TEXTS) {
      table[at] = (long) next << Integer.SIZE | length;
      table[at + 1] = first;
      table[at + 2] = second;
      table[at + 3] = third;
      longest = Math.max(longest, length);
      size++;
    }
    return number(at);
  }

  private static long word(byte[] bytes, int start, int length, int index) {
    return Utf8.word(bytes, start + index * Long.BYTES)
        & MASKS[(length + (2 - index) * Long.BYTES) & (MASKS.length - 1)];
  }

  private int number(int at) {
    return (int) (table[at] >>> Integer.SIZE);
  }

  /** Where a text stands in the table, or else would. */
  private int find(int length, long first, long second, long third) {
    long hash =
        (first + Long.rotateLeft(second, 21) + Long.rotateLeft(third, 42) + length) * SPREAD;
    int at = (int) (hash >>> -SLOT_BITS) * STRIDE;
    while ((((int) table[at] ^ length)
                | (table[at + 1] ^ first)
                | (table[at + 2] ^ second)
                | (table[at + 3] ^ third))
            != 0
        && table[at] != 0) {
      at = (at + STRIDE) & (table.length - 1);
    }
    return at;
  }
}
