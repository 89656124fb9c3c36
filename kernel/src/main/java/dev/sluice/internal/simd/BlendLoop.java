package dev.sluice.internal.simd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.LoopCopies;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The template of {@link LaneVectors#blend}. NEON cannot make a mask of bits, so each lane tests
 * its own.
 */
final class BlendLoop implements LaneVectors.Blending {
  private static final Lane LANE = LoopCopies.use(MethodHandles.lookup(), Lane.class);
  private static final VectorSpecies<Object> BITS = LaneVectors.species(LANE);
  private static final Object WEIGHTS = LANE.isWide() ? Species.LONG_BITS : Species.INT_BITS;
  private static final long WIDTH = LANE.width;
  private static final int LANES = BITS.length();

  @Override
  public void blend(
      long[] chosen,
      MemorySegment thenLanes,
      MemorySegment otherLanes,
      MemorySegment outLanes,
      int rows) {
    MemorySegment then = Segments.local(thenLanes);
    MemorySegment otherwise = Segments.local(otherLanes);
    MemorySegment out = Segments.local(outLanes);
    Vector<Object> low = BITS.fromArray(WEIGHTS, 0);
    Vector<Object> high = BITS.fromArray(WEIGHTS, LANES);
    for (int row = 0; row < rows; row += 2 * LANES) {
      long at = WIDTH * row;
      // With its sign, so that it fits a lane of either width.
      int word = (int) (chosen[row >>> 6] >>> row);
      Vector<Object> bits = BITS.broadcast(word);
      Vector<Object> a = BITS.fromMemorySegment(otherwise, at, LITTLE_ENDIAN);
      Vector<Object> b = BITS.fromMemorySegment(then, at, LITTLE_ENDIAN);
      Vector<Object> c = BITS.fromMemorySegment(otherwise, at + WIDTH * LANES, LITTLE_ENDIAN);
      Vector<Object> d = BITS.fromMemorySegment(then, at + WIDTH * LANES, LITTLE_ENDIAN);
      a.blend(b, bits.lanewise(VectorOperators.AND, low).eq(low))
          .intoMemorySegment(out, at, LITTLE_ENDIAN);
      c.blend(d, bits.lanewise(VectorOperators.AND, high).eq(high))
          .intoMemorySegment(out, at + WIDTH * LANES, LITTLE_ENDIAN);
    }
  }
}
