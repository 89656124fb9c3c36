package dev.sluice.internal.simd;

import java.util.stream.IntStream;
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

  /**
   * Each row's bit in its word. They run on past one word, so that C2 can drop their bounds checks.
   */
  static final int[] INT_BITS = IntStream.range(0, 2 * Integer.SIZE).map(row -> 1 << row).toArray();

  static final long[] LONG_BITS =
      IntStream.range(0, 2 * Long.SIZE).mapToLong(row -> 1L << row).toArray();

  private Species() {}
}
