package dev.sluice.internal.predicate;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.RareBytes;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.simd.SearchVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;

/**
 * Finds the places in a long text that may have a needle's two rarest bytes.
 *
 * <p>It tests a vector's lanes, or a word's bytes, at once. A quad of such tests shares a mark in
 * each lane, and a group of eight quads fills the lane's byte from the top bit down. So no step
 * combines lanes, which on NEON costs more than the tests.
 */
final class Places {
  private static final int LANES = Simd.ENABLED ? SearchVectors.lanes() : Long.BYTES;
  private static final int QUAD = 4 * LANES;
  private static final int GROUP = Byte.SIZE * QUAD;

  /** The bytes that may be read past the end of the text, with a word at each place found. */
  static final int OVERREACH = GROUP + Long.BYTES;

  private Places() {}

  /**
   * Lists the places in no order. They are counted from {@code start}, and some may lie a little
   * past {@code end}.
   *
   * @return how many there are, or -1 if they are more than the array holds
   */
  static int find(RareBytes rare, MemorySegment data, long start, int end, int[] places) {
    Scratch scratch = Scratch.ofThread();
    long[] marks = scratch.keys;
    int block = marks.length * Long.BYTES / LANES * GROUP;
    int count = 0;
    for (int from = 0; from < end && count >= 0; from += block) {
      int groups = Math.ceilDiv(Math.min(block, end - from), GROUP);
      if (Simd.ENABLED) {
        SearchVectors.mark(rare, data, start + from, Byte.SIZE * groups, marks);
      } else {
        mark(rare, data, start + from, Byte.SIZE * groups, marks);
      }
      int marked = listMarked(marks, groups * (LANES / Long.BYTES), scratch.hitList);
      count = listPlaces(marks, scratch.hitList, marked, from, places, count);
    }
    return count;
  }

  /** The twin of {@link SearchVectors#mark}. */
  private static void mark(RareBytes rare, MemorySegment text, long from, int quads, long[] marks) {
    MemorySegment one = Segments.local(text.asSlice(from + rare.firstAt()));
    MemorySegment two = Segments.local(text.asSlice(from + rare.secondAt()));
    long x = Bits.repeated(rare.first());
    long y = Bits.repeated(rare.second());
    long found = 0;
    for (int quad = 0; quad < quads; quad++) {
      long at = 32L * quad;
      long a = (one.get(JAVA_LONG_UNALIGNED, at) ^ x) | (two.get(JAVA_LONG_UNALIGNED, at) ^ y);
      long b =
          (one.get(JAVA_LONG_UNALIGNED, at + 8) ^ x) | (two.get(JAVA_LONG_UNALIGNED, at + 8) ^ y);
      long c =
          (one.get(JAVA_LONG_UNALIGNED, at + 16) ^ x) | (two.get(JAVA_LONG_UNALIGNED, at + 16) ^ y);
      long d =
          (one.get(JAVA_LONG_UNALIGNED, at + 24) ^ x) | (two.get(JAVA_LONG_UNALIGNED, at + 24) ^ y);
      long any = Bits.zeroBytes(a) | Bits.zeroBytes(b) | Bits.zeroBytes(c) | Bits.zeroBytes(d);
      found = (found << 1 & ~Bits.repeated((byte) 1)) | any >>> 7;
      marks[quad >>> 3] = found;
    }
  }

  /** Lists the words that have a mark. A branch on each would be mispredicted at every hit. */
  private static int listMarked(long[] marks, int words, char[] marked) {
    int count = 0;
    for (int w = 0; w < words; w++) {
      marked[count] = (char) w;
      count += (int) ((marks[w] | -marks[w]) >>> 63);
    }
    return count;
  }

  /** Lists the four places of each mark. */
  private static int listPlaces(
      long[] marks, char[] marked, int words, int from, int[] places, int listed) {
    int count = listed;
    for (int i = 0; i < words; i++) {
      int lane = marked[i] * Long.BYTES;
      int base = from + lane / LANES * GROUP + lane % LANES;
      long rest = marks[marked[i]];
      do {
        if (count > places.length - 4) {
          return -1;
        }
        int bit = Long.numberOfTrailingZeros(rest);
        int place = base + (~bit & 7) * QUAD + (bit >>> 3);
        places[count] = place;
        places[count + 1] = place + LANES;
        places[count + 2] = place + 2 * LANES;
        places[count + 3] = place + 3 * LANES;
        count += 4;
        rest &= rest - 1;
      } while (rest != 0);
    }
    return count;
  }
}
