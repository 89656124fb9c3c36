package dev.sluice.internal.set;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.DataException;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.type.Domain;
import java.io.Serial;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Keys laid end to end as 64-bit words, so that one hash and one comparison serve every type. A
 * number or time is one word; a string of bytes is its length, then its bytes padded with zeros.
 */
public final class KeyWords implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private static final int MAX_WORDS = Integer.MAX_VALUE - 8;

  long[] words = new long[Long.SIZE];
  int size;

  public boolean isEmpty() {
    return size == 0;
  }

  void add(long word) {
    reserve(1);
    words[size++] = word;
  }

  void add(MemorySegment data, long start, int length) {
    reserve(wordsOf(length));
    words[size++] = length;
    int done = 0;
    for (; done <= length - Long.BYTES; done += Long.BYTES) {
      words[size++] = data.get(JAVA_LONG_UNALIGNED, start + done);
    }
    if (done < length) {
      words[size++] =
          Segments.paddedLong(data, start + done) & Bits.lowest((length - done) * Byte.SIZE);
    }
  }

  void add(byte[] bytes) {
    int count = wordsOf(bytes.length) - 1;
    reserve(count + 1);
    words[size++] = bytes.length;
    ByteBuffer.wrap(Arrays.copyOf(bytes, count * Long.BYTES))
        .order(LITTLE_ENDIAN)
        .asLongBuffer()
        .get(words, size, count);
    size += count;
  }

  /** The string of bytes that starts at a word. */
  byte[] bytesAt(int at) {
    int count = wordsOf(words[at]) - 1;
    ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES).order(LITTLE_ENDIAN);
    bytes.asLongBuffer().put(words, at + 1, count);
    return Arrays.copyOf(bytes.array(), (int) words[at]);
  }

  /** The word after the cell that starts at a word. */
  int skip(int at, Domain domain) {
    return at + (domain.hasWordKeys() ? 1 : wordsOf(words[at]));
  }

  /** The word after the key that starts at a word. */
  int skip(int at, List<Domain> domains) {
    int next = at;
    for (int i = 0; i < domains.size(); i++) {
      next = skip(next, domains.get(i));
    }
    return next;
  }

  private static int wordsOf(long bytes) {
    return 1 + (int) Math.ceilDiv(bytes, Long.BYTES);
  }

  void reserve(long count) {
    if (count > words.length - size) {
      grow(size + count);
    }
  }

  private void grow(long needed) {
    if (needed > MAX_WORDS) {
      throw new DataException("a key set holds at most 16 GB of keys");
    }
    words =
        Arrays.copyOf(words, (int) Math.min(MAX_WORDS, Math.max(needed, words.length * 3L / 2)));
  }
}
