package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.BYTES;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import jdk.incubator.vector.ByteVector;

/**
 * Finds the places where three bytes of a needle match, each given with its index. The scan looks
 * for the first two, which is about what a vector unit can do at the speed of memory.
 */
public record SearchVectors(
    int firstAt, byte first, int secondAt, byte second, int thirdAt, byte third) {
  private static final VarHandle FLAG = MethodHandles.arrayElementVarHandle(byte[].class);

  /** The bytes that a search may read past the last place where the needle could end. */
  public static int overreach() {
    return 2 * BYTES.length();
  }

  /**
   * Lists the places before {@code end}, counted from {@code start}, in a thread's {@code
   * positions}.
   *
   * @return how many there are, or -1 if they are more than that holds
   */
  public int find(MemorySegment data, long start, int end, Scratch scratch) {
    int count = 0;
    for (int from = 0; from < end && count >= 0; from += Scratch.BLOCK_ROWS * overreach()) {
      int pairs = Math.min(Scratch.BLOCK_ROWS, Math.ceilDiv(end - from, overreach()));
      flagPairs(data, start + from, pairs, scratch.hits);
      count =
          listPlaces(
              data,
              start,
              from,
              scratch.hitList,
              scratch.listHits(pairs),
              scratch.positions,
              count);
    }
    while (count > 0 && scratch.positions[count - 1] >= end) {
      count--;
    }
    return count;
  }

  /**
   * Flags the pairs of vectors that may hold a place. A branch on each would be mispredicted at
   * every hit.
   */
  private void flagPairs(MemorySegment segment, long start, int pairs, byte[] flags) {
    MemorySegment one = Segments.local(segment).asSlice(start + firstAt);
    MemorySegment other = Segments.local(segment).asSlice(start + secondAt);
    int lanes = BYTES.length();
    ByteVector firsts = ByteVector.broadcast(BYTES, first);
    ByteVector seconds = ByteVector.broadcast(BYTES, second);
    for (int pair = 0; pair < pairs; pair++) {
      long at = 2L * lanes * pair;
      var a = ByteVector.fromMemorySegment(BYTES, one, at, LITTLE_ENDIAN);
      var b = ByteVector.fromMemorySegment(BYTES, other, at, LITTLE_ENDIAN);
      var c = ByteVector.fromMemorySegment(BYTES, one, at + lanes, LITTLE_ENDIAN);
      var d = ByteVector.fromMemorySegment(BYTES, other, at + lanes, LITTLE_ENDIAN);
      var found = a.eq(firsts).and(b.eq(seconds)).or(c.eq(firsts).and(d.eq(seconds)));
      // After a plain store, C2 would hoist the loads of many rounds, and run out of registers.
      FLAG.setOpaque(flags, pair, (byte) (-found.trueCount() >>> 31));
    }
  }

  private int listPlaces(
      MemorySegment segment,
      long start,
      int from,
      char[] pairs,
      int pairCount,
      int[] places,
      int listed) {
    MemorySegment data = Segments.local(segment).asSlice(start);
    int count = listed;
    for (int i = 0; i < 2 * pairCount; i++) {
      int at = from + (2 * pairs[i >>> 1] + (i & 1)) * BYTES.length();
      long found =
          ByteVector.fromMemorySegment(BYTES, data, (long) at + firstAt, LITTLE_ENDIAN)
              .eq(first)
              .and(
                  ByteVector.fromMemorySegment(BYTES, data, (long) at + secondAt, LITTLE_ENDIAN)
                      .eq(second))
              .and(
                  ByteVector.fromMemorySegment(BYTES, data, (long) at + thirdAt, LITTLE_ENDIAN)
                      .eq(third))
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

  /**
   * Flags the listed strings that may hold the needle. It looks a little past their ends.
   *
   * @param last the index of the needle's last byte
   */
  public void flagStrings(
      MemorySegment offsetSegment,
      long width,
      MemorySegment dataSegment,
      int last,
      char[] rows,
      int count,
      byte[] flags) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment data = Segments.local(dataSegment);
    // Unlike a plain counter, this step gives the short inner loop no set-up.
    long step = (long) BYTES.length() * Integer.signum(count);
    for (int i = 0; i < count; i++) {
      long at =
          width == Long.BYTES
              ? offsets.get(JAVA_LONG_UNALIGNED, 8L * rows[i])
              : offsets.get(JAVA_INT_UNALIGNED, 4L * rows[i]);
      long end = at + (offsets.get(JAVA_INT_UNALIGNED, width * (rows[i] + 1)) - (int) at) - last;
      int found = 0;
      do {
        var a = ByteVector.fromMemorySegment(BYTES, data, at + firstAt, LITTLE_ENDIAN);
        var b = ByteVector.fromMemorySegment(BYTES, data, at + secondAt, LITTLE_ENDIAN);
        var c = ByteVector.fromMemorySegment(BYTES, data, at + thirdAt, LITTLE_ENDIAN);
        found |= a.eq(first).and(b.eq(second)).and(c.eq(third)).trueCount();
        at += step;
      } while (at < end);
      flags[rows[i]] = (byte) (-found >>> 31);
    }
  }
}
