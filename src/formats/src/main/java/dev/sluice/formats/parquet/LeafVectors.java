package dev.sluice.formats.parquet;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.hardwood.internal.reader.Dictionary.ByteArrayDictionary;
import dev.hardwood.reader.ParquetReadException;
import dev.sluice.DataException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Copies decoded values into an Arrow vector. */
final class LeafVectors {
  private LeafVectors() {}

  static void fill(
      FieldVector vector, Entries values, long @Nullable [] validity, BufferAllocator allocator) {
    ArrowType type = vector.getField().getType();
    if (type instanceof ArrowType.Null) {
      vector.loadFieldBuffers(new ArrowFieldNode(values.size, values.size), List.of());
      return;
    }
    try (Buffers out = new Buffers(values.size, validity, allocator)) {
      if (values.dictionary != null && isVariableWidth(type)) {
        decode((int[]) values.data, values.dictionary, out);
      } else if (type instanceof ArrowType.Decimal decimal
          && (values.dictionary != null || values.data instanceof byte[][])) {
        add(Decimals.words(values, decimal.getBitWidth() / Long.SIZE), out);
      } else if (values.dictionary != null) {
        fromBytes(values.byteArrays(0, values.size), type, out);
      } else {
        switch (values.data) {
          case int[] ints -> fromInts(ints, type, out);
          case long[] longs -> fromLongs(longs, type, out);
          case double[] doubles ->
              MemorySegment.copy(
                  doubles, 0, out.add(8L * values.size), JAVA_DOUBLE_UNALIGNED, 0, values.size);
          case float[] floats ->
              MemorySegment.copy(
                  floats, 0, out.add(4L * values.size), JAVA_FLOAT_UNALIGNED, 0, values.size);
          case boolean[] booleans -> fromBooleans(booleans, out);
          default -> fromBytes((byte[][]) values.data, type, out);
        }
      }
      out.loadInto(vector);
    }
  }

  static boolean isVariableWidth(ArrowType type) {
    return type instanceof ArrowType.Utf8 || type instanceof ArrowType.Binary;
  }

  /** Fills two vectors with a column that stays encoded. */
  static void fillEncoded(
      FieldVector indices,
      FieldVector entries,
      Entries values,
      ByteArrayDictionary dictionary,
      BufferAllocator allocator) {
    try (Buffers out = new Buffers(values.size, values.validity(), allocator)) {
      out.add((int[]) values.data);
      out.loadInto(indices);
    }
    try (Buffers out = new Buffers(dictionary.size(), null, allocator)) {
      out.add(dictionary.entryOffsets());
      add(dictionary.entryBytes(), dictionary.entryBytes().length, out);
      out.loadInto(entries);
    }
  }

  private static void add(byte[] bytes, int length, Buffers out) {
    MemorySegment.copy(bytes, 0, out.add(length), JAVA_BYTE, 0, length);
  }

  private static void decode(int[] indices, ByteArrayDictionary dictionary, Buffers out) {
    int[] starts = dictionary.entryOffsets();
    int[] offsets = new int[indices.length + 1];
    long total = 0;
    for (int i = 0; i < indices.length; i++) {
      int index = indices[i];
      total += index < 0 ? 0 : starts[index + 1] - starts[index];
      offsets[i + 1] = (int) total;
    }
    byte[] entries = dictionary.entryBytes();
    byte[] bytes = new byte[checked(total)];
    for (int i = 0; i < indices.length; i++) {
      if (indices[i] >= 0) {
        System.arraycopy(
            entries, starts[indices[i]], bytes, offsets[i], offsets[i + 1] - offsets[i]);
      }
    }
    out.add(offsets);
    add(bytes, bytes.length, out);
  }

  private static int checked(long bytes) {
    if (bytes > Integer.MAX_VALUE - 8) {
      throw new DataException("its neighbouring values exceed 2 GB together");
    }
    return (int) bytes;
  }

  private static void fromInts(int[] values, ArrowType type, Buffers out) {
    if (type instanceof ArrowType.Decimal) {
      long[] wide = new long[values.length];
      for (int i = 0; i < values.length; i++) {
        wide[i] = values[i];
      }
      fromLongs(wide, type, out);
    } else if (type instanceof ArrowType.Int integer && integer.getBitWidth() < Integer.SIZE) {
      narrow(values, integer.getBitWidth(), integer.getIsSigned(), out);
    } else {
      out.add(values);
    }
  }

