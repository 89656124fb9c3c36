package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.sluice.internal.simd.SearchVectors;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Picks the bytes of a needle that a search should look for first: those rarest in a sample of the
 * text.
 */
final class RareBytes {
  /** Enough to tell the common letters from the rest, and small beside a batch. */
  private static final int SAMPLE_BYTES = 2048;

  /** Three are chosen among this many. */
  private static final int MOST_CANDIDATES = 32;

  private RareBytes() {}

  static SearchVectors of(Needle needle, MemorySegment text) {
    int[] counts = new int[256];
    for (byte b : text.asSlice(0, Math.min(SAMPLE_BYTES, text.byteSize())).toArray(JAVA_BYTE)) {
      counts[Byte.toUnsignedInt(b)]++;
    }
    int[] byRarity =
        IntStream.range(0, Math.min(needle.length(), MOST_CANDIDATES))
            .boxed()
            .sorted(Comparator.comparingInt(at -> counts[Byte.toUnsignedInt(needle.byteAt(at))]))
            .mapToInt(at -> at)
            .toArray();
    int first = byRarity[0];
    // Neighbours go together too often, as q does with u, to say much about each other.
    int second =
        Arrays.stream(byRarity)
            .filter(at -> Math.abs(at - first) > 1)
            .findFirst()
            .orElse(byRarity[byRarity.length - 1]);
    int third =
        Arrays.stream(byRarity).filter(at -> at != first && at != second).findFirst().orElse(first);
    return new SearchVectors(
        first, needle.byteAt(first), second, needle.byteAt(second), third, needle.byteAt(third));
  }
}
