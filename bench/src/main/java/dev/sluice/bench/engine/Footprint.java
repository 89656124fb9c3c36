package dev.sluice.bench.engine;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;

/** The cache lines that a case must read, each counted once, and the bytes that it must write. */
final class Footprint {
  private final Map<ArrowBuf, BitSet> lines = new LinkedHashMap<>();
  private long outputBits;

  /** Notes that a step reads these rows. */
  void read(FieldVector vector, BitSet rows) {
    visit(vector, rows);
  }

  /** Notes that these rows are read, and written to the output. */
  void gather(FieldVector vector, BitSet rows) {
    outputBits += visit(vector, rows);
  }

  long outputBytes() {
    return outputBits / Byte.SIZE;
  }

  @SuppressWarnings("restricted") // The segment ends where the buffer does.
  List<Lines> lines() {
    return lines.entrySet().stream()
        .map(
            entry -> {
              ArrowBuf buffer = entry.getKey();
              long lead = buffer.memoryAddress() % Lines.BYTES;
              return new Lines(
                  MemorySegment.ofAddress(buffer.memoryAddress() - lead)
                      .reinterpret(lead + buffer.capacity()),
                  entry.getValue().stream().toArray());
            })
        .toList();
  }

  /** Marks the lines that hold {@code rows}, and returns the bits that a copy of them takes. */
  private long visit(FieldVector vector, BitSet rows) {
    if (vector instanceof RunEndEncodedVector runs) {
      BitSet touched = new BitSet();
      forEachRun(
          rows,
          (from, to) ->
              touched.set(runs.getPhysicalIndex(from), runs.getPhysicalIndex(to - 1) + 1));
      return visit(runs.getRunEndsVector(), touched) + visit(runs.getValuesVector(), touched);
    }
    long validity = vector.getNullCount() == 0 ? 0 : mark(vector.getValidityBuffer(), rows, 1);
    return validity
        + switch (vector) {
          case BitVector v -> mark(v.getDataBuffer(), rows, 1);
          case BaseFixedWidthVector v -> mark(v.getDataBuffer(), rows, v.getTypeWidth() * 8L);
          // The bytes behind long views are shared, not copied.
          case BaseVariableWidthViewVector v -> mark(v.getDataBuffer(), rows, 128);
          case BaseVariableWidthVector v -> mark(v.getOffsetBuffer(), rows, 32) + markText(v, rows);
          case BaseLargeVariableWidthVector v ->
              mark(v.getOffsetBuffer(), rows, 64) + markText(v, rows);
          case ListVector v -> {
            BitSet items = new BitSet();
            forEachRun(rows, (from, to) -> items.set((int) offset(v, from), (int) offset(v, to)));
            yield mark(v.getOffsetBuffer(), rows, 32) + visit(v.getDataVector(), items);
          }
          case StructVector v ->
              v.getChildrenFromFields().stream().mapToLong(child -> visit(child, rows)).sum();
          default -> throw new IllegalArgumentException("No floor for " + vector.getField());
        };
  }

  private long mark(ArrowBuf buffer, BitSet rows, long bitsPerRow) {
    BitSet marked = linesOf(buffer);
    forEachRun(
        rows,
        (from, to) -> markBytes(buffer, marked, from * bitsPerRow / 8, (to * bitsPerRow + 7) / 8));
    return rows.cardinality() * bitsPerRow;
  }

  private long markText(FieldVector text, BitSet rows) {
    ArrowBuf data = text.getDataBuffer();
    BitSet marked = linesOf(data);
    long[] bytes = {0};
    forEachRun(
        rows,
        (from, to) -> {
          markBytes(data, marked, offset(text, from), offset(text, to));
          bytes[0] += offset(text, to) - offset(text, from);
        });
    return bytes[0] * Byte.SIZE;
  }

  private BitSet linesOf(ArrowBuf buffer) {
    return lines.computeIfAbsent(buffer, _ -> new BitSet());
  }

  private static void markBytes(ArrowBuf buffer, BitSet marked, long from, long to) {
    if (from < to) {
      long lead = buffer.memoryAddress() % Lines.BYTES;
      marked.set((int) ((lead + from) / Lines.BYTES), (int) ((lead + to - 1) / Lines.BYTES) + 1);
    }
  }

  private static long offset(FieldVector vector, int row) {
    return vector instanceof BaseLargeVariableWidthVector
        ? vector.getOffsetBuffer().getLong((long) row * Long.BYTES)
        : vector.getOffsetBuffer().getInt((long) row * Integer.BYTES);
  }

  private interface Run {
    void accept(int from, int to);
  }

  private static void forEachRun(BitSet rows, Run action) {
    for (int from = rows.nextSetBit(0); from >= 0; ) {
      int to = rows.nextClearBit(from);
      action.accept(from, to);
      from = rows.nextSetBit(to);
    }
  }
}
