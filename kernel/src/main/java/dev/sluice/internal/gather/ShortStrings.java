package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Prefetch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.simd.CopyVectors;
import dev.sluice.internal.simd.NoteVectors;
import dev.sluice.internal.simd.Simd;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a morsel of short strings, reading each offset once. Measuring leaves a note of each
 * string's start and length where its new offset will go, and copying replaces it.
 */
final class ShortStrings {
  /** A note is the start, counted from the morsel's first byte, above the length. */
  private static final int LENGTH_BITS = CopyVectors.LENGTH_BITS;

  private static final int MAX_LENGTH = (1 << LENGTH_BITS) - 1;
  private static final long MAX_BYTES = 1L << (Integer.SIZE - LENGTH_BITS);

  /**
   * The longest strings that are copied as words where there are no vectors. Up to one word, that
   * is faster anyway.
   */
  private static final int MAX_BY_WORDS = 3 * Long.BYTES;

  /** From here on, measuring every row with vectors is faster than the picked ones alone. */
  private static final int LEAST_PERCENT_BY_VECTORS = 40;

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
    if (bytes < 0 || bytes >= MAX_BYTES) {
      return null;
    }
    if (Prefetch.pays(rows.count, offsets.segment().byteSize())) {
      Prefetch.rows(offsets.segment(), offsets.width(), rows.rows(), rows.count);
    }
    long sums =
        offsets.width() == Integer.BYTES
            ? takeNotes(offsets.segment(), (int) first, rows, notes)
            : takeWideNotes(offsets.segment(), first, rows.rows(), rows.count, notes);
    int longest = (int) (sums >> Integer.SIZE);
    return longest < 0 || longest > MAX_LENGTH
        ? null
        : new Measured(data.asSlice(first, bytes), (int) sums, longest);
  }

  /** Returns the greatest length above the sum of the lengths, or -1 if one is negative. */
  private static long takeNotes(
      MemorySegment offsets, int first, MorselRows rows, MemorySegment notes) {
    int done = 0;
    long sums = 0;
    if (Simd.suits(rows.rowCount) && 100 * rows.count >= LEAST_PERCENT_BY_VECTORS * rows.rowCount) {
      // The last few notes are left out, as the vectors' excess needs their room.
      int words = rows.rows()[rows.count - NoteVectors.LANES] / Long.SIZE;
      done = Bits.count(rows.bitmap(), rows.firstWord(), rows.firstWord() + words);
      sums = NoteVectors.take(offsets, first, rows.bitmap(), rows.firstWord(), words, notes);
    }
    return sums < 0 ? sums : takeNotes(offsets, first, rows.rows(), done, rows.count, notes, sums);
  }

  private static long takeNotes(
      MemorySegment offsetSegment,
      int first,
      char[] rows,
      int from,
      int count,
      MemorySegment noteSegment,
      long sums) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment notes = Segments.local(noteSegment);
    int size = (int) sums;
    int longest = (int) (sums >> Integer.SIZE);
    int signs = 0;
    for (int i = from; i < count; i++) {
      long bounds = offsets.get(JAVA_LONG_UNALIGNED, 4L * rows[i]);
      int length = (int) (bounds >>> Integer.SIZE) - (int) bounds;
      size += length;
      signs |= length;
      longest = Math.max(longest, length);
      notes.set(JAVA_INT_UNALIGNED, 4L * i, (((int) bounds - first) << LENGTH_BITS) + length);
    }
    return signs < 0 ? -1 : (long) longest << Integer.SIZE | Integer.toUnsignedLong(size);
  }

  /** The same for 64-bit offsets, with the OR of the lengths as a bound on the greatest. */
  private static long takeWideNotes(
      MemorySegment offsetSegment, long first, char[] rows, int count, MemorySegment noteSegment) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment notes = Segments.local(noteSegment);
    long size = 0;
    long longest = 0;
    long starts = 0;
    for (int i = 0; i < count; i++) {
      long start = offsets.get(JAVA_LONG_UNALIGNED, 8L * rows[i]) - first;
      long length = offsets.get(JAVA_LONG_UNALIGNED, 8L * rows[i] + 8) - first - start;
      size += length;
      longest |= length;
      starts |= start;
      notes.set(JAVA_LONG_UNALIGNED, 8L * i, (start << LENGTH_BITS) + length);
    }
    return ((starts | longest) & -MAX_BYTES) != 0
        ? -1
        : longest << Integer.SIZE | Integer.toUnsignedLong((int) size);
  }

  /**
   * Copies the strings to {@code start} in a target that ends where they do, and turns the notes
   * into their ends.
   */
  static void copy(
      Measured strings, int sourceRows, Offsets notes, MemorySegment target, long start) {
    int count = (int) (notes.segment().byteSize() / notes.width());
    int longest = strings.longest();
    boolean vectors = Simd.suits(sourceRows);
    int roomy =
        vectors || longest <= MAX_BY_WORDS
            ? withRoom(notes, count, Math.min(longest + CopyVectors.BLOCK, CopyVectors.MAX_EXCESS))
            : 0;
    boolean wide = notes.width() == Long.BYTES;

    if (roomy > 0 && (!vectors || longest <= Long.BYTES)) {
      copyWords(strings, notes, roomy, target, start);
    } else if (roomy > 0 && longest <= CopyVectors.MAX_SHORT) {
      CopyVectors.copyStrings(strings.data(), notes.segment(), wide, roomy, longest, target, start);
    } else if (roomy > 0) {
      CopyVectors.copyLongerStrings(strings.data(), notes.segment(), wide, roomy, target, start);
    }
    long written = roomy == 0 ? start : notes.get(roomy - 1);
    for (int i = roomy; i < count; i++) {
      int note = (int) notes.get(i);
      MemorySegment.copy(strings.data(), note >>> LENGTH_BITS, target, written, note & MAX_LENGTH);
      written += note & MAX_LENGTH;
      Segments.setInteger(notes.segment(), notes.width(), i, written);
    }
  }

  /** The number of leading strings after which at least {@code bytes} are still to be copied. */
  private static int withRoom(Offsets notes, int count, int bytes) {
    int i = count;
    for (int room = 0; i > 0 && room < bytes; ) {
      room += (int) notes.get(--i) & MAX_LENGTH;
    }
    return i;
  }

  /** The twin of {@link CopyVectors#copyStrings}, eight bytes at a time. */
  private static void copyWords(
      Measured strings, Offsets slots, int count, MemorySegment targetSegment, long written) {
    MemorySegment data = Segments.local(strings.data());
    MemorySegment notes = Segments.local(slots.segment());
    MemorySegment target = Segments.local(targetSegment);
    boolean wide = slots.width() == Long.BYTES;
    int longest = strings.longest();
    long end = written;
    for (int i = 0; i < count; i++) {
      long note =
          wide
              ? notes.get(JAVA_LONG_UNALIGNED, 8L * i)
              : Integer.toUnsignedLong(notes.get(JAVA_INT_UNALIGNED, 4L * i));
      long start = note >>> LENGTH_BITS;
      target.set(JAVA_LONG_UNALIGNED, end, data.get(JAVA_LONG_UNALIGNED, start));
      if (longest > Long.BYTES) {
        target.set(JAVA_LONG_UNALIGNED, end + 8, data.get(JAVA_LONG_UNALIGNED, start + 8));
        target.set(JAVA_LONG_UNALIGNED, end + 16, data.get(JAVA_LONG_UNALIGNED, start + 16));
      }
      end += note & MAX_LENGTH;
      if (wide) {
        notes.set(JAVA_LONG_UNALIGNED, 8L * i, end);
      } else {
        notes.set(JAVA_INT_UNALIGNED, 4L * i, (int) end);
      }
    }
  }
}
