package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Prefetch;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.simd.CopyVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a morsel of short strings with 32-bit offsets, reading each offset once. Measuring leaves
 * a note of each string's start and length where its new offset will go, and copying replaces it.
 */
final class ShortStrings {
  /** A note is the start, counted from the morsel's first byte, above the length. */
  private static final int LENGTH_BITS = CopyVectors.LENGTH_BITS;

  private static final int MAX_LENGTH = (1 << LENGTH_BITS) - 1;
  private static final long MAX_BYTES = 1L << (Integer.SIZE - LENGTH_BITS);

  private ShortStrings() {}

  /**
   * What measuring found.
   *
   * @param longest no string is longer
   */
  record Measured(MemorySegment data, int size, int longest) {}

  /** Measures a morsel's picked rows, or returns null if they are not short. */
  static @Nullable Measured measure(
      MemorySegment data, Offsets offsets, MorselRows rows, MemorySegment notes) {
    long first = offsets.get(0);
    long bytes = offsets.get(rows.rowCount) - first;
    if (offsets.width() != Integer.BYTES
        || bytes >= MAX_BYTES
        || bytes > (long) rows.rowCount * CopyVectors.MAX_STRING) {
      return null;
    }
    if (Prefetch.pays(rows.count, offsets.segment().byteSize())) {
      Prefetch.rows(offsets.segment(), Integer.BYTES, rows.rows(), rows.count);
    }
    long sums = takeNotes(offsets.segment(), (int) first, rows.rows(), rows.count, notes);
    int longest = (int) (sums >> Integer.SIZE);
    return longest < 0 || longest > MAX_LENGTH
        ? null
        : new Measured(data.asSlice(first, bytes), (int) sums, longest);
  }

  /** Returns the OR of the lengths above their sum. */
  private static long takeNotes(
      MemorySegment offsetSegment, int first, char[] rows, int count, MemorySegment noteSegment) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment notes = Segments.local(noteSegment);
    int size = 0;
    int longest = 0;
    for (int i = 0; i < count; i++) {
      long bounds = offsets.get(JAVA_LONG_UNALIGNED, 4L * rows[i]);
      int length = (int) (bounds >>> Integer.SIZE) - (int) bounds;
      size += length;
      longest |= length;
      notes.set(JAVA_INT_UNALIGNED, 4L * i, (((int) bounds - first) << LENGTH_BITS) + length);
    }
    return (long) longest << Integer.SIZE | Integer.toUnsignedLong(size);
  }

  /**
   * Copies the strings to {@code start} in a target that ends where they do, and turns the notes
   * into their ends.
   */
  static void copy(
      Measured strings, int sourceRows, MemorySegment notes, MemorySegment target, int start) {
    int count = (int) (notes.byteSize() / Integer.BYTES);
    if (Prefetch.pays(count, strings.data().byteSize())) {
      prefetch(strings, notes, count);
    }
    int roomy =
        Simd.suits(sourceRows)
            ? withRoom(
                notes,
                count,
                Math.min(strings.longest() + CopyVectors.BLOCK, CopyVectors.MAX_STRING))
            : 0;
    for (int i = 0; i < count; i++) {
      if (i < roomy) {
        i =
            CopyVectors.copyStrings(
                strings.data(),
                notes,
                i,
                roomy,
                strings.longest(),
                target,
                endBefore(i, notes, start));
      }
      int note = notes.getAtIndex(JAVA_INT_UNALIGNED, i);
      int written = endBefore(i, notes, start);
      MemorySegment.copy(strings.data(), note >>> LENGTH_BITS, target, written, note & MAX_LENGTH);
      notes.setAtIndex(JAVA_INT_UNALIGNED, i, written + (note & MAX_LENGTH));
    }
  }

  private static int endBefore(int index, MemorySegment ends, int start) {
    return index == 0 ? start : ends.getAtIndex(JAVA_INT_UNALIGNED, index - 1);
  }

  /**
   * The strings from whose start at least {@code bytes} are still to be copied, less the last of
   * them.
   */
  private static int withRoom(MemorySegment notes, int count, int bytes) {
    int i = count;
    for (int room = 0; i > 0 && room < bytes; ) {
      room += notes.getAtIndex(JAVA_INT_UNALIGNED, --i) & MAX_LENGTH;
    }
    return i;
  }

  private static void prefetch(Measured strings, MemorySegment noteSegment, int count) {
    MemorySegment data = Segments.local(strings.data());
    MemorySegment notes = Segments.local(noteSegment);
    // The blocks that are copied may reach into the next cache line.
    int reach = strings.longest() | (CopyVectors.BLOCK - 1);
    long last = data.byteSize() - 1;
    int loaded = 0;
    for (int i = 0; i < count; i++) {
      long start = Integer.toUnsignedLong(notes.get(JAVA_INT_UNALIGNED, 4L * i)) >>> LENGTH_BITS;
      if (start + reach <= last) {
        loaded |= data.get(JAVA_BYTE, start) | data.get(JAVA_BYTE, start + reach);
      }
    }
    Scratch.ofThread().sink = loaded;
  }
}
