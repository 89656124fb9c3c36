package dev.sluice.internal.expression;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Apart;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.TieredLoop;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.simd.Simd;
import dev.sluice.internal.simd.WidenVectors;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;

/** Readers of validity, and of the vectors that have one fixed-width value for each row. */
final class FixedWidthReaders {
  /** Fills the slots of a result whose NULLs are already marked. */
  interface Filler {
    void fill(Rows rows, Slots out);
  }

  /** Copies rows of a buffer to lanes that are at least as wide. */
  interface Copying {
    void copy(
        MemorySegment data, int width, long mask, Rows rows, MemorySegment lanes, boolean wide);
  }

  private static final TieredLoop<Copying> COPYING =
      new TieredLoop<>(Copying.class, new CopyLoopTemplate());

  private FixedWidthReaders() {}

  static ColumnReader withValidity(Values.Masked vector, Filler filler) {
    MemorySegment validity = vector.validity();
    return (rows, out) -> {
      out.reset(rows);
      markNulls(validity, rows, out);
      filler.fill(rows, out);
      return out;
    };
  }

  /** Marks the slots whose rows have a clear validity bit. */
  static void markNulls(MemorySegment bitmap, Rows rows, Slots out) {
    if (rows.isRange() && rows.first % Long.SIZE == 0) {
      long[] valid = out.marks();
      if (rows.count > 0 && !Bits.isAllOnes(bitmap, rows.first / Long.SIZE, rows.words())) {
        Bits.copy(bitmap, rows.first / Long.SIZE, valid, rows.words());
        for (int w = 0; w < rows.words(); w++) {
          out.setNulls(w, ~valid[w] & Bits.lowest(rows.count - w * Long.SIZE));
        }
      }
    } else if (rows.count > 0 && !(rows.ascending && allSet(bitmap, rows))) {
      MemorySegment validity = Segments.local(bitmap);
      for (int i = 0; i < rows.count; i++) {
        int row = rows.at(i);
        out.setNulls(i / Long.SIZE, (~validity.get(JAVA_BYTE, row >> 3) >> (row & 7) & 1L) << i);
      }
    }
  }

  /** Whether a span has no NULL, if that is quicker to learn than the bits of its few rows. */
  private static boolean allSet(MemorySegment bits, Rows rows) {
    int firstWord = rows.at(0) / Long.SIZE;
    int words = rows.at(rows.count - 1) / Long.SIZE - firstWord + 1;
    return words <= rows.count && Bits.isAllOnes(bits, firstWord, words);
  }

  static ColumnReader booleans(Values.Booleans vector) {
    MemorySegment data = vector.bits();
    return withValidity(
        vector,
        (rows, out) -> {
          if (rows.isRange() && rows.first % Long.SIZE == 0 && rows.count > 0) {
            Bits.copy(data, rows.first / Long.SIZE, out.lanes.newTruths(), rows.words());
            return;
          }
          for (int i = 0; i < rows.count; i++) {
            out.setBoolean(i, Bits.get(data, rows.at(i)));
          }
        });
  }

  static ColumnReader integers(Values.Fixed vector, boolean signed) {
    long mask = signed ? -1L : Bits.lowestBytes(vector.width());
    return withValidity(
        vector,
        (rows, out) -> {
          if (!(signed && borrow(vector, rows, out))) {
            copy(vector, mask, rows, out);
          }
        });
  }

  /** Leaves consecutive values where they are, if they already have their lane's width. */
  private static boolean borrow(Values.Fixed vector, Rows rows, Slots out) {
    long width = vector.width();
    boolean inPlace = rows.isRange() && width == out.type.lane().width;
    if (inPlace) {
      out.lanes.borrow(vector.data().asSlice(width * rows.first, width * rows.count));
    }
    return inPlace;
  }

  /** Copies the bits in a mask of each value to its lane. */
  private static void copy(Values.Fixed vector, long mask, Rows rows, Slots out) {
    boolean wide = out.type.lane().isWide();
    long start = (long) rows.first * vector.width();
    boolean roomy = rows.isRange() && rows.first + rows.count <= vector.length() - Long.BYTES;
    if (roomy
        && vector.width() < Integer.BYTES
        && Simd.suits(rows.count)
        && rows.count % Long.SIZE == 0) {
      WidenVectors.widen(
          vector.data().asSlice(start),
          vector.width(),
          (int) mask,
          out.lanes.newNumbers(),
          rows.count);
      return;
    }
    int use = vector.width() << 2 | (wide ? 2 : 0) | (rows.isRange() ? 1 : 0);
    Copying loop = COPYING.get(use, rows.count);
    MemorySegment lanes = out.lanes.newNumbers();
    Apart.run(() -> loop.copy(vector.data(), vector.width(), mask, rows, lanes, wide));
  }

  /** Unsigned 64-bit integers, as a DECIMAL(20,0). */
  static ColumnReader unsignedLongs(Values.Fixed vector) {
    return withValidity(
        vector,
        (rows, out) -> {
          copy(vector, -1L, rows, out);
          out.lanes.edit();
          for (int i = 0; i < rows.count; i++) {
            if (out.longs[i] < 0) {
              out.setWide(i, new BigDecimal(Long.toUnsignedString(out.longs[i])));
            }
          }
        });
  }

  static ColumnReader floats(Values.Fixed vector) {
    if (vector.width() > Short.BYTES) {
      // Their bits move as those of integers do.
      return integers(vector, true);
    }
    return withValidity(
        vector,
        (rows, out) -> {
          for (int i = 0; i < rows.count; i++) {
            out.doubles[i] = Segments.floating(vector.data(), Short.BYTES, rows.at(i));
          }
        });
  }

  static ColumnReader decimals(Values.Fixed vector) {
    MemorySegment data = vector.data();
    // No value of 38 digits needs more than the low two words, whatever the width.
    int words = vector.width() / Long.BYTES;
    return withValidity(
        vector,
        (rows, out) -> {
          if (words == 2 && readNarrowDecimals(data, rows, out.lanes.newNumbers())) {
            return;
          }
          out.lanes.clear();
          MemorySegment local = Segments.local(data);
          for (int i = 0; i < rows.count; i++) {
            long at = (long) rows.at(i) * words;
            long low = local.getAtIndex(JAVA_LONG_UNALIGNED, at);
            long high = local.getAtIndex(JAVA_LONG_UNALIGNED, at + 1);
            out.longs[i] = low;
            if ((high != low >> 63 || low == Slots.WIDE) && out.has(i)) {
              out.setWide(i, (BigDecimal) vector.vector().getObject(rows.at(i)));
            }
          }
        });
  }

  /** Reads the low words, and says whether they hold the whole of every value. */
  private static boolean readNarrowDecimals(MemorySegment buffer, Rows rows, MemorySegment target) {
    MemorySegment data = Segments.local(buffer);
    MemorySegment lanes = Segments.local(target);
    long first = rows.first;
    int[] listed = rows.listed;
    long lost = 0;
    for (int i = 0, count = rows.count; i < count; i++) {
      long at = first >= 0 ? 16 * first + 16L * i : 16L * listed[i];
      long low = data.get(JAVA_LONG_UNALIGNED, at);
      lanes.set(JAVA_LONG_UNALIGNED, 8L * i, low);
      long high = data.get(JAVA_LONG_UNALIGNED, at + 8);
      // Asking for a spare bit keeps out the value that marks a wide decimal.
      lost |= (high ^ (low >> 63)) | (high ^ (low >> 62));
    }
    return lost == 0;
  }
}
