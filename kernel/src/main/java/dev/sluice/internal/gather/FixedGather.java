package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Gathers values of one size, whatever they mean. Each common size has its own loop, with constant
 * strides.
 */
final class FixedGather {
  private static final int TWO_LONGS = 2 * Long.BYTES;

  private FixedGather() {}

  static void copy(MemorySegment source, int width, MorselRows picked, MemorySegment target) {
    if (picked.runs > 0) {
      copyRuns(source, width, picked, target);
      return;
    }
    switch (width) {
      case Byte.BYTES -> copyBytes(source, picked.rows, picked.count, target);
      case Short.BYTES -> copyShorts(source, picked.rows, picked.count, target);
      case Integer.BYTES -> copyInts(source, picked.rows, picked.count, target);
      case Long.BYTES -> copyLongs(source, picked.rows, picked.count, target);
      case TWO_LONGS -> copyPairs(source, picked.rows, picked.count, target);
      default -> copyAny(source, width, picked.rows, picked.count, target);
    }
  }

  private static void copyRuns(
      MemorySegment source, long width, MorselRows picked, MemorySegment target) {
    long written = 0;
    for (int run = 0; run < picked.runs; run++) {
      long bytes = (picked.runEnd(run) - picked.runStart(run)) * width;
      MemorySegment.copy(source, picked.runStart(run) * width, target, written, bytes);
      written += bytes;
    }
  }

  private static void copyBytes(
      MemorySegment source, char[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      target.set(JAVA_BYTE, i, source.get(JAVA_BYTE, rows[i]));
    }
  }

  private static void copyShorts(
      MemorySegment source, char[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      target.setAtIndex(JAVA_SHORT_UNALIGNED, i, source.getAtIndex(JAVA_SHORT_UNALIGNED, rows[i]));
    }
  }

  private static void copyInts(MemorySegment source, char[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      target.setAtIndex(JAVA_INT_UNALIGNED, i, source.getAtIndex(JAVA_INT_UNALIGNED, rows[i]));
    }
  }

  private static void copyLongs(
      MemorySegment source, char[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      target.setAtIndex(JAVA_LONG_UNALIGNED, i, source.getAtIndex(JAVA_LONG_UNALIGNED, rows[i]));
    }
  }

  private static void copyPairs(
      MemorySegment source, char[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      copyPair(source, (long) rows[i] * TWO_LONGS, target, (long) i * TWO_LONGS);
    }
  }

  /** Copies 16 bytes. */
  static void copyPair(MemorySegment source, long from, MemorySegment target, long to) {
    long low = source.get(JAVA_LONG_UNALIGNED, from);
    long high = source.get(JAVA_LONG_UNALIGNED, from + Long.BYTES);
    target.set(JAVA_LONG_UNALIGNED, to, low);
    target.set(JAVA_LONG_UNALIGNED, to + Long.BYTES, high);
  }

  private static void copyAny(
      MemorySegment source, long width, char[] rows, int count, MemorySegment target) {
    for (int i = 0; i < count; i++) {
      MemorySegment.copy(source, rows[i] * width, target, i * width, width);
    }
  }
}
