package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.BYTES;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.RareBytes;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jdk.incubator.vector.ByteVector;

/** Looks for a needle's rarest bytes. */
public final class SearchVectors {
  /** Zeros and ones that C2 cannot see are constant, and so does not make anew for each use. */
  private static final byte[] BITS = new byte[2 * BYTES.length()];

  static {
    Arrays.fill(BITS, BYTES.length(), BITS.length, (byte) 1);
  }

  private SearchVectors() {}

  public static int lanes() {
    return BYTES.length();
  }

  /**
   * Marks the lanes at which a needle's two rarest bytes match, in any of a quad of vectors. Eight
   * quads fill a vector of marks. Two bytes are about what a vector unit can test at the speed of
   * memory.
   */
  public static void mark(RareBytes rare, MemorySegment text, long from, int quads, long[] marks) {
    MemorySegment one = Segments.local(text.asSlice(from + rare.firstAt()));
    MemorySegment two = Segments.local(text.asSlice(from + rare.secondAt()));
    int lanes = BYTES.length();
    ByteVector x = ByteVector.broadcast(BYTES, rare.first());
    ByteVector y = ByteVector.broadcast(BYTES, rare.second());
    ByteVector none = ByteVector.fromArray(BYTES, BITS, 0);
    ByteVector bit = ByteVector.fromArray(BYTES, BITS, lanes);
    ByteVector found = none;
    for (int quad = 0; quad < quads; quad++) {
      long at = 4L * lanes * quad;
      // All loads come first: a bounds check between the tests would keep a copy of each mask.
      var a = ByteVector.fromMemorySegment(BYTES, one, at, LITTLE_ENDIAN);
      var b = ByteVector.fromMemorySegment(BYTES, one, at + lanes, LITTLE_ENDIAN);
      var c = ByteVector.fromMemorySegment(BYTES, one, at + 2L * lanes, LITTLE_ENDIAN);
      var d = ByteVector.fromMemorySegment(BYTES, one, at + 3L * lanes, LITTLE_ENDIAN);
      var a2 = ByteVector.fromMemorySegment(BYTES, two, at, LITTLE_ENDIAN);
      var b2 = ByteVector.fromMemorySegment(BYTES, two, at + lanes, LITTLE_ENDIAN);
      var c2 = ByteVector.fromMemorySegment(BYTES, two, at + 2L * lanes, LITTLE_ENDIAN);
      var d2 = ByteVector.fromMemorySegment(BYTES, two, at + 3L * lanes, LITTLE_ENDIAN);
      var any =
          a.eq(x)
              .and(a2.eq(y))
              .or(b.eq(x).and(b2.eq(y)))
              .or(c.eq(x).and(c2.eq(y)).or(d.eq(x).and(d2.eq(y))));
      found = found.add(found).or(none.blend(bit, any));
      // A group's last store is the one that stays.
      found.reinterpretAsLongs().intoArray(marks, (quad >>> 3) * (lanes / Long.BYTES));
    }
  }

  /**
   * Flags the listed strings that may hold the needle. It looks a little past their ends.
   *
   * @param last the index of the needle's last byte
   */
  public static void flagStrings(
      RareBytes rare,
      MemorySegment offsetSegment,
      long width,
      MemorySegment dataSegment,
      int last,
      char[] rows,
      int from,
      int to,
      byte[] flags) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment data = Segments.local(dataSegment);
    long firstAt = rare.firstAt();
    long secondAt = rare.secondAt();
    long thirdAt = rare.thirdAt();
    ByteVector first = ByteVector.broadcast(BYTES, rare.first());
    ByteVector second = ByteVector.broadcast(BYTES, rare.second());
    ByteVector third = ByteVector.broadcast(BYTES, rare.third());
    // Unlike a plain counter, this step gives the short inner loop no set-up.
    long step = (long) BYTES.length() * Integer.signum(to);
    for (int i = from; i < to; i++) {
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
