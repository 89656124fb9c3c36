package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.INTS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** Widens small integers to ints. */
public final class WidenVectors {
  /** No vector has fewer than 64 bits, so on NEON this reads four bytes more than it uses. */
  private static final VectorSpecies<Byte> SOME_BYTES =
      VectorShape.forBitSize(Math.max(Long.SIZE, INTS.length() * Byte.SIZE)).withLanes(byte.class);

  private static final VectorSpecies<Short> SOME_SHORTS =
      VectorShape.forBitSize(INTS.length() * Short.SIZE).withLanes(short.class);

  private WidenVectors() {}

  /**
   * Keeps the bits in a mask of each value, in a multiple of 64 rows, which eight more bytes
   * follow.
   */
  public static void widen(
      MemorySegment values, int width, int mask, MemorySegment ints, int rows) {
    if (width == Byte.BYTES) {
      widenBytes(values, mask, ints, rows);
    } else {
      widenShorts(values, mask, ints, rows);
    }
  }

  private static void widenBytes(MemorySegment source, int mask, MemorySegment target, int rows) {
    MemorySegment bytes = Segments.local(source);
    MemorySegment ints = Segments.local(target);
    for (int row = 0; row < rows; row += INTS.length()) {
      ((IntVector)
              ByteVector.fromMemorySegment(SOME_BYTES, bytes, row, LITTLE_ENDIAN)
                  .convertShape(VectorOperators.B2I, INTS, 0))
          .and(mask)
          .intoMemorySegment(ints, 4L * row, LITTLE_ENDIAN);
    }
  }

  private static void widenShorts(MemorySegment source, int mask, MemorySegment target, int rows) {
    MemorySegment shorts = Segments.local(source);
    MemorySegment ints = Segments.local(target);
    for (int row = 0; row < rows; row += INTS.length()) {
      ((IntVector)
              ShortVector.fromMemorySegment(SOME_SHORTS, shorts, 2L * row, LITTLE_ENDIAN)
                  .convertShape(VectorOperators.S2I, INTS, 0))
          .and(mask)
          .intoMemorySegment(ints, 4L * row, LITTLE_ENDIAN);
    }
  }
}
