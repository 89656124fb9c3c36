package dev.sluice.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.VectorReader;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/** Places past 2 GB do not overflow. Only the ends of the buffers are touched, so this is cheap. */
@Tag("kernels")
class LargeBufferTest extends ArrowTest {
  private static final int TAIL = 2000;

  @Test
  void fixedWidthValues() {
    int length = (1 << 26) + TAIL;
    try (var vector = new Decimal256Vector("x", allocator, 40, 0);
        ArrowBuf validity = allocator.buffer(length / 8 + 1);
        ArrowBuf data = allocator.buffer(32L * length)) {
      validity.setOne(0L, validity.capacity());
      data.setZero(32L * (length - TAIL), 32L * TAIL);
      IntStream.range(0, TAIL).forEach(i -> data.setLong(32L * (length - TAIL + i), i % 3));
      vector.loadFieldBuffers(new ArrowFieldNode(length, 0), List.of(validity, data));
      VectorSchemaRoot batch =
          new VectorSchemaRoot(List.of(vector.getField()), List.of(vector), length);
      Selection tail =
          Selection.fromRoaring(RoaringBitmap.bitmapOfRange(length - TAIL, length), length);

      try (Filtered result =
          Filter.where("x > 0", "x in [2, 5]").select(batch, tail).gather(batch, allocator)) {
        assertThat(VectorReader.read(result.rows().getVector(0), null))
            .hasSize(TAIL / 3)
            .containsOnly(BigInteger.TWO);
      }
    }
  }

  @Test
  void largeOffsets() {
    long first = (1L << 31) - TAIL;
    try (var vector = new LargeVarCharVector("x", allocator);
        ArrowBuf validity = allocator.buffer(TAIL / 8);
        ArrowBuf offsets = allocator.buffer(8L * (TAIL + 1));
        ArrowBuf data = allocator.buffer(first + 3L * TAIL)) {
      validity.setOne(0L, validity.capacity());
      IntStream.rangeClosed(0, TAIL).forEach(row -> offsets.setLong(8L * row, first + 3L * row));
      IntStream.range(0, TAIL)
          .forEach(
              row ->
                  data.setBytes(first + 3L * row, new byte[] {'a', (byte) ('a' + row % 5), 'z'}));
      vector.loadFieldBuffers(new ArrowFieldNode(TAIL, 0), List.of(validity, offsets, data));
      VectorSchemaRoot batch =
          new VectorSchemaRoot(List.of(vector.getField()), List.of(vector), TAIL);

      try (Filtered result = Filter.where("x contains cz", "x = acz").apply(batch, allocator)) {
        assertThat(VectorReader.read(result.rows().getVector(0), null))
            .hasSize(TAIL / 5)
            .containsOnly("acz");
      }
    }
  }
}