  private static void narrow(int[] values, int bits, boolean signed, Buffers out) {
    MemorySegment to = out.add((long) values.length * bits / Byte.SIZE);
    int half = 1 << (bits - 1);
    for (int i = 0; i < values.length; i++) {
      int value = values[i];
      // Some writers store an unsigned value with its top bit repeated.
      if (value < -half || value >= (signed ? half : 2 * half)) {
        throw new ParquetReadException(value + " is no " + bits + "-bit integer");
      }
      if (bits == Byte.SIZE) {
        to.set(JAVA_BYTE, i, (byte) value);
      } else {
        to.setAtIndex(JAVA_SHORT_UNALIGNED, i, (short) value);
      }
    }
  }

  private static void fromLongs(long[] values, ArrowType type, Buffers out) {
    long[] words = values;
    if (type instanceof ArrowType.Decimal decimal) {
      int width = decimal.getBitWidth() / Long.SIZE;
      words = new long[Math.multiplyExact(values.length, width)];
      for (int i = 0; i < values.length; i++) {
        words[i * width] = values[i];
        for (int high = 1; high < width; high++) {
          words[i * width + high] = values[i] >> 63;
        }
      }
    }
    add(words, out);
  }

  private static void add(long[] words, Buffers out) {
    MemorySegment to = out.add((long) words.length * Long.BYTES);
    MemorySegment.copy(words, 0, to, JAVA_LONG_UNALIGNED, 0, words.length);
  }

  private static void fromBooleans(boolean[] values, Buffers out) {
    byte[] bits = new byte[Math.ceilDiv(values.length, Byte.SIZE)];
    for (int i = 0; i < values.length; i++) {
      bits[i >>> 3] |= (byte) ((values[i] ? 1 : 0) << (i & 7));
    }
    add(bits, bits.length, out);
  }

  private static void fromBytes(byte[][] values, ArrowType type, Buffers out) {
    switch (type) {
      case ArrowType.FixedSizeBinary fixed -> fixedWidth(values, fixed.getByteWidth(), out);
      case ArrowType.FloatingPoint _ -> fixedWidth(values, Short.BYTES, out);
      case ArrowType.Interval _ -> intervals(values, out);
      case ArrowType.Timestamp timestamp -> {
        long[] counts = new long[values.length];
        Arrays.setAll(
            counts, i -> values[i] == null ? 0 : Int96.count(values[i], timestamp.getUnit()));
        fromLongs(counts, type, out);
      }
      default -> variableWidth(values, out);
    }
  }

  private static void variableWidth(byte[][] values, Buffers out) {
    int[] offsets = new int[values.length + 1];
    long total = 0;
    for (int i = 0; i < values.length; i++) {
      total += values[i] == null ? 0 : values[i].length;
      offsets[i + 1] = (int) total;
    }
    byte[] bytes = new byte[checked(total)];
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) {
        System.arraycopy(values[i], 0, bytes, offsets[i], values[i].length);
      }
    }
    out.add(offsets);
    add(bytes, bytes.length, out);
  }

  private static void fixedWidth(byte[][] values, int width, Buffers out) {
    byte[] bytes = new byte[checked((long) values.length * width)];
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) {
        System.arraycopy(values[i], 0, bytes, i * width, width);
      }
    }
    add(bytes, bytes.length, out);
  }

  /** Months, days and milliseconds become months, days and nanoseconds. */
  private static void intervals(byte[][] values, Buffers out) {
    MemorySegment to = out.add(16L * values.length).fill((byte) 0);
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) {
        MemorySegment from = MemorySegment.ofArray(values[i]);
        long millis = Integer.toUnsignedLong(from.get(JAVA_INT_UNALIGNED, 8));
        MemorySegment.copy(from, 0, to, 16L * i, 8);
        to.set(JAVA_LONG_UNALIGNED, 16L * i + 8, millis * 1_000_000);
      }
    }
  }
}
