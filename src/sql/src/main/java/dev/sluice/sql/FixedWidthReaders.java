package dev.sluice.sql;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;

/** Readers of validity, and of the vectors that have one fixed-width value for each row. */
final class FixedWidthReaders {
  /** Fills the slots of a result whose NULLs are already marked. */
  interface Filler {
    void fill(Rows rows, Slots out);
  }

  private FixedWidthReaders() {}

  static ColumnReader withValidity(Values.Masked vector, Filler filler) {
    MemorySegment validity = vector.validity();
    return (rows, out) -> {
      out.reset(rows.count);
      markNulls(validity, rows, out);
      filler.fill(rows, out);
      return out;
    };
  }

  /** Marks the slots whose rows have a clear validity bit. */
  static void markNulls(MemorySegment bitmap, Rows rows, Slots out) {
    MemorySegment validity = Segments.local(bitmap);
    if (rows.count == 0) {
      return;
    }
    int i = 0;
    if (rows.isRange() && rows.first % Byte.SIZE == 0) {
      for (; i + Long.SIZE <= rows.count; i += Long.SIZE) {
        long absent = ~validity.get(JAVA_LONG_UNALIGNED, (rows.first + i) / Byte.SIZE);
        for (; absent != 0; absent &= absent - 1) {
          out.setNull(i + Long.numberOfTrailingZeros(absent));
        }
      }
    } else if (rows.ascending
        && allSet(validity, rows.at(0), rows.at(rows.count - 1), rows.count)) {
      return;
    }
    for (; i < rows.count; i++) {
      if (!Bits.get(validity, rows.at(i))) {
        out.setNull(i);
      }
    }
  }

  /** Whether a span has no NULL, if that is quicker to learn than the bits of its few rows. */
  private static boolean allSet(MemorySegment bits, int first, int last, int rowCount) {
    int firstWord = first / Long.SIZE;
    int lastWord = last / Long.SIZE;
    if (lastWord - firstWord > rowCount || (lastWord + 1L) * Long.BYTES > bits.byteSize()) {
      return false;
    }
    long all = -1;
    for (int word = firstWord; word <= lastWord; word++) {
      all &= bits.getAtIndex(JAVA_LONG_UNALIGNED, word);
    }
    return all == -1;
  }

  static ColumnReader booleans(Values.Booleans vector) {
    MemorySegment data = vector.bits();
    return withValidity(
        vector,
        (rows, out) -> {
          for (int i = 0; i < rows.count; i++) {
            out.setBoolean(i, Bits.get(data, rows.at(i)));
          }
        });
  }

  static ColumnReader integers(Values.Fixed vector, boolean signed) {
    int bits = vector.width() * Byte.SIZE;
    MemorySegment data = vector.data();
    return withValidity(
        vector,
        (rows, out) -> {
          long[] longs = out.longs;
          switch (bits) {
            case Long.SIZE -> readLongs(data, rows, longs);
            case Integer.SIZE -> readInts(data, rows, longs);
            default -> readNarrow(vector, rows, longs);
          }
          for (int i = 0; !signed && i < rows.count; i++) {
            longs[i] &= -1L >>> -bits;
          }
        });
  }

  private static void readLongs(MemorySegment segment, Rows rows, long[] longs) {
    MemorySegment data = Segments.local(segment);
    if (rows.isRange()) {
      MemorySegment.copy(
          data, JAVA_LONG_UNALIGNED, (long) rows.first * Long.BYTES, longs, 0, rows.count);
      return;
    }
    int[] listed = rows.listed;
    for (int i = 0, count = rows.count; i < count; i++) {
      longs[i] = data.getAtIndex(JAVA_LONG_UNALIGNED, listed[i]);
    }
  }

  private static void readInts(MemorySegment segment, Rows rows, long[] longs) {
    MemorySegment data = Segments.local(segment);
    int count = rows.count;
    if (rows.isRange()) {
      MemorySegment range = Segments.local(data.asSlice((long) rows.first * Integer.BYTES));
      for (int i = 0; i < count; i++) {
        longs[i] = range.getAtIndex(JAVA_INT_UNALIGNED, i);
      }
      return;
    }
    int[] listed = rows.listed;
    for (int i = 0; i < count; i++) {
      longs[i] = data.getAtIndex(JAVA_INT_UNALIGNED, listed[i]);
    }
  }

  private static void readNarrow(Values.Fixed vector, Rows rows, long[] longs) {
    for (int i = 0; i < rows.count; i++) {
      longs[i] = vector.integer(rows.at(i));
    }
  }

  /** Unsigned 64-bit integers, as the DECIMAL(20,0) that Spark reads them as. */
  static ColumnReader unsignedLongs(Values.Fixed vector) {
    MemorySegment data = vector.data();
    return withValidity(
        vector,
        (rows, out) -> {
          readLongs(data, rows, out.longs);
          for (int i = 0; i < rows.count; i++) {
            if (out.longs[i] < 0) {
              out.setWide(i, new BigDecimal(Long.toUnsignedString(out.longs[i])));
            }
          }
        });
  }

  static ColumnReader floats(Values.Fixed vector) {
    MemorySegment data = vector.data();
    return withValidity(
        vector,
        (rows, out) -> {
          double[] doubles = out.doubles;
          if (vector.width() == Double.BYTES && rows.isRange()) {
            long offset = (long) rows.first * Double.BYTES;
            MemorySegment.copy(data, JAVA_DOUBLE_UNALIGNED, offset, doubles, 0, rows.count);
            return;
          }
          MemorySegment local = Segments.local(data);
          for (int i = 0; i < rows.count; i++) {
            doubles[i] = Segments.floating(local, vector.width(), rows.at(i));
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
          boolean narrow = words == 2 && rows.isRange() && readNarrowDecimals(data, rows, out);
          MemorySegment local = Segments.local(data);
          for (int i = 0; !narrow && i < rows.count; i++) {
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
  private static boolean readNarrowDecimals(MemorySegment data, Rows rows, Slots out) {
    long[] longs = out.longs;
    MemorySegment range = Segments.local(data.asSlice(16L * rows.first));
    long lost = 0;
    long magnitudes = 0;
    for (int i = 0, count = rows.count; i < count; i++) {
      long low = range.get(JAVA_LONG_UNALIGNED, 16L * i);
      longs[i] = low;
      lost |= range.get(JAVA_LONG_UNALIGNED, 16L * i + 8) ^ (low >> 63);
      magnitudes |= low ^ (low >> 63);
    }
    // Asking for a spare bit keeps out the value that marks a wide decimal.
    if (lost != 0 || Decimals.bits(magnitudes) > Long.SIZE - 2) {
      return false;
    }
    out.mostBits = Decimals.bits(magnitudes);
    return true;
  }
}
