package dev.sluice.internal.column;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Reads the {@linkplain ByteCells#head heads} of listed rows, with a loop for each common layout.
 */
public final class HeadReader {
  private final Values values;
  private final ByteCells cells;
  private final long[] masks;

  public HeadReader(Values values) {
    this(values, ByteCells.HEAD_MASKS);
  }

  private HeadReader(Values values, long[] masks) {
    this.values = values;
    this.masks = masks;
    cells = new ByteCells(values);
  }

  /** Reads heads that hold seven bytes of longer cells too. The column must not be of views. */
  public static HeadReader ofSevenBytes(Values values) {
    return new HeadReader(values, ByteCells.SEVEN_BYTE_MASKS);
  }

  /** Reads the bits in a mask of the heads of some rows, counted from {@code base}. */
  public void read(int base, char[] rows, int count, long mask, long[] heads) {
    int done = 0;
    if (values instanceof Values.Bytes strings) {
      Offsets offsets = strings.offsets().from(base);
      MemorySegment data = strings.data();
      Objects.checkFromToIndex(0, offsets.get(rows[count - 1] + 1L), data.byteSize());
      done = offsets.countUpTo(data.byteSize() - Long.BYTES, rows, count);
      if (offsets.width() == Integer.BYTES) {
        readStrings(offsets.segment(), data, rows, done, mask, heads);
      } else {
        readLargeStrings(offsets.segment(), data, rows, done, mask, heads);
      }
    } else if (values instanceof Values.Views views) {
      done = count;
      readViews(views.views().asSlice((long) base * Values.Views.WIDTH), rows, count, mask, heads);
    }
    for (int i = done; i < count; i++) {
      int length = cells.moveTo(base + rows[i]);
      heads[i] = ByteCells.head(masks, cells.word(0), length) & mask;
    }
  }

  private void readStrings(
      MemorySegment offsetSegment,
      MemorySegment dataSegment,
      char[] rows,
      int count,
      long mask,
      long[] heads) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment data = Segments.local(dataSegment);
    for (int i = 0; i < count; i++) {
      long bounds = offsets.get(JAVA_LONG_UNALIGNED, 4L * rows[i]);
      int start = (int) bounds;
      heads[i] =
          ByteCells.head(
                  masks,
                  data.get(JAVA_LONG_UNALIGNED, start),
                  (int) (bounds >>> Integer.SIZE) - start)
              & mask;
    }
  }

  private void readLargeStrings(
      MemorySegment offsetSegment,
      MemorySegment dataSegment,
      char[] rows,
      int count,
      long mask,
      long[] heads) {
    MemorySegment offsets = Segments.local(offsetSegment);
    MemorySegment data = Segments.local(dataSegment);
    for (int i = 0; i < count; i++) {
      long start = offsets.get(JAVA_LONG_UNALIGNED, 8L * rows[i]);
      long length = offsets.get(JAVA_LONG_UNALIGNED, 8L * rows[i] + 8) - start;
      heads[i] =
          ByteCells.head(
                  masks,
                  data.get(JAVA_LONG_UNALIGNED, start),
                  (int) Objects.checkIndex(length, Integer.MAX_VALUE))
              & mask;
    }
  }

  private void readViews(
      MemorySegment viewSegment, char[] rows, int count, long mask, long[] heads) {
    MemorySegment views = Segments.local(viewSegment);
    for (int i = 0; i < count; i++) {
      long view = (long) rows[i] * Values.Views.WIDTH;
      heads[i] =
          ByteCells.head(
                  masks,
                  views.get(JAVA_LONG_UNALIGNED, view + Integer.BYTES),
                  views.get(JAVA_INT_UNALIGNED, view))
              & mask;
    }
  }
}
