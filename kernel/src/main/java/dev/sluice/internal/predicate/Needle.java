package dev.sluice.internal.predicate;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A constant string of bytes, as words, to hold against cells. */
final class Needle {

  private final long[] words;
  private final int length;

  Needle(byte[] bytes) {
    length = bytes.length;
    words = new long[length / Long.BYTES + 1];
    ByteBuffer.wrap(Arrays.copyOf(bytes, words.length * Long.BYTES))
        .order(LITTLE_ENDIAN)
        .asLongBuffer()
        .get(words);
  }

  int length() {
    return length;
  }

  /** The first eight bytes, padded with zeros. */
  long firstWord() {
    return words[0];
  }

  byte byteAt(int index) {
    return (byte) (words[index / Long.BYTES] >>> (index % Long.BYTES * Byte.SIZE));
  }

  /** Whether the needle stands at an offset, which leaves room for it. */
  boolean isAt(MemorySegment data, long offset) {
    return compareAt(data, offset, length) == 0;
  }

  /** The order of the {@code count} bytes at an offset against as many of the needle's. */
  int compareAt(MemorySegment data, long offset, int count) {
    for (int i = 0; i < count; i += Long.BYTES) {
      long mask = Bits.lowest(Math.min(count - i, Long.BYTES) * Byte.SIZE);
      long theirs = Segments.paddedLong(data, offset + i) & mask;
      long mine = words[i / Long.BYTES] & mask;
      if (theirs != mine) {
        return Long.compareUnsigned(Long.reverseBytes(theirs), Long.reverseBytes(mine));
      }
    }
    return 0;
  }
}
