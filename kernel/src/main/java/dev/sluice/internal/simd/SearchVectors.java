package dev.sluice.internal.simd;

import static dev.sluice.internal.simd.Species.BYTES;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jdk.incubator.vector.ByteVector;

/**
 * Looks for two or three bytes of a needle, each given with its index. A scan takes the first two,
 * which is about what a vector unit can do at the speed of memory.
 */
public record SearchVectors(
    int firstAt, byte first, int secondAt, byte second, int thirdAt, byte third) {
  /** Four vectors share a bit in each lane, and eight such bits make a vector of marks. */
  private static final int QUAD = 4 * BYTES.length();

  private static final int GROUP = Byte.SIZE * QUAD;

  /** Zeros and ones that C2 cannot see are constant, and so does not make anew for each use. */
  private static final byte[] BITS = new byte[2 * BYTES.length()];

  static {
    Arrays.fill(BITS, BYTES.length(), BITS.length, (byte) 1);
  }

  /** The bytes that may be read past the end of the text, with a word at each place found. */
  public static int overreach() {
    return GROUP + Long.BYTES;
  }

  /**
   * Lists the places where the needle may start, in a thread's {@code positions} and in no order.
   * They are counted from {@code start}, and some may lie a little past {@code end}.
   *
   * @return how many there are, or -1 if they are more than that holds
   */
  public int find(MemorySegment data, long start, int end, Scratch scratch) {
    int block = scratch.keys.length * Long.BYTES / BYTES.length() * GROUP;
    int count = 0;
    for (int from = 0; from < end && count >= 0; from += block) {
      int groups = Math.ceilDiv(Math.min(block, end - from), GROUP);
      mark(data, start + from, groups, scratch.keys);
      int marked =
          listMarked(scratch.keys, groups * (BYTES.length() / Long.BYTES), scratch.hitList);
      count = listPlaces(scratch.keys, scratch.hitList, marked, from, scratch.positions, count);
    }
    return count;
  }

  /** Marks the places. No lanes are combined, which on NEON costs more than the tests. */
  private void mark(MemorySegment segment, long start, int groups, long[] marks) {
    MemorySegment one = Segments.local(segment.asSlice(start + firstAt));
    MemorySegment two = Segments.local(segment.asSlice(start + secondAt));
    int lanes = BYTES.length();
    ByteVector x = ByteVector.broadcast(BYTES, first);
    ByteVector y = ByteVector.broadcast(BYTES, second);
    ByteVector none = ByteVector.fromArray(BYTES, BITS, 0);
    ByteVector bit = ByteVector.fromArray(BYTES, BITS, lanes);
    ByteVector found = none;
    for (int quad = 0; quad < Byte.SIZE * groups; quad++) {
      long at = (long) QUAD * quad;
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

  /** Lists the words that have a mark. A branch on each would be mispredicted at every hit. */
  private static int listMarked(long[] marks, int words, char[] marked) {
    int count = 0;
    for (int w = 0; w < words; w++) {
      marked[count] = (char) w;
      count += (int) ((marks[w] | -marks[w]) >>> 63);
    }
    return count;
  }

  /** Lists the four places of each mark. A lane's first quad has been shifted to its top bit. */
  private static int listPlaces(
      long[] marks, char[] marked, int words, int from, int[] places, int listed) {
    int count = listed;
    for (int i = 0; i < words; i++) {
      int lane = marked[i] * Long.BYTES;
      int base =
          from
              + (lane & -BYTES.length()) * (GROUP / BYTES.length())
              + (lane & (BYTES.length() - 1));
      long rest = marks[marked[i]];
      do {
        if (count > places.length - 4) {
          return -1;
        }
        int bit = Long.numberOfTrailingZeros(rest);
        int place = base + (~bit & 7) * QUAD + (bit >>> 3);
        places[count] = place;
        places[count + 1] = place + BYTES.length();
        places[count + 2] = place + 2 * BYTES.length();
        places[count + 3] = place + 3 * BYTES.length();
        count += 4;
        rest &= rest - 1;
      } while (rest != 0);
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
      int from,
      int to,
      byte[] flags) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment data = Segments.local(dataSegment);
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
