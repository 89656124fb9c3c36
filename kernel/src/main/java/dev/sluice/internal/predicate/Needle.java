package dev.sluice.internal.predicate;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Region;
import dev.sluice.internal.column.ByteCells;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A constant string of bytes, as words, to hold against cells. */
final class Needle {
  private final long[] words;
  private final byte[] bytes;
  private final int length;

  Needle(byte[] bytes) {
    this.bytes = bytes;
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

  /** Eight bytes, padded with zeros. */
  long word(int index) {
    return index < words.length ? words[index] : 0;
  }

  /** The eight bytes from an index, padded with zeros. */
  long wordAt(int index) {
    int shift = index % Long.BYTES * Byte.SIZE;
    return word(index / Long.BYTES) >>> shift | word(index / Long.BYTES + 1) << 1 << ~shift;
  }

  byte[] bytes() {
    return bytes;
  }

  /**
   * The order, as -1, 0 or 1, of {@code count} bytes of the current cell against as many of the
   * needle's.
   */
  int compareAt(ByteCells cell, long index, int count) {
    int done = 0;
    while (count - done > Long.BYTES && cell.word(index + done) == words[done / Long.BYTES]) {
      done += Long.BYTES;
    }
    long mask = Bits.lowestBytes(count - done);
    long theirs = Long.reverseBytes(cell.word(index + done) & mask);
    long mine = Long.reverseBytes(words[done / Long.BYTES] & mask);
    return Branchless.compareUnsigned(theirs, mine);
  }

  /** Whether the needle stands at an offset that leaves room for it. */
  boolean isAt(Region text, long offset) {
    int done = 0;
    while (length - done > Long.BYTES && text.word(offset + done) == words[done / Long.BYTES]) {
      done += Long.BYTES;
    }
    return (text.word(offset + done) & Bits.lowestBytes(length - done)) == words[done / Long.BYTES];
  }
}
