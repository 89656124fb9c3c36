package dev.sluice.internal.simd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.OR;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Measures densely picked strings four at a time. A table turns their bits into a shuffle of bytes,
 * as the Vector API's own {@code compress} is emulated on NEON and AVX2.
 */
public final class NoteVectors {
  /** A store may run this many notes past the last, and the next one overwrites them. */
  public static final int LANES = 4;

  private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_128;

  /** For each four bits: the bytes of the lanes that they pick, and a mask of those lanes. */
  private static final byte[] SHUFFLES = new byte[16 * CopyVectors.BLOCK];

  private static final byte[] MASKS = new byte[16 * CopyVectors.BLOCK];

  static {
    for (int bits = 0; bits < 1 << LANES; bits++) {
      int next = bits * CopyVectors.BLOCK;
      for (int at = 0; at < CopyVectors.BLOCK; at++) {
        if ((bits >> (at / Integer.BYTES) & 1) != 0) {
          SHUFFLES[next++] = (byte) at;
          MASKS[bits * CopyVectors.BLOCK + at] = -1;
        }
      }
    }
  }

  private NoteVectors() {}

  /**
   * Writes a {@linkplain CopyVectors#LENGTH_BITS note} for each string that some words of a bitmap
   * pick, from 32-bit offsets.
   *
   * @return the greatest length of any row above the sum of those picked, or -1 if one is negative
   */
  public static long take(
      MemorySegment offsetSegment,
      int first,
      long[] bitmap,
      int firstWord,
      int words,
      MemorySegment noteSegment) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment notes = Segments.local(noteSegment);
    IntVector sizes = IntVector.zero(INTS);
    IntVector longest = sizes;
    IntVector signs = sizes;
    long written = 0;
    for (int row = 0; row < words * Long.SIZE; row += 2 * LANES) {
      int bits = (int) (bitmap[firstWord + (row >>> 6)] >>> row);
      int low = (bits & 0x0F) * CopyVectors.BLOCK;
      int high = bits & 0xF0;
      var a = IntVector.fromMemorySegment(INTS, offsets, 4L * row, LITTLE_ENDIAN);
      var b = IntVector.fromMemorySegment(INTS, offsets, 4L * row + 16, LITTLE_ENDIAN);
      var aLengths = IntVector.fromMemorySegment(INTS, offsets, 4L * row + 4, LITTLE_ENDIAN).sub(a);
      var bLengths =
          IntVector.fromMemorySegment(INTS, offsets, 4L * row + 20, LITTLE_ENDIAN).sub(b);
      ByteVector.fromArray(BYTES, SHUFFLES, low)
          .selectFrom(
              a.sub(first)
                  .lanewise(LSHL, CopyVectors.LENGTH_BITS)
                  .add(aLengths)
                  .reinterpretAsBytes())
          .intoMemorySegment(notes, written, LITTLE_ENDIAN);
      ByteVector.fromArray(BYTES, SHUFFLES, high)
          .selectFrom(
              b.sub(first)
                  .lanewise(LSHL, CopyVectors.LENGTH_BITS)
                  .add(bLengths)
                  .reinterpretAsBytes())
          .intoMemorySegment(
              notes, written + 4L * RowListVectors.COUNTS[bits & 0x0F], LITTLE_ENDIAN);
      written += 4L * RowListVectors.COUNTS[bits & 0xFF];
      sizes =
          sizes.add(
              aLengths
                  .and(ByteVector.fromArray(BYTES, MASKS, low).reinterpretAsInts())
                  .add(bLengths.and(ByteVector.fromArray(BYTES, MASKS, high).reinterpretAsInts())));
      longest = longest.max(aLengths.max(bLengths));
      signs = signs.or(aLengths.or(bLengths));
    }
    return signs.reduceLanes(OR) < 0
        ? -1
        : (long) longest.reduceLanes(MAX) << Integer.SIZE
            | Integer.toUnsignedLong(sizes.reduceLanes(ADD));
  }
}
