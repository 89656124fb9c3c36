package dev.sluice.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The bytes of a needle that a search should look for, each with its index: the rarest in a sample
 * of the text, and then those that least often stand beside it. Letters go together too often, as q
 * does with u, to be judged alone.
 */
public record RareBytes(
    int firstAt, byte first, int secondAt, byte second, int thirdAt, byte third) {
  /** Enough to tell the common letters from the rest, and small beside a batch. */
  private static final int SAMPLE_BYTES = 2048;

  /** Three are chosen among this many. */
  private static final int MOST_CANDIDATES = 32;

  public static RareBytes of(byte[] needle, MemorySegment text) {
    MemorySegment sample = Segments.local(text);
    int size = (int) Math.min(SAMPLE_BYTES, text.byteSize());

    int[] counts = Scratch.ofThread().positions;
    Arrays.fill(counts, 0, 256, 0);
    for (int i = 0; i < size; i++) {
      counts[Byte.toUnsignedInt(sample.get(JAVA_BYTE, i))]++;
    }
    int[] costs = new int[Math.min(needle.length, MOST_CANDIDATES)];
    Arrays.setAll(costs, at -> counts[Byte.toUnsignedInt(needle[at])]);
    int first = takeCheapest(costs);
    for (int start = 0; start + costs.length <= size; start++) {
      if (sample.get(JAVA_BYTE, (long) start + first) == needle[first]) {
        for (int at = 0; at < costs.length; at++) {
          costs[at] += sample.get(JAVA_BYTE, (long) start + at) == needle[at] ? SAMPLE_BYTES : 0;
        }
      }
    }
    int second = takeCheapest(costs);
    int third = takeCheapest(costs);
    return new RareBytes(first, needle[first], second, needle[second], third, needle[third]);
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
