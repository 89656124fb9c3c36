package dev.sluice.internal.expression;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Flags;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.simd.Lane;
import dev.sluice.internal.simd.LaneVectors;
import dev.sluice.internal.simd.RangeVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The loops that move values into {@link Lanes}, between them and out of them. */
final class Packing {
  private static final long[] ZERO = {0};

  private Packing() {}

  static void pack(Slots from, MemorySegment segment) {
    MemorySegment lanes = Segments.local(segment);
    long[] longs = from.longs;
    double[] doubles = from.doubles;
    int count = from.count;
    switch (from.type.lane()) {
      case LONG -> MemorySegment.copy(longs, 0, lanes, JAVA_LONG_UNALIGNED, 0, count);
      case DOUBLE -> MemorySegment.copy(doubles, 0, lanes, JAVA_DOUBLE_UNALIGNED, 0, count);
      case INT -> {
        for (int i = 0; i < count; i++) {
          lanes.set(JAVA_INT_UNALIGNED, 4L * i, (int) longs[i]);
        }
      }
      case FLOAT -> {
        for (int i = 0; i < count; i++) {
          lanes.set(JAVA_FLOAT_UNALIGNED, 4L * i, (float) doubles[i]);
        }
      }
    }
  }

  static void unpack(MemorySegment segment, Slots to) {
    MemorySegment lanes = Segments.local(segment);
    long[] longs = to.longs;
    double[] doubles = to.doubles;
    int count = to.count;
    switch (to.type.lane()) {
      case LONG -> MemorySegment.copy(lanes, JAVA_LONG_UNALIGNED, 0, longs, 0, count);
      case DOUBLE -> MemorySegment.copy(lanes, JAVA_DOUBLE_UNALIGNED, 0, doubles, 0, count);
      case INT -> {
        for (int i = 0; i < count; i++) {
          longs[i] = lanes.get(JAVA_INT_UNALIGNED, 4L * i);
        }
      }
      case FLOAT -> {
        for (int i = 0; i < count; i++) {
          doubles[i] = lanes.get(JAVA_FLOAT_UNALIGNED, 4L * i);
        }
      }
    }
  }

  static void pack(long[] booleans, int count, long[] truths) {
    Arrays.fill(truths, 0, Bits.words(count), 0);
    for (int i = 0; i < count; i++) {
      truths[i >>> 6] |= (booleans[i] & 1) << i;
    }
  }

  static void spread(long[] truths, int count, MemorySegment segment) {
    MemorySegment lanes = Segments.local(segment);
    for (int i = 0; i < count; i += 2) {
      long two = truths[i >>> 6] >>> i;
      lanes.set(JAVA_LONG_UNALIGNED, 4L * i, (two & 1) | (two & 2) << 31);
    }
  }

  static void unpack(long[] truths, int count, long[] booleans) {
    for (int i = 0; i < count; i++) {
      booleans[i] = truths[i >>> 6] >>> i & 1;
    }
  }

  /** Sets the bits of the numbers that are zero, and clears the others. None is negative. */
  static void findZeros(int[] numbers, int count, long[] zeros) {
    int done = Simd.wholeWords(count);
    Arrays.fill(zeros, 0, done / Long.SIZE, -1L);
    Arrays.fill(zeros, done / Long.SIZE, Bits.words(count), 0);
    if (done > 0) {
      RangeVectors.keepAmong(numbers, -1, ZERO, zeros, 0, done);
    }
    for (int i = done; i < count; i++) {
      zeros[i >>> 6] |= (long) ((numbers[i] - 1) >>> 31) << i;
    }
  }

  static void pick(long[] booleans, int[] picks, int count, long[] truths) {
    byte[] flags = Scratch.ofThread().flagsByRow;
    if (count > flags.length) {
      flags = new byte[Bits.words(count) * Long.SIZE];
    }
    for (int i = 0; i < count; i++) {
      flags[i] = (byte) (booleans[picks[i]] & 1);
    }
    for (int w = 0; w < Bits.words(count); w++) {
      truths[w] = Flags.word(flags, w);
    }
  }

  static void pick(Slots from, int[] picks, int count, MemorySegment segment) {
    MemorySegment lanes = Segments.local(segment);
    long[] longs = from.longs;
    double[] doubles = from.doubles;
    switch (from.type.lane()) {
      case INT -> {
        for (int i = 0; i < count; i++) {
          lanes.set(JAVA_INT_UNALIGNED, 4L * i, (int) longs[picks[i]]);
        }
      }
      case LONG -> {
        for (int i = 0; i < count; i++) {
          lanes.set(JAVA_LONG_UNALIGNED, 8L * i, longs[picks[i]]);
        }
      }
      case FLOAT -> {
        for (int i = 0; i < count; i++) {
          lanes.set(JAVA_FLOAT_UNALIGNED, 4L * i, (float) doubles[picks[i]]);
        }
      }
      case DOUBLE -> {
        for (int i = 0; i < count; i++) {
          lanes.set(JAVA_DOUBLE_UNALIGNED, 8L * i, doubles[picks[i]]);
        }
      }
    }
  }

  /** Takes one lane where a row's bit is set, and the other elsewhere. */
  static void blend(
      Lane lane,
      long[] chosen,
      MemorySegment thenLanes,
      MemorySegment otherLanes,
      MemorySegment outLanes,
      int count) {
    int done = Simd.wholeWords(count);
    if (done > 0) {
      LaneVectors.blend(lane, chosen, thenLanes, otherLanes, outLanes, done);
    }
    MemorySegment then = Segments.local(thenLanes);
    MemorySegment otherwise = Segments.local(otherLanes);
    MemorySegment out = Segments.local(outLanes);
    boolean wide = lane.isWide();
    for (int i = done; i < count; i++) {
      long mask = -(chosen[i >>> 6] >>> i & 1);
      if (wide) {
        out.set(
            JAVA_LONG_UNALIGNED,
            8L * i,
            (then.get(JAVA_LONG_UNALIGNED, 8L * i) & mask)
                | (otherwise.get(JAVA_LONG_UNALIGNED, 8L * i) & ~mask));
      } else {
        out.set(
            JAVA_INT_UNALIGNED,
            4L * i,
            (int)
                ((then.get(JAVA_INT_UNALIGNED, 4L * i) & mask)
                    | (otherwise.get(JAVA_INT_UNALIGNED, 4L * i) & ~mask)));
      }
    }
  }
}
