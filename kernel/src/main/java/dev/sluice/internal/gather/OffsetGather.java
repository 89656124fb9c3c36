package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.simd.OffsetVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Measures and copies a morsel's offsets. */
final class OffsetGather {
  /** Where the bytes of runs come from and go, which move while their offsets are at hand. */
  record Bytes(MemorySegment source, MemorySegment target) {}

  private OffsetGather() {}

  /** The size of the picked values. */
  static long measure(MorselRows rows, Offsets offsets) {
    if (!rows.hasLongRuns()) {
      return measure(offsets, rows.rows(), rows.count);
    }
    char[] edges = rows.edges();
    long size = 0;
    for (int run = 0; run < rows.runs(); run++) {
      long length = offsets.get(edges[2 * run + 1]) - offsets.get(edges[2 * run]);
      size += length;
      Offsets.checkAscending(length | size);
    }
    return size;
  }

  static long measure(Offsets offsets, char[] rows, int count) {
    return addLengths(offsets, rows, count, null, 0);
  }

  /** Writes the new ends of the picked values, and returns their size. */
  static long copy(
      MorselRows rows, Offsets offsets, Offsets ends, long start, @Nullable Bytes bytes) {
    if (!rows.hasLongRuns()) {
      return addLengths(offsets, rows.rows(), rows.count, ends.segment(), start) - start;
    }
    char[] edges = rows.edges();
    boolean vectors = offsets.width() == Integer.BYTES && Simd.suits(rows.rowCount);
    long end = start;
    int written = 0;
    for (int run = 0; run < rows.runs(); run++) {
      int first = edges[2 * run];
      int count = edges[2 * run + 1] - first;
      long from = offsets.get(first);
      long shift = end - from;
      int done =
          vectors
              ? OffsetVectors.shift(
                  offsets.segment(), first, count, (int) shift, ends.segment(), written)
              : 0;
      Offsets.checkAscending(done);
      shift(offsets, first + done, count - done, shift, ends.segment(), written + done);
      long size = offsets.get(first + count) - from;
      if (bytes != null) {
        MemorySegment.copy(bytes.source(), from, bytes.target(), end, size);
      }
      end += size;
      Offsets.checkAscending(size | end);
      written += count;
    }
    return end - start;
  }

  private static void shift(
      Offsets offsets, int first, int count, long shift, MemorySegment target, int written) {
    for (int i = 0; i < count; i++) {
      long end = offsets.get(first + i + 1L);
      Offsets.checkAscending(end - offsets.get((long) first + i));
      Segments.setInteger(target, offsets.width(), (long) written + i, end + shift);
    }
  }

  /** Adds the lengths of some rows to a start, and writes each sum if there is a place for it. */
  private static long addLengths(
      Offsets offsets, char[] rows, int count, @Nullable MemorySegment sums, long start) {
    MemorySegment bounds = Segments.local(offsets.segment());
    MemorySegment ends = Segments.local(sums != null ? sums : MemorySegment.NULL);
    long end = start;
    long signs = 0;
    if (offsets.width() == Integer.BYTES) {
      for (int i = 0; i < count; i++) {
        long pair = bounds.get(JAVA_LONG_UNALIGNED, 4L * rows[i]);
        long length = (pair >> Integer.SIZE) - (int) pair;
        signs |= length;
        end += length;
        if (sums != null) {
          ends.set(JAVA_INT_UNALIGNED, 4L * i, (int) end);
        }
      }
    } else {
      for (int i = 0; i < count; i++) {
        long length =
            bounds.get(JAVA_LONG_UNALIGNED, 8L * rows[i] + 8)
                - bounds.get(JAVA_LONG_UNALIGNED, 8L * rows[i]);
        end += length;
        signs |= length | end;
        if (sums != null) {
          ends.set(JAVA_LONG_UNALIGNED, 8L * i, end);
        }
      }
    }
    Offsets.checkAscending(signs);
    return end;
  }
}
