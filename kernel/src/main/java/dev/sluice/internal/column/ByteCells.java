package dev.sluice.internal.column;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Region;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The cells of any layout that holds strings of bytes, seen alike. It is one class rather than one
 * per layout, so that calls inline however many layouts a JVM has met. It is for one thread.
 */
public final class ByteCells {
  /** The longest cell that its {@linkplain #head head} identifies. */
  public static final int HEAD_BYTES = 7;

  /**
   * The bytes in the head of any longer cell: those that a view holds without a look at its buffer.
   */
  public static final int PREFIX_BYTES = 4;

  private static final int MAX_HEAD_LENGTH = 255;
  static final long[] HEAD_MASKS = masks(PREFIX_BYTES);
  static final long[] SEVEN_BYTE_MASKS = masks(HEAD_BYTES);
  private static final int VIEWS = 0;

  /** The cells, or their views; then the buffers that views point into. */
  private final MemorySegment[] segments;

  private final Region[] regions;
  private final Region data;
  private final Region offsets;

  /** The width of an offset, {@link #VIEWS}, or minus the width of a cell. */
  private final int layout;

  private int buffer;
  private long start;

  /** Reads {@link Values.Bytes}, {@link Values.Views} or {@link Values.Fixed}. */
  public ByteCells(Values values) {
    switch (values) {
      case Values.Bytes bytes -> {
        segments = new MemorySegment[] {bytes.data()};
        layout = bytes.offsets().width();
      }
      case Values.Views views -> {
        segments =
            Stream.concat(Stream.of(views.views()), views.buffers().stream())
                .toArray(MemorySegment[]::new);
        layout = VIEWS;
      }
      case Values.Fixed fixed -> {
        segments = new MemorySegment[] {fixed.data()};
        layout = ~fixed.width();
      }
      default -> throw new IllegalArgumentException(values.type() + " holds no bytes");
    }
    regions = new Region[segments.length];
    Arrays.setAll(regions, i -> new Region(segments[i]));
    data = regions[0];
    offsets = values instanceof Values.Bytes bytes ? new Region(bytes.offsets().segment()) : data;
  }

  /**
   * Makes a row the current cell, checks that it lies inside its buffer, and returns its length.
   */
  public int moveTo(int row) {
    long length;
    if (layout == Integer.BYTES) {
      long bounds = offsets.word(4L * row);
      start = (int) bounds;
      length = (bounds >> Integer.SIZE) - start;
    } else if (layout == VIEWS) {
      long view = (long) row * Values.Views.WIDTH;
      length = (int) data.word(view);
      long place = data.word(view + Long.BYTES);
      // Without a branch, as short and long values mix unpredictably.
      long outOfLine = (Values.Views.MAX_INLINE - length) >> 63;
      // A negative index keeps its sign, so that -1 cannot come to mean the views themselves.
      buffer = (((int) place + 1) | ((int) place & Integer.MIN_VALUE)) & (int) outOfLine;
      start = (place >> Integer.SIZE & outOfLine) | ((view + Integer.BYTES) & ~outOfLine);
    } else if (layout == Long.BYTES) {
      start = offsets.word(8L * row);
      length = offsets.word(8L * row + Long.BYTES) - start;
    } else {
      length = ~layout;
      start = row * length;
    }
    Objects.checkIndex(
        length,
        Math.min(
            Integer.MAX_VALUE,
            regions[buffer].size() - Objects.checkIndex(start, Long.MAX_VALUE) + 1));
    return (int) length;
  }

  /** Eight bytes from an index in the current cell. Those past its end are arbitrary. */
  public long word(long index) {
    return regions[buffer].word(start + index);
  }

  /** The region that holds the current cell, for a loop that reads many of its words. */
  public Region region() {
    return regions[buffer];
  }

  /** The segment that holds the current cell. */
  public MemorySegment segment() {
    return segments[buffer];
  }

  /** Where the current cell starts in its segment. */
  public long start() {
    return start;
  }

  public byte[] bytes(int row) {
    int length = moveTo(row);
    return segment().asSlice(start, length).toArray(JAVA_BYTE);
  }

  public String text(int row) {
    return new String(bytes(row), UTF_8);
  }

  /**
   * A cell's length and first bytes in one word. Most text tests are settled on that, as integers,
   * and only the rest look at the other bytes.
   */
  public static long head(long firstBytes, int length) {
    return head(HEAD_MASKS, firstBytes, length);
  }

  static long head(long[] masks, long firstBytes, int length) {
    int capped = Math.min(length, MAX_HEAD_LENGTH);
    return (firstBytes & masks[capped]) | (long) capped << (HEAD_BYTES * Byte.SIZE);
  }

  /**
   * For each length, the bits that a head keeps, given how many bytes it keeps of a longer cell.
   */
  private static long[] masks(int bytesOfLonger) {
    return IntStream.rangeClosed(0, MAX_HEAD_LENGTH)
        .mapToLong(length -> Bits.lowestBytes(length <= HEAD_BYTES ? length : bytesOfLonger))
        .toArray();
  }
}
