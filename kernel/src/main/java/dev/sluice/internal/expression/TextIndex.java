package dev.sluice.internal.expression;

/**
 * Numbers short texts in a hash table. A text is known by its length and three words, which are all
 * of it.
 */
final class TextIndex implements ValueIndex {
  private static final int LONGEST = 3 * Long.BYTES;
  private static final int SLOT_BITS = 13;

  /**
   * A sparse table keeps the probes short, and only the lines that are in use take up the cache.
   */
  private static final int MOST_TEXTS = 1 << (SLOT_BITS - 2);

  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  /** For each slot: its number above its length, and its words. */
  private static final int STRIDE = 4;

  private final long[] table = new long[STRIDE << SLOT_BITS];
  private int size;

  /** Whether some text here needs more than one word, which costs every row two loads more. */
  private boolean anyLonger;

  @Override
  public void lookUp(Slots texts, int[] numbers) {
    if (anyLonger) {
      lookUpLonger(texts, numbers);
    } else {
      lookUpShort(texts, numbers);
    }
  }

  private void lookUpShort(Slots texts, int[] numbers) {
    for (int i = 0; i < texts.count; i++) {
      int length = texts.length(i);
      numbers[i] = number(find(length, Utf8.head(texts.bytes, texts.starts[i], length), 0, 0));
    }
  }

  private void lookUpLonger(Slots texts, int[] numbers) {
    byte[] bytes = texts.bytes;
    for (int i = 0; i < texts.count; i++) {
      int start = texts.starts[i];
      int length = texts.ends[i] - start;
      numbers[i] =
          number(
              find(
                  length,
                  word(bytes, start, length, 0),
                  word(bytes, start, length, 1),
                  word(bytes, start, length, 2)));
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
      anyLonger |= length > Long.BYTES;
      size++;
    }
    return number(at);
  }

  private static long word(byte[] bytes, int start, int length, int index) {
    return Utf8.head(bytes, start + index * Long.BYTES, Math.max(0, length - index * Long.BYTES));
  }

  private int number(int at) {
    return (int) (table[at] >>> Integer.SIZE);
  }

  /** Where a text stands in the table, or else would. */
  private int find(int length, long first, long second, long third) {
    long hash = (first + Long.rotateLeft(second, 21) + Long.rotateLeft(third, 42)) * SPREAD;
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
