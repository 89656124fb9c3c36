package dev.sluice.formats.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes of text at a time, as a long whose lowest byte is the first. */
public final class ByteWords {
  /** A one in each byte. */
  public static final long ONES = 0x0101010101010101L;

  /** The top bit of each byte. */
  public static final long HIGH_BITS = 0x8080808080808080L;

  /** The length of a short cell. */
  public static final int SHORT = 24;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = '0' * ONES;

  private ByteWords() {}

  /** The bytes from an index. */
  public static long get(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }

  /** Copies {@link #SHORT} bytes, which is quicker than copying fewer. */
  public static void copyShort(byte[] source, int from, byte[] target, int to) {
    WORDS.set(target, to, (long) WORDS.get(source, from));
    WORDS.set(target, to + 8, (long) WORDS.get(source, from + 8));
    WORDS.set(target, to + 16, (long) WORDS.get(source, from + 16));
  }

  /** The number that the first 1 to 8 bytes of a word spell, or -1 unless all are digits. */
  static long digits(long word, int count) {
    long values = (word ^ ZEROS) << (8 * (8 - count));
    // Adding 0x76 carries into a byte's top bit just where its value is above 9.
    if ((((values + 0x76 * ONES) | values) & HIGH_BITS) != 0) {
      return -1;
    }
    // Each product adds a lane to ten, a hundred or ten thousand times the one before it.
    long pairs = ((values * 0x0A01) >>> 8) & 0x00FF00FF00FF00FFL;
    long fours = ((pairs * 0x0064_0001) >>> 16) & 0x0000FFFF0000FFFFL;
    return (fours * 0x2710_0000_0001L) >>> 32;
  }
}
