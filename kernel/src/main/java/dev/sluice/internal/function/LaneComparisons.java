package dev.sluice.internal.function;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.simd.Lane;
import dev.sluice.internal.simd.LaneVectors;
import dev.sluice.internal.simd.Relation;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;

/** Compares two blocks of numbers, with vectors as far as they go. */
final class LaneComparisons {
  private LaneComparisons() {}

  /** Sets the bits of the first slots in which a relation holds, and clears the others. */
  static void compare(Relation relation, Slots left, Slots right, int count, long[] truths) {
    Lane lane = left.type.lane();
    MemorySegment a = left.lanes.numbers();
    MemorySegment b = right.lanes.numbers();
    int done = Simd.wholeWords(count);
    if (done > 0) {
      LaneVectors.compare(relation, lane, a, b, done, truths);
    }
    byte[] flags = Scratch.ofThread().flagsByRow;
    for (; done < count; done += Morsel.MAX_ROWS) {
      int rows = Math.min(Morsel.MAX_ROWS, count - done);
      long from = (long) done * lane.width;
      if (lane.isFloating()) {
        flagFloats(relation, lane.width, a.asSlice(from), b.asSlice(from), rows, flags);
      } else {
        flagIntegers(relation, lane.width, a.asSlice(from), b.asSlice(from), rows, flags);
      }
      for (int w = 0; w < Bits.words(rows); w++) {
        truths[done / Long.SIZE + w] = Flags.word(flags, w);
      }
    }
  }

  private static void flagIntegers(
      Relation relation,
      int width,
      MemorySegment leftLanes,
      MemorySegment rightLanes,
      int rows,
      byte[] flags) {
    MemorySegment left = Segments.local(leftLanes);
    MemorySegment right = Segments.local(rightLanes);
    long kept = relation == Relation.ZERO ? 0 : -1L;
    long belowPasses = relation == Relation.AT_MOST ? 1 : 0;
    for (int i = 0; i < rows; i++) {
      long a =
          width == Long.BYTES
              ? left.get(JAVA_LONG_UNALIGNED, 8L * i)
              : left.get(JAVA_INT_UNALIGNED, 4L * i);
      long b =
          kept
              & (width == Long.BYTES
                  ? right.get(JAVA_LONG_UNALIGNED, 8L * i)
                  : right.get(JAVA_INT_UNALIGNED, 4L * i));
      long difference = a - b;
      long below = (difference ^ ((a ^ b) & (difference ^ a))) >>> 63;
      flags[i] = (byte) (Branchless.isZero(difference) | (below & belowPasses));
    }
  }

  private static void flagFloats(
      Relation relation,
      int width,
      MemorySegment leftLanes,
      MemorySegment rightLanes,
      int rows,
      byte[] flags) {
    MemorySegment left = Segments.local(leftLanes);
    MemorySegment right = Segments.local(rightLanes);
    int passing = passingOutcomes(relation);
    for (int i = 0; i < rows; i++) {
      double a =
          width == Long.BYTES
              ? left.get(JAVA_DOUBLE_UNALIGNED, 8L * i)
              : left.get(JAVA_FLOAT_UNALIGNED, 4L * i);
      double b =
          relation == Relation.ZERO
              ? 0
              : width == Long.BYTES
                  ? right.get(JAVA_DOUBLE_UNALIGNED, 8L * i)
                  : right.get(JAVA_FLOAT_UNALIGNED, 4L * i);
      // Adding zero drops the sign of a zero.
      long difference = Double.doubleToRawLongBits(a - b + 0.0);
      long outcome =
          Double.isNaN(a - b)
              ? unorderedOutcome(a, b)
              : 2 - 2 * (difference >>> 63) - Branchless.isZero(difference);
      flags[i] = (byte) (passing >> outcome & 1);
    }
  }

  /** Infinities that are equal have no difference either. */
  private static int unorderedOutcome(double a, double b) {
    return a == b ? 1 : !Double.isNaN(b) ? 3 : Double.isNaN(a) ? 5 : 4;
  }

  /**
   * From the lowest bit: below, equal, above, and NaN on the left, on the right or on both sides.
   */
  private static int passingOutcomes(Relation relation) {
    return switch (relation) {
      case EQUAL, ZERO -> 0b000010;
      case LESS -> 0b000001;
      case AT_MOST -> 0b000011;
      case EQUAL_OR_BOTH_NAN -> 0b100010;
      case AT_MOST_OR_RIGHT_NAN -> 0b110011;
    };
  }
}
