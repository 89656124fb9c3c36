package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.BYTES;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;

/**
 * Finds the places where three bytes of a needle match: its first and two more. Three bytes far
 * apart are seldom all met by chance, even in English.
 */
public record SearchVectors(byte first, int middleAt, byte middle, int lastAt, byte last) {
  /** The bytes that a search may read past the last place where the needle could end. */
  public static int overreach() {
    return 2 * BYTES.length();
  }

  /**
   * Lists the places before {@code end}.
   *
   * @param blocks scratch space
   * @return how many there are, or -1 if they are more than {@code places} holds
   */
  public int find(MemorySegment data, int end, int[] blocks, int[] places) {
    int count = 0;
    int stretch = blocks.length * overreach();
    for (int from = 0; from < end && count >= 0; from += stretch) {
      count =
          listPlaces(
              data,
              blocks,
              listBlocks(data, from, Math.min(end, from + stretch), blocks),
              places,
              count);
    }
    while (count > 0 && places[count - 1] >= end) {
      count--;
    }
    return count;
  }

  /**
   * Lists the pairs of vectors that hold a place. A branch on each would be mispredicted at every
   * hit.
   */
  private int listBlocks(MemorySegment segment, int from, int to, int[] blocks) {
    MemorySegment data = Segments.local(segment);
    int lanes = BYTES.length();
    long toMiddle = middleAt;
    long toLast = lastAt;
    ByteVector firsts = ByteVector.broadcast(BYTES, first);
    ByteVector middles = ByteVector.broadcast(BYTES, middle);
    ByteVector lasts = ByteVector.broadcast(BYTES, last);
    int count = 0;
    for (int at = from; at < to; at += 2 * lanes) {
      var a =
          ByteVector.fromMemorySegment(BYTES, data, at, LITTLE_ENDIAN)
              .eq(firsts)
              .and(
                  ByteVector.fromMemorySegment(BYTES, data, at + toMiddle, LITTLE_ENDIAN)
                      .eq(middles))
              .and(ByteVector.fromMemorySegment(BYTES, data, at + toLast, LITTLE_ENDIAN).eq(lasts));
      var b =
          ByteVector.fromMemorySegment(BYTES, data, (long) at + lanes, LITTLE_ENDIAN)
              .eq(firsts)
              .and(
                  ByteVector.fromMemorySegment(BYTES, data, at + (toMiddle + lanes), LITTLE_ENDIAN)
                      .eq(middles))
              .and(
                  ByteVector.fromMemorySegment(BYTES, data, at + (toLast + lanes), LITTLE_ENDIAN)
                      .eq(lasts));
      blocks[count] = at;
      count += -a.or(b).trueCount() >>> 31;
    }
    return count;
  }

  private int listPlaces(
      MemorySegment segment, int[] blocks, int blockCount, int[] places, int listed) {
    MemorySegment data = Segments.local(segment);
    int count = listed;
    for (int i = 0; i < 2 * blockCount; i++) {
      int at = blocks[i >>> 1] + (i & 1) * BYTES.length();
      long found =
          ByteVector.fromMemorySegment(BYTES, data, at, LITTLE_ENDIAN)
              .eq(first)
              .and(
                  ByteVector.fromMemorySegment(BYTES, data, (long) at + middleAt, LITTLE_ENDIAN)
                      .eq(middle))
              .and(
                  ByteVector.fromMemorySegment(BYTES, data, (long) at + lastAt, LITTLE_ENDIAN)
                      .eq(last))
              .toLong();
      // The first place, if any, is stored without a branch; a second is rare.
      do {
        if (count == places.length) {
          return -1;
        }
        places[count] = at + Long.numberOfTrailingZeros(found);
        count += (int) ((found | -found) >>> 63);
        found &= found - 1;
      } while (found != 0);
    }
    return count;
  }
}
