package dev.sluice.internal.simd;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** Copies short values as whole 16-byte blocks. The next value overwrites the excess. */
public final class CopyVectors {
  public static final int BLOCK = 16;

  /** The most that a copy reads and writes past the end of a string. */
  public static final int MAX_EXCESS = 4 * BLOCK;

  /** The longest string that {@link #copyStrings} takes. */
  public static final int MAX_SHORT = 3 * BLOCK;

  /** A note holds a string's length in this many low bits, and its start above them. */
  public static final int LENGTH_BITS = 10;

  private static final VectorSpecies<Byte> BLOCKS = ByteVector.SPECIES_128;

  private CopyVectors() {}

  /**
   * Copies the strings of the first {@code count} notes, and replaces each note with the end of its
   * copy. Each takes as many blocks as the longest needs, so that no branch depends on its length.
   *
   * @param wide whether a note takes eight bytes, not four
   * @param written where the first goes in {@code target}
   */
  public static void copyStrings(
      MemorySegment dataSegment,
      MemorySegment noteSegment,
      boolean wide,
      int count,
      int longest,
      MemorySegment targetSegment,
      long written) {
    MemorySegment data = Segments.local(dataSegment);
    MemorySegment notes = Segments.local(noteSegment);
    MemorySegment target = Segments.local(targetSegment);
    long end = written;
    for (int i = 0; i < count; i++) {
      long note =
          wide
              ? notes.get(JAVA_LONG_UNALIGNED, 8L * i)
              : Integer.toUnsignedLong(notes.get(JAVA_INT_UNALIGNED, 4L * i));
      long start = note >>> LENGTH_BITS;
      ByteVector.fromMemorySegment(BLOCKS, data, start, LITTLE_ENDIAN)
          .intoMemorySegment(target, end, LITTLE_ENDIAN);
      if (longest > BLOCK) {
        ByteVector.fromMemorySegment(BLOCKS, data, start + BLOCK, LITTLE_ENDIAN)
            .intoMemorySegment(target, end + BLOCK, LITTLE_ENDIAN);
        if (longest > 2 * BLOCK) {
          ByteVector.fromMemorySegment(BLOCKS, data, start + 2 * BLOCK, LITTLE_ENDIAN)
              .intoMemorySegment(target, end + 2 * BLOCK, LITTLE_ENDIAN);
        }
      }
      end += note & ((1 << LENGTH_BITS) - 1);
      if (wide) {
        notes.set(JAVA_LONG_UNALIGNED, 8L * i, end);
      } else {
        notes.set(JAVA_INT_UNALIGNED, 4L * i, (int) end);
      }
    }
  }

  /** As {@link #copyStrings}, for strings of any length, four blocks at a time. */
  public static void copyLongerStrings(
      MemorySegment dataSegment,
      MemorySegment noteSegment,
      boolean wide,
      int count,
      MemorySegment targetSegment,
      long written) {
    MemorySegment data = Segments.local(dataSegment);
    MemorySegment notes = Segments.local(noteSegment);
    MemorySegment target = Segments.local(targetSegment);
    // Unlike a constant, this step gives the short inner loop no set-up.
    long step = 4L * BLOCK * Integer.signum(count);
    long end = written;
    for (int i = 0; i < count; i++) {
      long note =
          wide
              ? notes.get(JAVA_LONG_UNALIGNED, 8L * i)
              : Integer.toUnsignedLong(notes.get(JAVA_INT_UNALIGNED, 4L * i));
      long from = note >>> LENGTH_BITS;
      long to = end;
      end += note & ((1 << LENGTH_BITS) - 1);
      do {
        ByteVector.fromMemorySegment(BLOCKS, data, from, LITTLE_ENDIAN)
            .intoMemorySegment(target, to, LITTLE_ENDIAN);
        ByteVector.fromMemorySegment(BLOCKS, data, from + BLOCK, LITTLE_ENDIAN)
            .intoMemorySegment(target, to + BLOCK, LITTLE_ENDIAN);
        ByteVector.fromMemorySegment(BLOCKS, data, from + 2 * BLOCK, LITTLE_ENDIAN)
            .intoMemorySegment(target, to + 2 * BLOCK, LITTLE_ENDIAN);
        ByteVector.fromMemorySegment(BLOCKS, data, from + 3 * BLOCK, LITTLE_ENDIAN)
            .intoMemorySegment(target, to + 3 * BLOCK, LITTLE_ENDIAN);
        from += step;
        to += step;
      } while (to < end);
      if (wide) {
        notes.set(JAVA_LONG_UNALIGNED, 8L * i, end);
      } else {
        notes.set(JAVA_INT_UNALIGNED, 4L * i, (int) end);
      }
    }
  }

  /**
   * Gathers values of one block each, and returns the greatest of their first four bytes, as
   * unsigned ints.
   */
  public static long copyBlocks(
      MemorySegment sourceSegment, char[] rows, int count, MemorySegment targetSegment) {
    MemorySegment source = Segments.local(sourceSegment);
    MemorySegment target = Segments.local(targetSegment);
    IntVector greatest = IntVector.broadcast(IntVector.SPECIES_128, Integer.MIN_VALUE);
    for (int i = 0; i < count; i++) {
      IntVector block =
          IntVector.fromMemorySegment(
              IntVector.SPECIES_128, source, (long) rows[i] * BLOCK, LITTLE_ENDIAN);
      block.intoMemorySegment(target, (long) i * BLOCK, LITTLE_ENDIAN);
      greatest = greatest.max(block.add(Integer.MIN_VALUE));
    }
    return (long) greatest.lane(0) - Integer.MIN_VALUE;
  }
}
