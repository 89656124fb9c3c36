package dev.sluice.internal.column;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cells of any layout that holds strings of bytes, seen alike. It is one class rather than one
 * per layout, so that calls inline however many layouts a JVM has met.
 */
public final class ByteCells {
  /** The longest cell that its {@linkplain #head head} identifies. */
  public static final int HEAD_BYTES = 7;

  private static final int LENGTH_SHIFT = HEAD_BYTES * Byte.SIZE;
  private static final int MAX_HEAD_LENGTH = 255;

  private final MemorySegment data;
  private final @Nullable Offsets offsets;
  private final MemorySegment @Nullable [] viewBuffers;
  private final int width;

  /** Reads {@link Values.Bytes}, {@link Values.Views} or {@link Values.Fixed}. */
  public ByteCells(Values values) {
    offsets = values instanceof Values.Bytes bytes ? bytes.offsets() : null;
    viewBuffers =
        values instanceof Values.Views views ? views.buffers().toArray(new MemorySegment[0]) : null;
    width = values instanceof Values.Fixed fixed ? fixed.width() : Values.Views.WIDTH;
    data =
        switch (values) {
          case Values.Bytes bytes -> bytes.data();
          case Values.Views views -> views.views();
          case Values.Fixed fixed -> fixed.data();
          default -> throw new IllegalArgumentException(values.type() + " holds no bytes");
        };
  }

  /** The segment that holds a cell. */
  public MemorySegment segment(int row) {
    return viewBuffers == null || viewField(row, 0) <= Values.Views.MAX_INLINE
        ? data
        : viewBuffers[viewField(row, 2)];
  }

  /** Where a cell starts in its {@link #segment}. */
  public long start(int row) {
    if (offsets != null) {
      return offsets.get(row);
    }
    if (viewBuffers == null) {
      return (long) row * width;
    }
    return viewField(row, 0) <= Values.Views.MAX_INLINE
        ? (long) row * width + Integer.BYTES
        : viewField(row, 3);
  }

  /** The length of a cell, which is checked to lie inside its segment. */
  public int length(int row) {
    long length =
        offsets != null
            ? offsets.get(row + 1L) - offsets.get(row)
            : viewBuffers != null ? viewField(row, 0) : width;
    Objects.checkFromIndexSize(start(row), length, segment(row).byteSize());
    return (int) Objects.checkIndex(length, Integer.MAX_VALUE);
  }

  private int viewField(int row, int field) {
    return data.get(
        JAVA_INT_UNALIGNED, (long) row * Values.Views.WIDTH + (long) field * Integer.BYTES);
  }

  public byte[] bytes(int row) {
    return segment(row).asSlice(start(row), length(row)).toArray(JAVA_BYTE);
  }

  public String text(int row) {
    return new String(bytes(row), UTF_8);
  }

  /**
   * A cell's first seven bytes and its length in one word. Most text tests are settled on that, as
   * integers, and only the rest look at the other bytes.
   */
  public static long head(long firstBytes, int length) {
    int unusedBits = Long.SIZE - 1 - Math.min(length, HEAD_BYTES) * Byte.SIZE;
    return (firstBytes & (Long.MAX_VALUE >>> unusedBits))
        | (long) Math.min(length, MAX_HEAD_LENGTH) << LENGTH_SHIFT;
  }

  /** Puts the head of each {@code live} row of the 64 from {@code base} at its bit's index. */
  public void readHeads(int base, long live, long[] heads) {
    for (long rest = live; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      int row = base + bit;
      heads[bit] = head(Segments.paddedLong(segment(row), start(row)), length(row));
    }
  }
}
