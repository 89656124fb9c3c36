package dev.sluice.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.Filter;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.simd.DifferenceVectors;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The loops that only SQL steps reach, here so that they run at every vector width. */
@Tag("kernels")
class DifferenceVectorsTest {
  private static final int WORDS = 16;
  private static final int ROWS = WORDS * Long.SIZE;

  @ParameterizedTest
  @ValueSource(ints = {Integer.BYTES, Long.BYTES})
  void keepsDifferencesInRangeAndReportsOverflow(int width) {
    assumeTrue(Filter.isVectorized(), "vectors are off");
    Random random = new Random(width);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment left = arena.allocate((long) ROWS * width);
      MemorySegment right = arena.allocate((long) ROWS * width);
      long[] live = random.longs(WORDS).toArray();
      long[] expected = live.clone();
      for (int row = 0; row < ROWS; row++) {
        long a = random.nextInt(-20, 20);
        long b = random.nextInt(-20, 20);
        Segments.setInteger(left, width, row, a);
        Segments.setInteger(right, width, row, b);
        if (a - b < -3 || a - b > 9) {
          Bits.clear(expected, row);
        }
      }
      assertThat(DifferenceVectors.keep(left, right, width, -3, 9, live, WORDS)).isTrue();
      assertThat(live).isEqualTo(expected);

      Segments.setInteger(left, width, 777, 1L << (width * Byte.SIZE - 1));
      Segments.setInteger(right, width, 777, 1);
      assertThat(DifferenceVectors.keep(left, right, width, -3, 9, live, WORDS)).isFalse();
    }
  }
}
