package dev.sluice.internal.expression;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.sluice.internal.Region;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Offsets;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;

/** Readers of text and binary vectors. */
final class BytesReaders {
  /** Copying this many unwanted bytes costs about as much as starting one more copy. */
  private static final int CHEAP_BYTES_PER_ROW = 128;

  private static final Slots[] NO_ARGUMENTS = {};

  private BytesReaders() {}

  static ColumnReader withOffsets(Values.Bytes vector) {
    Offsets offsets = vector.offsets();
    MemorySegment data = vector.data();
    ByteCells cells = new ByteCells(vector);
    boolean large = offsets.width() == Long.BYTES;
    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          if (!large
              && (rows.ascending || rows.isRange())
              && rows.count > 0
              && readSpan(offsets.segment(), data, rows, out)) {
            return;
          }
          if (!large && !rows.isRange()) {
            prefetch(offsets.segment(), new Region(data), rows, out.starts);
          }
          copyCells(cells, rows, out);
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
    if (length > (long) rows.wantedCount() * CHEAP_BYTES_PER_ROW) {
      return false;
    }
    Objects.checkFromIndexSize(base, length, data.byteSize());
    int at = out.reserve(length);
    MemorySegment.copy(data, JAVA_BYTE, base, out.bytes, at, length);
    readRanges(offsetBuffer, rows, base, length, out);
    return true;
  }

  /** Reads each row's range, counted from the start of a span that must hold them all. */
  static void readRanges(MemorySegment offsetBuffer, Rows rows, int base, int length, Slots out) {
    MemorySegment offsets = Segments.local(offsetBuffer);
    int count = rows.count;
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
    rebase(out, count, base, length);
  }

  /** Counts ranges from the start of a span that must hold them all. */
  static void rebase(Slots out, int count, int base, int length) {
    int[] starts = out.starts;
    int[] ends = out.ends;
    int outside = 0;
    for (int i = 0; i < count; i++) {
      starts[i] -= base;
      ends[i] -= base;
      outside |= starts[i] | ends[i] | (ends[i] - starts[i]) | (length - ends[i]);
    }
    if (outside < 0) {
      throw new IndexOutOfBoundsException("the offsets do not ascend");
    }
  }

  /** Reads how many bytes each row has. */
  static ColumnReader lengths(Values.Masked vector) {
    ByteCells cells = new ByteCells(vector);

    return FixedWidthReaders.withValidity(
        vector,
        (rows, out) -> {
          MemorySegment lanes = Segments.local(out.lanes.newNumbers());
          for (int i = 0; i < rows.count; i++) {
            if (vector instanceof Values.Bytes || out.has(i)) {
              lanes.set(JAVA_INT_UNALIGNED, 4L * i, cells.moveTo(rows.at(i)));
            }
          }
        });
  }

  /** Reads any layout of bytes, a cell at a time. */
  static ColumnReader cells(Values.Masked vector) {
    ByteCells cells = new ByteCells(vector);
    return FixedWidthReaders.withValidity(vector, (rows, out) -> copyCells(cells, rows, out));
  }

  private static void copyCells(ByteCells cells, Rows rows, Slots out) {
    // Even a slot that is absent has a range within the bytes, so that a loop need not skip it.
    Arrays.fill(out.starts, 0, rows.count, 0);
    Arrays.fill(out.ends, 0, rows.count, 0);
    Kernel.perRow(
            (_, texts, i) -> {
              int length = cells.moveTo(rows.at(i));
              int at = texts.reserve(length);
              if (length > Utf8.SLACK) {
                MemorySegment.copy(
                    cells.segment(), JAVA_BYTE, cells.start(), texts.bytes, at, length);
              } else {
                for (int done = 0; done < length; done += Long.BYTES) {
                  Utf8.setWord(texts.bytes, at + done, cells.word(done));
                }
              }
              texts.setRange(i, at, at + length);
            })
        .apply(NO_ARGUMENTS, out);
  }
}
