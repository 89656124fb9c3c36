package dev.sluice.internal.simd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.LoopCopies;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The template of {@link LaneVectors#compute}. */
@SuppressWarnings("unchecked") // The conversion is made for these very species.
final class ComputeLoop implements LaneVectors.Computing {
  private static final LaneVectors.Computation USE =
      LoopCopies.use(MethodHandles.lookup(), LaneVectors.Computation.class);
  private static final VectorOperators.Operator OPERATOR = LaneVectors.operator(USE);
  private static final VectorSpecies<Object> OUT = LaneVectors.species(USE.out());

  /** As many lanes as the output has, which is half a vector for a conversion that widens. */
  private static final VectorSpecies<Object> IN =
      LaneVectors.species(USE.in())
          .withShape(VectorShape.forBitSize(OUT.length() * USE.in().width * Byte.SIZE));

  private static final long IN_WIDTH = USE.in().width;
  private static final long OUT_WIDTH = USE.out().width;
  private static final int LANES = OUT.length();
  private static final boolean CHECKED = USE.checked();

  @Override
  public boolean compute(
      MemorySegment leftLanes,
      MemorySegment rightLanes,
      MemorySegment outLanes,
      int rows,
      long greatest) {
    MemorySegment left = Segments.local(leftLanes);
    MemorySegment right = Segments.local(rightLanes);
    MemorySegment out = Segments.local(outLanes);
    // The constant zero() is an object, which would keep these from living in registers.
    Vector<Object> leftSizes = IN.broadcast(0);
    Vector<Object> rightSizes = IN.broadcast(0);
    for (int row = 0; row < rows; row += LANES) {
      Vector<Object> a = IN.fromMemorySegment(left, IN_WIDTH * row, LITTLE_ENDIAN);
      Vector<Object> result;
      if (OPERATOR instanceof VectorOperators.Binary binary) {
        Vector<Object> b = IN.fromMemorySegment(right, IN_WIDTH * row, LITTLE_ENDIAN);
        result = a.lanewise(binary, b);
        if (CHECKED) {
          rightSizes = rightSizes.lanewise(VectorOperators.OR, b.abs());
        }
      } else if (OPERATOR instanceof VectorOperators.Unary unary) {
        result = a.lanewise(unary);
      } else {
        result = a.convertShape((VectorOperators.Conversion<Object, Object>) OPERATOR, OUT, 0);
      }
      if (CHECKED) {
        leftSizes = leftSizes.lanewise(VectorOperators.OR, a.abs());
      }
      result.intoMemorySegment(out, OUT_WIDTH * row, LITTLE_ENDIAN);
    }
    return !CHECKED
        || isWithin(
            leftSizes.reduceLanesToLong(VectorOperators.OR),
            rightSizes.reduceLanesToLong(VectorOperators.OR),
            greatest);
  }

  /** Judges all results by bounds on the operands. That of the least integer is negative. */
  private static boolean isWithin(long left, long right, long greatest) {
    return (left | right) >= 0
        && (USE.instruction() == Instruction.MULTIPLY
            ? left <= greatest / Math.max(1, right)
            : left <= greatest - right);
  }
}
