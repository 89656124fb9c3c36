package dev.sluice.sql;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.internal.Region;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Readers of text and binary vectors. */
final class BytesReaders {
  /** Copying this many unwanted bytes costs about as much as starting one more copy. */
  private static final int CHEAP_BYTES_PER_ROW = 128;

  private BytesReaders() {}

  static ColumnReader withOffsets(Values.Bytes vector) {
    Offsets offsets = vector.offsets();
    MemorySegment data = vector.data();
    boolean large = offsets.width() == Long.BYTES;
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          if (!large
              && rows.ascending
              && rows.count > 0
              && readSpan(offsets.segment(), data, rows, out)) {
            return;
          }
          if (!large && !rows.isRange()) {
            prefetch(offsets.segment(), new Region(data), rows, out.starts);
          }
          for (int i = 0; i < rows.count; i++) {
            if (out.has(i)) {
              long start = offsets.get(rows.at(i));
              copy(data, start, offsets.get(rows.at(i) + 1L) - start, out, i);
            }
          }
        });
  }

  /** Loads scattered cells into the cache, in loops short enough to overlap their misses. */
  private static void prefetch(MemorySegment offsetBuffer, Region data, Rows rows, int[] starts) {
    MemorySegment offsets = Segments.local(offsetBuffer);
    int[] listed = rows.listed;
    int count = rows.count;
    for (int i = 0; i < count; i++) {
      starts[i] = offsets.getAtIndex(JAVA_INT_UNALIGNED, listed[i]);
    }
    long loaded = 0;
    for (int i = 0; i < count; i++) {
      loaded |= data.word(starts[i]);
    }
    Scratch.ofThread().sink = loaded;
  }

  /** Copies everything from the first row to the last at once, unless too much is unwanted. */
  private static boolean readSpan(
      MemorySegment offsetBuffer, MemorySegment data, Rows rows, Slots out) {
    MemorySegment offsets = Segments.local(offsetBuffer);
    int count = rows.count;
    int base = offsets.getAtIndex(JAVA_INT_UNALIGNED, rows.at(0));
    int length = offsets.getAtIndex(JAVA_INT_UNALIGNED, rows.at(count - 1) + 1L) - base;
    if (length > (long) count * CHEAP_BYTES_PER_ROW) {
      return false;
    }
    copy(data, base, length, out, 0);
    int[] starts = out.starts;
    int[] ends = out.ends;
    if (rows.isRange()) {
      long from = (long) rows.first * Integer.BYTES;
      MemorySegment.copy(offsets, JAVA_INT_UNALIGNED, from, starts, 0, count);
      MemorySegment.copy(offsets, JAVA_INT_UNALIGNED, from + Integer.BYTES, ends, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        starts[i] = offsets.getAtIndex(JAVA_INT_UNALIGNED, rows.listed[i]);
        ends[i] = offsets.getAtIndex(JAVA_INT_UNALIGNED, rows.listed[i] + 1L);
      }
    }
    int outside = 0;
    for (int i = 0; i < count; i++) {
      starts[i] -= base;
      ends[i] -= base;
      outside |= starts[i] | ends[i] | (ends[i] - starts[i]) | (length - ends[i]);
    }
    if (outside < 0) {
      throw new IndexOutOfBoundsException("the offsets do not ascend");
    }
    return true;
  }

  static ColumnReader views(Values.Views vector) {
    MemorySegment views = vector.views();
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          for (int i = 0; i < rows.count; i++) {
            if (!out.has(i)) {
              continue;
            }
            long view = (long) rows.at(i) * Values.Views.WIDTH;
            int length = views.get(JAVA_INT_UNALIGNED, view);
            if (length <= Values.Views.MAX_INLINE) {
              copy(views, view + 4, length, out, i);
            } else {
              MemorySegment buffer = vector.buffers().get(views.get(JAVA_INT_UNALIGNED, view + 8));
              copy(buffer, views.get(JAVA_INT_UNALIGNED, view + 12), length, out, i);
            }
          }
        });
  }

  static ColumnReader fixed(Values.Fixed vector) {
    MemorySegment data = vector.data();
    int width = vector.width();
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          for (int i = 0; i < rows.count; i++) {
            copy(data, (long) rows.at(i) * width, width, out, i);
          }
        });
  }

  private static void copy(MemorySegment data, long start, long length, Slots out, int i) {
    Objects.checkFromIndexSize(start, length, data.byteSize());
    try {
      int at = out.reserve(length);
      MemorySegment.copy(data, JAVA_BYTE, start, out.bytes, at, (int) length);
      out.setRange(i, at, out.byteCount);
    } catch (RowFailure e) {
      out.fail(i, String.valueOf(e.getMessage()));
    }
  }
}
