package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.INTS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.OR;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;

/** Arithmetic on 32-bit offsets. */
public final class OffsetVectors {
  private OffsetVectors() {}

  /**
   * Writes the ends of values, each plus {@code shift}, for as many of {@code count} as fill whole
   * vectors.
   *
   * @return how many it wrote, or -1 if an offset is less than the one before it
   */
  public static int shift(
      MemorySegment offsetSegment,
      int first,
      int count,
      int shift,
      MemorySegment targetSegment,
      int written) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment target = Segments.local(targetSegment);
    IntVector signs = IntVector.zero(INTS);
    int whole = INTS.loopBound(count);
    for (int i = 0; i < whole; i += INTS.length()) {
      var ends = IntVector.fromMemorySegment(INTS, offsets, 4L * first + 4L * i + 4, LITTLE_ENDIAN);
      signs =
          signs.or(
              ends.sub(
                  IntVector.fromMemorySegment(INTS, offsets, 4L * first + 4L * i, LITTLE_ENDIAN)));
      ends.add(shift).intoMemorySegment(target, 4L * written + 4L * i, LITTLE_ENDIAN);
    }
    return signs.reduceLanes(OR) < 0 ? -1 : whole;
  }
}
