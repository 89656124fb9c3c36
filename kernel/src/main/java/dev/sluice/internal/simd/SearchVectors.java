package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.BYTES;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorMask;

/** Substring search. */
public final class SearchVectors {
  private SearchVectors() {}

  /**
   * Skips the places, from {@code from} on, at which one of three bytes of a needle does not match.
   * Three bytes far apart are seldom all met by chance, even in English. It may stop early, near
   * the end of the segment, or run past {@code end}.
   */
  public static long skipToCandidate(
      MemorySegment data,
      long from,
      long end,
      byte first,
      int middleAt,
      byte middle,
      int lastAt,
      byte last) {
    long limit = Math.min(end, data.byteSize() - lastAt - BYTES.length() + 1);
    long at = from;
    for (; at < limit; at += BYTES.length()) {
      VectorMask<Byte> candidates =
          ByteVector.fromMemorySegment(BYTES, data, at, LITTLE_ENDIAN)
              .eq(first)
              .and(
                  ByteVector.fromMemorySegment(BYTES, data, at + middleAt, LITTLE_ENDIAN)
                      .eq(middle))
              .and(ByteVector.fromMemorySegment(BYTES, data, at + lastAt, LITTLE_ENDIAN).eq(last));
      if (candidates.anyTrue()) {
        return at + candidates.firstTrue();
      }
    }
    return at;
  }
}
