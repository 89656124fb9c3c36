package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.simd.SearchVectors;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Picks the bytes of a needle that a search should look for: the rarest in a sample of the text,
 * and then those that least often stand beside it. Letters go together too often, as q does with u,
 * to be judged alone.
 */
final class RareBytes {
  /** Enough to tell the common letters from the rest, and small beside a batch. */
  private static final int SAMPLE_BYTES = 2048;

  /** Three are chosen among this many. */
  private static final int MOST_CANDIDATES = 32;

  private RareBytes() {}

  static SearchVectors of(Needle needle, MemorySegment text) {
    MemorySegment sample = Segments.local(text);
    int size = (int) Math.min(SAMPLE_BYTES, text.byteSize());

    int[] counts = Scratch.ofThread().positions;
    Arrays.fill(counts, 0, 256, 0);
    for (int i = 0; i < size; i++) {
      counts[Byte.toUnsignedInt(sample.get(JAVA_BYTE, i))]++;
    }
    int[] costs = new int[Math.min(needle.length(), MOST_CANDIDATES)];
    Arrays.setAll(costs, at -> counts[Byte.toUnsignedInt(needle.byteAt(at))]);
    int first = takeCheapest(costs);
    for (int start = 0; start + costs.length <= size; start++) {
      if (sample.get(JAVA_BYTE, (long) start + first) == needle.byteAt(first)) {
        for (int at = 0; at < costs.length; at++) {
          costs[at] +=
              sample.get(JAVA_BYTE, (long) start + at) == needle.byteAt(at) ? SAMPLE_BYTES : 0;
        }
      }
    }
    int second = takeCheapest(costs);
    int third = takeCheapest(costs);
    return new SearchVectors(
        first, needle.byteAt(first), second, needle.byteAt(second), third, needle.byteAt(third));
  }

  /** Makes its choice dearer than all others, so that only a short needle has one chosen twice. */
  private static int takeCheapest(int[] costs) {
    int cheapest = 0;
    for (int at = 1; at < costs.length; at++) {
      cheapest = costs[at] < costs[cheapest] ? at : cheapest;
    }
    costs[cheapest] += 2 * SAMPLE_BYTES * SAMPLE_BYTES;
    return cheapest;
  }
}
