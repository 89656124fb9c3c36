package dev.sluice.formats.parquet;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.hardwood.internal.writer.BinaryColumnSource;
import dev.sluice.internal.TextBuffer;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Values;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;

/**
 * Strings of bytes that wait to be encoded. Hardwood wants an array for each; making those only as
 * it asks lets them die young, where the collector would else copy millions of them.
 */
final class StagedBytes implements BinaryColumnSource {
  private final byte[] data;
  private final int[] offsets;

  /** For each value, its index among the offsets; -1 for NULL. */
  private final int[] indices;

  private StagedBytes(byte[] data, int[] offsets, int[] indices) {
    this.data = data;
    this.offsets = offsets;
    this.indices = indices;
  }

  /** The text or binary cells at some positions. */
  static StagedBytes of(Values source, int[] positions) {
    if (source instanceof Values.Bytes bytes
        && bytes.offsets().width() == Integer.BYTES
        && bytes.length() > 0
        && bytes.length() <= positions.length) {
      return whole(bytes, positions);
    }
    ByteCells cells = new ByteCells(source);
    return of(
        positions,
        (at, out) -> {
          int length = cells.moveTo(at);
          out.append(cells.segment(), cells.start(), length);
        });
  }

  /** What a function gives for some positions. */
  static StagedBytes of(IntFunction<byte[]> valueAt, int[] positions) {
    return of(
        positions,
        (at, out) -> {
          byte[] value = valueAt.apply(at);
          out.append(value, 0, value.length);
        });
  }

  private interface Appender {
    void append(int position, TextBuffer out);
  }

  private static StagedBytes of(int[] positions, Appender appender) {
    TextBuffer out = new TextBuffer();
    int[] offsets = new int[positions.length + 1];
    int[] indices = new int[positions.length];
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] >= 0) {
        appender.append(positions[i], out);
      }
      offsets[i + 1] = out.length();
      indices[i] = positions[i] < 0 ? -1 : i;
    }
    return new StagedBytes(out.array(), offsets, indices);
  }

  private static StagedBytes whole(Values.Bytes bytes, int[] positions) {
    int[] offsets =
        bytes
            .offsets()
            .segment()
            .asSlice(0, (bytes.length() + 1L) * Integer.BYTES)
            .toArray(JAVA_INT_UNALIGNED);
    int first = offsets[0];
    byte[] data =
        bytes.data().asSlice(first, offsets[bytes.length()] - (long) first).toArray(JAVA_BYTE);
    offsets[0] = 0;
    for (int i = 1; i < offsets.length; i++) {
      offsets[i] -= first;
      Objects.checkFromToIndex(offsets[i - 1], offsets[i], data.length);
    }
    return new StagedBytes(data, offsets, positions);
  }

  /** The same values in the given ones of {@code size} slots, and NULL in the others. */
  StagedBytes spread(int[] slots, int size) {
    int[] all = new int[size];
    Arrays.fill(all, -1);
    for (int i = 0; i < slots.length; i++) {
      all[slots[i]] = indices[i];
    }
    return new StagedBytes(data, offsets, all);
  }

  /** How many bytes it holds. */
  long heldBytes() {
    return data.length + (long) Integer.BYTES * (offsets.length + indices.length);
  }

  byte[] get(int index) {
    int at = indices[index];
    return at < 0 ? new byte[0] : Arrays.copyOfRange(data, offsets[at], offsets[at + 1]);
  }

  @Override
  public int size() {
    return indices.length;
  }

  @Override
  public int valueBytesAt(int index) {
    int at = indices[index];
    return at < 0 ? 0 : offsets[at + 1] - offsets[at];
  }

  @Override
  public void copyInto(int from, byte[][] out, int outFrom, int count) {
    // Rows that share a dictionary's entry share its array, which also compares at once.
    byte[][] shared = offsets.length <= count / 2 ? new byte[offsets.length][] : null;
    for (int i = 0; i < count; i++) {
      int slot = indices[from + i] + 1;
      if (shared != null && shared[slot] == null) {
        shared[slot] = get(from + i);
      }
      out[outFrom + i] = shared == null ? get(from + i) : shared[slot];
    }
  }
}
