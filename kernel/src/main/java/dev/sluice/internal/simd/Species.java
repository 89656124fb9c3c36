package dev.sluice.internal.simd;

import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The vector width in use. Species must be constants, or C2 cannot make instructions of them. */
final class Species {
  /** A mask of bytes must fit a long. */
  private static final int MAX_BITS = 512;

  private static final VectorShape SHAPE =
      VectorShape.forBitSize(
          Simd.FORCED_BITS != null
              ? Simd.FORCED_BITS
              : Math.min(MAX_BITS, VectorShape.preferredShape().vectorBitSize()));

  static final VectorSpecies<Byte> BYTES = SHAPE.withLanes(byte.class);
  static final VectorSpecies<Short> SHORTS = SHAPE.withLanes(short.class);
  static final VectorSpecies<Integer> INTS = SHAPE.withLanes(int.class);
  static final VectorSpecies<Long> LONGS = SHAPE.withLanes(long.class);
  static final VectorSpecies<Float> FLOATS = SHAPE.withLanes(float.class);
  static final VectorSpecies<Double> DOUBLES = SHAPE.withLanes(double.class);

  private Species() {}
}
