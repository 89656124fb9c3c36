package dev.sluice.internal.type;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The little-endian integers of 16 and 32 bytes behind decimals. */
public final class WideIntegers {
  private WideIntegers() {}

  public static BigInteger of(byte[] littleEndian) {
    byte[] bigEndian = new byte[littleEndian.length];
    for (int i = 0; i < bigEndian.length; i++) {
      bigEndian[i] = littleEndian[littleEndian.length - 1 - i];
    }
    return new BigInteger(bigEndian);
  }

  /** The words of a value, least significant first. */
  public static long[] limbs(BigInteger value, int width) {
    long[] limbs = new long[width / Long.BYTES];
    Arrays.setAll(limbs, i -> value.shiftRight(i * Long.SIZE).longValue());
    return limbs;
  }

  public static byte[] bytes(BigInteger value, int width) {
    ByteBuffer bytes = ByteBuffer.allocate(width).order(LITTLE_ENDIAN);
    bytes.asLongBuffer().put(limbs(value, width));
    return bytes.array();
  }
}
