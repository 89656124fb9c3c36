package dev.sluice.internal.simd;

import dev.sluice.internal.LoopCopies;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The expression engine's vector loops, over the first {@code rows} lanes of some segments, a
 * multiple of 64. Each is written once for all lanes and operators, and {@linkplain LoopCopies
 * copied} for each.
 */
public final class LaneVectors {
  interface Computing {
    boolean compute(
        MemorySegment left, MemorySegment right, MemorySegment out, int rows, long greatest);
  }

  interface Comparing {
    void compare(MemorySegment left, MemorySegment right, int rows, long[] truths);
  }

  interface Blending {
    void blend(
        long[] chosen, MemorySegment then, MemorySegment otherwise, MemorySegment out, int rows);
  }

  record Computation(Instruction instruction, Lane in, Lane out, boolean checked) {}

  record Comparison(Relation relation, Lane lane) {}

  private static final LoopCopies<Computing> COMPUTING =
      new LoopCopies<>(Computing.class, ComputeLoop.class);
  private static final LoopCopies<Comparing> COMPARING =
      new LoopCopies<>(Comparing.class, CompareLoop.class);
  private static final LoopCopies<Blending> BLENDING =
      new LoopCopies<>(Blending.class, BlendLoop.class);

  private LaneVectors() {}

  /**
   * Returns false, with the output spoilt, if there is no such loop or it cannot vouch for a
   * result.
   *
   * @param greatest how far from zero an integer may be, or -1 if integers wrap round
   */
  public static boolean compute(
      Instruction instruction,
      Lane in,
      Lane out,
      MemorySegment left,
      MemorySegment right,
      MemorySegment results,
      int rows,
      long greatest) {
    // Neither NEON nor AVX2 multiplies longs.
    boolean emulated = instruction == Instruction.MULTIPLY && in == Lane.LONG;
    boolean fits = instruction == Instruction.CONVERT ? in.width <= out.width : in == out;
    return fits
        && !emulated
        && COMPUTING
            .get(new Computation(instruction, in, out, greatest >= 0))
            .compute(left, right, results, rows, greatest);
  }

  /** Sets a bit for each row in which a relation holds, and clears the others. */
  public static void compare(
      Relation relation,
      Lane lane,
      MemorySegment left,
      MemorySegment right,
      int rows,
      long[] truths) {
    COMPARING.get(new Comparison(relation, lane)).compare(left, right, rows, truths);
  }

  /** Takes one lane where a row's bit is set, and the other elsewhere. */
  public static void blend(
      Lane lane,
      long[] chosen,
      MemorySegment then,
      MemorySegment otherwise,
      MemorySegment out,
      int rows) {
    BLENDING.get(bitsOf(lane)).blend(chosen, then, otherwise, out, rows);
  }

  /** The integers that are as wide as a lane. */
  static Lane bitsOf(Lane lane) {
    return lane.isWide() ? Lane.LONG : Lane.INT;
  }

  @SuppressWarnings("unchecked") // A loop never mixes its vectors with those of another lane.
  static VectorSpecies<Object> species(Lane lane) {
    VectorSpecies<?> species =
        switch (lane) {
          case INT -> Species.INTS;
          case LONG -> Species.LONGS;
          case FLOAT -> Species.FLOATS;
          case DOUBLE -> Species.DOUBLES;
        };
    return (VectorSpecies<Object>) species;
  }

  static VectorOperators.Operator operator(Computation computation) {
    return switch (computation.instruction()) {
      case ADD -> VectorOperators.ADD;
      case SUBTRACT -> VectorOperators.SUB;
      case MULTIPLY -> VectorOperators.MUL;
      case DIVIDE -> VectorOperators.DIV;
      case AND -> VectorOperators.AND;
      case OR -> VectorOperators.OR;
      case XOR -> VectorOperators.XOR;
      case NEGATE -> VectorOperators.NEG;
      case ABS -> VectorOperators.ABS;
      case SQRT -> VectorOperators.SQRT;
      case CONVERT ->
          VectorOperators.Conversion.ofCast(
              species(computation.in()).elementType(), species(computation.out()).elementType());
    };
  }
}
