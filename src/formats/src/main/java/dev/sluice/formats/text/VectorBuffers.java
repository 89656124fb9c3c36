package dev.sluice.formats.text;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Arrays in which one column after another is built, and then copied to a vector of just its size.
 * Plain arrays are quick from the first row, before the JIT has compiled Arrow's setters.
 */
public final class VectorBuffers {
  private final BufferAllocator allocator;
  private byte[] validity = new byte[0];
  private long[] values = new long[0];
  private long[] highValues = new long[0];
  private int[] offsets = new int[1];
  private byte[] text = new byte[0];
  private int count;
  private int nullCount;

  public VectorBuffers(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  /** Starts a column in which no row is NULL yet. */
  public void start(int rowCount) {
    if (rowCount > values.length) {
      int capacity = rowCount + rowCount / 8;
      validity = new byte[bytesFor(capacity)];
      values = new long[capacity];
      highValues = new long[capacity];
      offsets = new int[capacity + 1];
    }
    count = rowCount;
    nullCount = 0;
    Arrays.fill(validity, 0, bytesFor(count), (byte) -1);
  }

  private static int bytesFor(long bits) {
    return Math.toIntExact((bits + 7) / 8);
  }

  public long[] values() {
    return values;
  }

  /** The upper halves of 128-bit values. */
  public long[] highValues() {
    return highValues;
  }

  public int[] offsets() {
    return offsets;
  }

  public byte[] text(int capacity) {
    if (capacity > text.length) {
      text = new byte[capacity];
    }
    return text;
  }

  public void setNull(int row) {
    validity[row >> 3] &= (byte) ~(1 << (row & 7));
    values[row] = 0;
    highValues[row] = 0;
    nullCount++;
  }

  public FieldVector toFixedWidth(Field field, int bitWidth) {
    int size = bytesFor((long) count * bitWidth);
    try (ArrowBuf valid = copy(validity, bytesFor(count));
        ArrowBuf data = allocator.buffer(size)) {
      ByteBuffer target = data.nioBuffer(0, size).order(LITTLE_ENDIAN);
      if (bitWidth == Long.SIZE) {
        target.asLongBuffer().put(values, 0, count);
      } else {
        putEach(target, bitWidth);
      }
      return load(field, List.of(valid, data));
    }
  }

  private void putEach(ByteBuffer target, int bitWidth) {
    for (int i = 0; i < count; i++) {
      switch (bitWidth) {
        case 1 -> {
          int earlier = (i & 7) == 0 ? 0 : target.get(i >> 3);
          target.put(i >> 3, (byte) (earlier | values[i] << (i & 7)));
        }
        case 8 -> target.put((byte) values[i]);
        case 16 -> target.putShort((short) values[i]);
        case 32 -> target.putInt((int) values[i]);
        default -> target.putLong(values[i]).putLong(highValues[i]);
      }
    }
  }

  public FieldVector toText(Field field) {
    int offsetBytes = (count + 1) * Integer.BYTES;
    try (ArrowBuf valid = copy(validity, bytesFor(count));
        ArrowBuf ends = allocator.buffer(offsetBytes);
        ArrowBuf data = copy(text, offsets[count])) {
      ends.nioBuffer(0, offsetBytes).order(LITTLE_ENDIAN).asIntBuffer().put(offsets, 0, count + 1);
      return load(field, List.of(valid, ends, data));
    }
  }

  private ArrowBuf copy(byte[] bytes, int length) {
    ArrowBuf buffer = allocator.buffer(length);
    buffer.setBytes(0, bytes, 0, length);
    return buffer;
  }

  private FieldVector load(Field field, List<ArrowBuf> buffers) {
    FieldVector vector = field.createVector(allocator);
    vector.loadFieldBuffers(new ArrowFieldNode(count, nullCount), buffers);
    return vector;
  }
}
