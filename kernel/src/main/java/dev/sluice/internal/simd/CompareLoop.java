package dev.sluice.internal.simd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.LoopCopies;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The template of {@link LaneVectors#compare}. It turns masks into bits as {@link RangeVectors}
 * does.
 */
final class CompareLoop implements LaneVectors.Comparing {
  private static final LaneVectors.Comparison USE =
      LoopCopies.use(MethodHandles.lookup(), LaneVectors.Comparison.class);
  private static final Relation RELATION = USE.relation();
  private static final VectorSpecies<Object> VALUES = LaneVectors.species(USE.lane());
  private static final VectorSpecies<Object> BITS =
      LaneVectors.species(LaneVectors.bitsOf(USE.lane()));
  private static final Object WEIGHTS = USE.lane().isWide() ? Species.LONG_BITS : Species.INT_BITS;
  private static final Object ZEROS =
      USE.lane().isWide() ? RangeVectors.NO_LONGS : RangeVectors.NO_INTS;
  private static final long WIDTH = USE.lane().width;
  private static final int LANES = VALUES.length();

  /** One less than the number of rows whose bits fit a lane. */
  private static final int LAST_BIT = USE.lane().width * Byte.SIZE - 1;

  @Override
  @SuppressWarnings(
      "IfChainToSwitch") // The JIT folds tests of a constant, but not a switch's table.
  public void compare(MemorySegment leftLanes, MemorySegment rightLanes, int rows, long[] truths) {
    MemorySegment left = Segments.local(leftLanes);
    MemorySegment right = Segments.local(rightLanes);
    Arrays.fill(truths, 0, rows / Long.SIZE, 0);
    Vector<Object> none = BITS.fromArray(ZEROS, 0);
    Vector<Object> bits = none;
    Vector<Object> zero = VALUES.broadcast(0);
    for (int row = 0; row < rows; row += 2 * LANES) {
      Vector<Object> a = VALUES.fromMemorySegment(left, WIDTH * row, LITTLE_ENDIAN);
      Vector<Object> b = VALUES.fromMemorySegment(right, WIDTH * row, LITTLE_ENDIAN);
      Vector<Object> c = VALUES.fromMemorySegment(left, WIDTH * row + WIDTH * LANES, LITTLE_ENDIAN);
      Vector<Object> d =
          VALUES.fromMemorySegment(right, WIDTH * row + WIDTH * LANES, LITTLE_ENDIAN);
      VectorMask<Object> first;
      VectorMask<Object> second;
      if (RELATION == Relation.EQUAL) {
        first = a.eq(b);
        second = c.eq(d);
      } else if (RELATION == Relation.LESS) {
        first = a.lt(b);
        second = c.lt(d);
      } else if (RELATION == Relation.AT_MOST) {
        first = a.compare(VectorOperators.LE, b);
        second = c.compare(VectorOperators.LE, d);
      } else if (RELATION == Relation.EQUAL_OR_BOTH_NAN) {
        first = a.eq(b).or(a.eq(a).or(b.eq(b)).not());
        second = c.eq(d).or(c.eq(c).or(d.eq(d)).not());
      } else if (RELATION == Relation.AT_MOST_OR_RIGHT_NAN) {
        first = a.compare(VectorOperators.LE, b).or(b.eq(b).not());
        second = c.compare(VectorOperators.LE, d).or(d.eq(d).not());
      } else {
        first = a.eq(zero);
        second = c.eq(zero);
      }
      int bit = row & LAST_BIT;
      bits =
          bits.add(
              none.blend(BITS.fromArray(WEIGHTS, bit), first.cast(BITS))
                  .add(none.blend(BITS.fromArray(WEIGHTS, bit + LANES), second.cast(BITS))));
      if (((row + 2 * LANES) & LAST_BIT) == 0) {
        truths[row >>> 6] |=
            (bits.reduceLanesToLong(VectorOperators.ADD) & (-1L >>> ~LAST_BIT)) << (row - bit);
        bits = none;
      }
    }
  }
}
