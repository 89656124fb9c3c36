package dev.sluice.internal.simd;

import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorSpecies;

/** Decodes a dense bitmap a byte at a time, with no branch on its bits. */
public final class RowListVectors {
  private static final VectorSpecies<Short> EIGHT_ROWS = ShortVector.SPECIES_128;

  /** For each byte, the positions of its set bits. */
  private static final short[] POSITIONS = new short[256 * Byte.SIZE];

  /** NEON has no scalar population count. */
  private static final byte[] COUNTS = new byte[256];

  static {
    for (int bits = 0; bits < COUNTS.length; bits++) {
      for (int rest = bits; rest != 0; rest &= rest - 1) {
        POSITIONS[bits * Byte.SIZE + COUNTS[bits]++] = (short) Integer.numberOfTrailingZeros(rest);
      }
    }
  }

  private RowListVectors() {}

  public static void decode(long[] bitmap, int firstWord, int words, char[] rows) {
    int decoded = 0;
    for (int w = 0; w < words; w++) {
      long word = bitmap[firstWord + w];
      ShortVector base = ShortVector.broadcast(EIGHT_ROWS, (short) (w * Long.SIZE));
      for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
        int bits = (int) (word >>> shift) & 0xFF;
        ShortVector.fromArray(EIGHT_ROWS, POSITIONS, bits * Byte.SIZE)
            .add(base)
            .add((short) shift)
            .intoCharArray(rows, decoded);
        decoded += COUNTS[bits];
      }
    }
  }
}
