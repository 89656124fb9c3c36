package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.simd.CompressVectors;
import dev.sluice.internal.simd.CopyVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;

/**
 * Gathers values of one size, whatever they mean. Each common size has its own loop, with constant
 * strides.
 */
final class FixedGather {
  private static final int TWO_LONGS = 2 * Long.BYTES;

  private FixedGather() {}

  static void copy(MemorySegment source, int width, MorselRows picked, MemorySegment target) {
    if (picked.hasLongRuns()) {
      copyRuns(source, width, picked, target);
      return;
    }
    if (Simd.compresses(picked.rowCount, picked.count) && CompressVectors.takes(width)) {
      compress(source, width, picked, target);
      return;
    }
    switch (width) {
      case Byte.BYTES -> copyBytes(source, picked.rows(), picked.count, target);
      case Short.BYTES -> copyShorts(source, picked.rows(), picked.count, target);
      case Integer.BYTES -> copyInts(source, picked.rows(), picked.count, target);
      case Long.BYTES -> copyLongs(source, picked.rows(), picked.count, target);
      case TWO_LONGS -> copyPairs(source, picked.rows(), picked.count, target);
      default -> copyAny(source, width, picked.rows(), picked.count, target);
    }
  }

  /** The last few rows are copied one by one, as the vectors' excess needs their room. */
  private static void compress(
      MemorySegment source, int width, MorselRows picked, MemorySegment target) {
    long[] bitmap = picked.bitmap();
    int words = Bits.words(picked.rowCount);
    int left = 0;
    while (words > 0 && left < CompressVectors.MAX_LANES) {
      left += Long.bitCount(bitmap[picked.firstWord() + --words]);
    }
    CompressVectors.copy(source, width, bitmap, picked.firstWord(), words, target);
    int row = picked.firstRow + words * Long.SIZE;
    for (long i = (long) picked.count - left; i < picked.count; i++, row++) {
      row = Bits.nextSet(bitmap, row, picked.firstRow + picked.rowCount);
      MemorySegment.copy(source, (long) (row - picked.firstRow) * width, target, i * width, width);
    }
  }

  private static void copyRuns(
      MemorySegment source, long width, MorselRows picked, MemorySegment target) {
    char[] edges = picked.edges();
    long written = 0;
    for (int run = 0; run < picked.runs(); run++) {
      long bytes = (edges[2 * run + 1] - edges[2 * run]) * width;
      MemorySegment.copy(source, edges[2 * run] * width, target, written, bytes);
      written += bytes;
    }
  }

  private static void copyBytes(MemorySegment from, char[] rows, int count, MemorySegment to) {
    MemorySegment source = Segments.local(from);
    MemorySegment target = Segments.local(to);
    for (int i = 0; i < count; i++) {
      target.set(JAVA_BYTE, i, source.get(JAVA_BYTE, rows[i]));
    }
  }

  private static void copyShorts(MemorySegment from, char[] rows, int count, MemorySegment to) {
    MemorySegment source = Segments.local(from);
    MemorySegment target = Segments.local(to);
    for (int i = 0; i < count; i++) {
      target.setAtIndex(JAVA_SHORT_UNALIGNED, i, source.getAtIndex(JAVA_SHORT_UNALIGNED, rows[i]));
    }
  }

  private static void copyInts(MemorySegment from, char[] rows, int count, MemorySegment to) {
    MemorySegment source = Segments.local(from);
    MemorySegment target = Segments.local(to);
    for (int i = 0; i < count; i++) {
      target.setAtIndex(JAVA_INT_UNALIGNED, i, source.getAtIndex(JAVA_INT_UNALIGNED, rows[i]));
    }
  }

  private static void copyLongs(MemorySegment from, char[] rows, int count, MemorySegment to) {
    MemorySegment source = Segments.local(from);
    MemorySegment target = Segments.local(to);
    for (int i = 0; i < count; i++) {
      target.setAtIndex(JAVA_LONG_UNALIGNED, i, source.getAtIndex(JAVA_LONG_UNALIGNED, rows[i]));
    }
  }

  private static void copyPairs(MemorySegment from, char[] rows, int count, MemorySegment to) {
    if (Simd.suits((int) (from.byteSize() / TWO_LONGS))) {
      CopyVectors.copyBlocks(from, rows, count, to);
    } else {
      copyAny(from, TWO_LONGS, rows, count, to);
    }
  }

  private static void copyAny(
      MemorySegment source, long width, char[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      MemorySegment.copy(source, rows[i] * width, target, i * width, width);
    }
  }
}
