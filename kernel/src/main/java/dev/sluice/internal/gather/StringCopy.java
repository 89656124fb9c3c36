package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.simd.CopyVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;

/**
 * Copies a morsel's strings row by row, with their new offsets. Each takes the same span of bytes,
 * so that no branch depends on its length, and the next overwrites the excess. A string that is
 * longer, or near the end of a buffer, is copied exactly.
 */
record StringCopy(
    Offsets offsets, MemorySegment data, MorselRows picked, Offsets ends, MemorySegment target) {

  /** Once more than one string in this many outgrows the span, it is widened. */
  private static final int RARE = 64;

  /** The widest span where there are no vectors. */
  private static final int MAX_BY_WORDS = 4 * Long.BYTES;

  /**
   * Returns the size of the strings, or -1 if they do not fit.
   *
   * @param usualLength sets the first span
   */
  long run(long start, long usualLength) {
    char[] rows = picked.rows();
    boolean vectors = Simd.suits(picked.rowCount);
    int span = span(usualLength, vectors);
    int roomy = offsets.countUpTo(data.byteSize() - span, rows, picked.count);
    if (Prefetch.pays(picked.count, offsets.segment().byteSize())) {
      Prefetch.rows(offsets.segment(), offsets.width(), rows, picked.count);
    }
    int outgrown = 0;
    long end = start;
    for (int i = 0; i < picked.count; ) {
      if (i < roomy && end + Math.min(span, CopyVectors.MAX_SHORT) <= target.byteSize()) {
        int done = copy(vectors, i, roomy, span, end);
        end = done > i ? ends.get(done - 1) : end;
        i = done;
        if (i == picked.count) {
          break;
        }
      }
      long from = offsets.get(rows[i]);
      long length = offsets.get(rows[i] + 1L) - from;
      Offsets.checkAscending(length);
      if (length > target.byteSize() - end) {
        return -1;
      }
      MemorySegment.copy(data, from, target, end, length);
      end += length;
      Segments.setInteger(ends.segment(), ends.width(), i++, end);
      if (length > span && ++outgrown > i / RARE && span(length, vectors) > span) {
        span = span(span + 1L, vectors);
        roomy = offsets.countUpTo(data.byteSize() - span, rows, roomy);
        outgrown = i / RARE;
      }
    }
    return end - start;
  }

  private static int span(long length, boolean vectors) {
    if (vectors && length > CopyVectors.MAX_SHORT) {
      return CopyVectors.MAX_LONG;
    }
    int block = CopyVectors.BLOCK;
    return Math.clamp(
        (length + block - 1) & -block, block, vectors ? CopyVectors.MAX_SHORT : MAX_BY_WORDS);
  }

  /** Returns the first row that is longer than the span or finds no room, or {@code to}. */
  private int copy(boolean vectors, int from, int to, int span, long end) {
    char[] rows = picked.rows();
    if (!vectors) {
      return copyWords(rows, from, to, span, end);
    }
    return Apart.get(
        () ->
            span > CopyVectors.MAX_SHORT
                ? CopyVectors.copyLongStrings(offsets, data, rows, from, to, ends, target, end)
                : CopyVectors.copyStrings(offsets, data, rows, from, to, span, ends, target, end));
  }

  /** The twin of {@link CopyVectors#copyStrings}, eight bytes at a time. */
  private int copyWords(char[] rows, int from, int to, int span, long written) {
    MemorySegment bounds = Segments.local(offsets.segment());
    MemorySegment source = Segments.local(data);
    MemorySegment newEnds = Segments.local(ends.segment());
    MemorySegment bytes = Segments.local(target);
    boolean wide = offsets.width() == Long.BYTES;
    long end = written;
    for (int i = from; i < to; i++) {
      long first = bounds.get(JAVA_LONG_UNALIGNED, (wide ? 8L : 4L) * rows[i]);
      long start = wide ? first : (int) first;
      long length =
          (wide ? bounds.get(JAVA_LONG_UNALIGNED, 8L * rows[i] + 8) : first >> 32) - start;
      if (Long.compareUnsigned(length, span) > 0 || end > bytes.byteSize() - span) {
        return i;
      }
      bytes.set(JAVA_LONG_UNALIGNED, end, source.get(JAVA_LONG_UNALIGNED, start));
      bytes.set(JAVA_LONG_UNALIGNED, end + 8, source.get(JAVA_LONG_UNALIGNED, start + 8));
      if (span > CopyVectors.BLOCK) {
        bytes.set(JAVA_LONG_UNALIGNED, end + 16, source.get(JAVA_LONG_UNALIGNED, start + 16));
        bytes.set(JAVA_LONG_UNALIGNED, end + 24, source.get(JAVA_LONG_UNALIGNED, start + 24));
      }
      end += length;
      if (wide) {
        newEnds.set(JAVA_LONG_UNALIGNED, 8L * i, end);
      } else {
        newEnds.set(JAVA_INT_UNALIGNED, 4L * i, (int) end);
      }
    }
    return to;
  }
}
