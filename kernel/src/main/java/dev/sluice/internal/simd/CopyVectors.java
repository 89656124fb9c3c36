package dev.sluice.internal.simd;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** Copies short values as whole 16-byte blocks. The next value overwrites the excess. */
public final class CopyVectors {
  public static final int BLOCK = 16;

  /** The widest span of {@link #copyStrings}. */
  public static final int MAX_SHORT = 3 * BLOCK;

  /** The longest string that {@link #copyLongStrings} takes. The system's copy suits the others. */
  public static final int MAX_LONG = 64 * BLOCK;

  private static final VectorSpecies<Byte> BLOCKS = ByteVector.SPECIES_128;

  private CopyVectors() {}

  /**
   * Copies {@code span} bytes from the start of each listed string, and writes the end of its copy.
   *
   * @param written where the first goes in the target
   * @return the index of the first string that is longer or finds no room, or {@code to}
   */
  public static int copyStrings(
      Offsets offsets,
      MemorySegment dataSegment,
      char[] rows,
      int from,
      int to,
      int span,
      Offsets newOffsets,
      MemorySegment targetSegment,
      long written) {
    MemorySegment bounds = Segments.local(offsets.segment());
    MemorySegment data = Segments.local(dataSegment);
    MemorySegment ends = Segments.local(newOffsets.segment());
    MemorySegment target = Segments.local(targetSegment);
    boolean wide = offsets.width() == Long.BYTES;
    long lastStart = target.byteSize() - span;
    long end = written;
    for (int i = from; i < to; i++) {
      long first = bounds.get(JAVA_LONG_UNALIGNED, (wide ? 8L : 4L) * rows[i]);
      long start = wide ? first : (int) first;
      long length =
          (wide ? bounds.get(JAVA_LONG_UNALIGNED, 8L * rows[i] + 8) : first >> 32) - start;
      if (Long.compareUnsigned(length, span) > 0 || end > lastStart) {
        return i;
      }
      ByteVector.fromMemorySegment(BLOCKS, data, start, LITTLE_ENDIAN)
          .intoMemorySegment(target, end, LITTLE_ENDIAN);
      if (span > BLOCK) {
        ByteVector.fromMemorySegment(BLOCKS, data, start + BLOCK, LITTLE_ENDIAN)
            .intoMemorySegment(target, end + BLOCK, LITTLE_ENDIAN);
        if (span > 2 * BLOCK) {
          ByteVector.fromMemorySegment(BLOCKS, data, start + 2 * BLOCK, LITTLE_ENDIAN)
              .intoMemorySegment(target, end + 2 * BLOCK, LITTLE_ENDIAN);
        }
      }
      end += length;
      if (wide) {
        ends.set(JAVA_LONG_UNALIGNED, 8L * i, end);
      } else {
        ends.set(JAVA_INT_UNALIGNED, 4L * i, (int) end);
      }
    }
    return to;
  }

  /** As {@link #copyStrings}, four blocks at a time for as long as each string needs. */
  public static int copyLongStrings(
      Offsets offsets,
      MemorySegment dataSegment,
      char[] rows,
      int from,
      int to,
      Offsets newOffsets,
      MemorySegment targetSegment,
      long written) {
    MemorySegment bounds = Segments.local(offsets.segment());
    MemorySegment data = Segments.local(dataSegment);
    MemorySegment ends = Segments.local(newOffsets.segment());
    MemorySegment target = Segments.local(targetSegment);
    boolean wide = offsets.width() == Long.BYTES;
    long end = written;
    // Unlike a constant, this step gives the short inner loop no set-up.
    long step = 4L * BLOCK * Integer.signum(to);
    for (int i = from; i < to; i++) {
      long first = bounds.get(JAVA_LONG_UNALIGNED, (wide ? 8L : 4L) * rows[i]);
      long start = wide ? first : (int) first;
      long length =
          (wide ? bounds.get(JAVA_LONG_UNALIGNED, 8L * rows[i] + 8) : first >> 32) - start;
      if (Long.compareUnsigned(length, MAX_LONG) > 0 || end + length + step > target.byteSize()) {
        return i;
      }
      long at = end;
      end += length;
      do {
        ByteVector.fromMemorySegment(BLOCKS, data, start, LITTLE_ENDIAN)
            .intoMemorySegment(target, at, LITTLE_ENDIAN);
        ByteVector.fromMemorySegment(BLOCKS, data, start + BLOCK, LITTLE_ENDIAN)
            .intoMemorySegment(target, at + BLOCK, LITTLE_ENDIAN);
        ByteVector.fromMemorySegment(BLOCKS, data, start + 2 * BLOCK, LITTLE_ENDIAN)
            .intoMemorySegment(target, at + 2 * BLOCK, LITTLE_ENDIAN);
        ByteVector.fromMemorySegment(BLOCKS, data, start + 3 * BLOCK, LITTLE_ENDIAN)
            .intoMemorySegment(target, at + 3 * BLOCK, LITTLE_ENDIAN);
        start += step;
        at += step;
      } while (at < end);
      if (wide) {
        ends.set(JAVA_LONG_UNALIGNED, 8L * i, end);
      } else {
        ends.set(JAVA_INT_UNALIGNED, 4L * i, (int) end);
      }
    }
    return to;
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
