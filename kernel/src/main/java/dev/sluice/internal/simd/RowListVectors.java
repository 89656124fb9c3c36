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
    ShortVector eight = ShortVector.broadcast(EIGHT_ROWS, (short) Byte.SIZE);
    ShortVector base = ShortVector.zero(EIGHT_ROWS);
    int decoded = 0;
    // C2 would not unroll an inner loop over the bytes of a word.
    for (int half = 0; half < 2 * words; half++) {
      int bits = (int) (bitmap[firstWord + (half >>> 1)] >>> (half * Integer.SIZE));
      int a = bits & 0xFF;
      int b = bits >>> 8 & 0xFF;
      int c = bits >>> 16 & 0xFF;
      int d = bits >>> 24;
      ShortVector.fromArray(EIGHT_ROWS, POSITIONS, a * Byte.SIZE)
          .add(base)
          .intoCharArray(rows, decoded);
      decoded += COUNTS[a];
      base = base.add(eight);
      ShortVector.fromArray(EIGHT_ROWS, POSITIONS, b * Byte.SIZE)
          .add(base)
          .intoCharArray(rows, decoded);
      decoded += COUNTS[b];
      base = base.add(eight);
      ShortVector.fromArray(EIGHT_ROWS, POSITIONS, c * Byte.SIZE)
          .add(base)
          .intoCharArray(rows, decoded);
      decoded += COUNTS[c];
      base = base.add(eight);
      ShortVector.fromArray(EIGHT_ROWS, POSITIONS, d * Byte.SIZE)
          .add(base)
          .intoCharArray(rows, decoded);
      decoded += COUNTS[d];
      base = base.add(eight);
    }
  }
}
