package dev.sluice.internal.predicate;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Region;
import dev.sluice.internal.column.ByteCells;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A constant string of bytes, as words, to hold against cells. */
final class Needle {
  private final long[] words;
  private final byte[] bytes;
  private final int length;

  /** The bits of each byte that need not match. */
  private final @Nullable Needle ignored;

  Needle(byte[] bytes) {
    this(bytes, null);
  }

  /** A needle whose ASCII letters match in either case. Only an {@link Affix} takes one. */
  static Needle ignoringCase(byte[] bytes) {
    byte[] caseBits = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      caseBits[i] = (byte) (Character.isLetter(bytes[i]) ? 'a' ^ 'A' : 0);
    }
    return new Needle(bytes, new Needle(caseBits));
  }

  private Needle(byte[] bytes, @Nullable Needle ignored) {
    this.bytes = bytes;
    this.ignored = ignored;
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

  /** The bits of {@link #wordAt} that must match. */
  long maskAt(int index) {
    return Bits.lowestBytes(Math.max(0, length - index))
        & (ignored == null ? -1L : ~ignored.wordAt(index));
  }

  /** 1 if the needle stands at an index in the current cell, which has room for it, and else 0. */
  long isAt(ByteCells cell, long index) {
    long differences = 0;
    for (int done = 0; done < length && differences == 0; done += Long.BYTES) {
      differences = (cell.word(index + done) ^ words[done / Long.BYTES]) & maskAt(done);
    }
    return Branchless.isZero(differences);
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
