package dev.sluice.formats.ipc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * What an output knows of one dictionary. A stream sends it again when it changes. A file may hold
 * it only once, and some readers take no deltas, so there the batches' dictionaries are merged.
 */
final class WrittenDictionary implements AutoCloseable {
  private static final Object NULL = new Object();

  private final Field field;
  private final BufferAllocator allocator;

  /** A copy of the last dictionary: a caller may refill its vector in place. */
  private List<MemorySegment> lastBuffers = List.of();

  private List<Integer> lastLengths = List.of();

  private final List<Body> merged = new ArrayList<>();
  private final Map<Object, Integer> indexOfValue = new HashMap<>();
  private int size;
  private int @Nullable [] mapping;

  WrittenDictionary(Field field, BufferAllocator allocator) {
    this.field = field;
    this.allocator = allocator;
  }

  /** Whether these values differ from those of the last call. */
  boolean changesTo(FieldVector values) {
    try (ArrowRecordBatch batch = Body.unload(values)) {
      List<Integer> lengths = batch.getNodes().stream().map(ArrowFieldNode::getLength).toList();
      List<MemorySegment> buffers =
          batch.getBuffers().stream().map(WrittenDictionary::writtenPart).toList();
      boolean same =
          lengths.equals(lastLengths)
              && buffers.size() == lastBuffers.size()
              && IntStream.range(0, buffers.size())
                  .allMatch(i -> buffers.get(i).mismatch(lastBuffers.get(i)) < 0);
      if (!same) {
        lastLengths = lengths;
        lastBuffers =
            buffers.stream().map(b -> MemorySegment.ofArray(b.toArray(JAVA_BYTE))).toList();
      }
      return !same;
    }
  }

  private static MemorySegment writtenPart(ArrowBuf buffer) {
    return Segments.of(buffer).asSlice(0, buffer.writerIndex());
  }

  /** The merged index of each value last given to {@link #merge}; null if it is the same. */
  int @Nullable [] mapping() {
    return mapping;
  }

  /** Adds the values that are new. {@code mappings} are those of the dictionaries inside it. */
  void merge(FieldVector values, LongFunction<int @Nullable []> mappings) {
    if (size > 0 && indexOfValue.isEmpty()) {
      indexFirstDictionary();
    }
    int count = values.getValueCount();
    int[] indices = new int[count];
    int[] fresh = new int[count];
    int freshCount = 0;
    boolean moved = false;
    for (int i = 0; i < count; i++) {
      Object key = size == 0 ? null : key(values, i);
      Integer known = key == null ? null : indexOfValue.putIfAbsent(key, size + freshCount);
      indices[i] = known == null ? size + freshCount : known;
      moved |= indices[i] != i;
      if (known == null) {
        fresh[freshCount++] = i;
      }
    }
    mapping = moved ? indices : null;
    if (freshCount > 0) {
      append(values, Arrays.copyOf(fresh, freshCount), mappings);
    }
  }

  /** Most files have one dictionary throughout, which then is never hashed. */
  private void indexFirstDictionary() {
    Body first = merged.getFirst();
    try (FieldVector values = first.load(0, 0, first.rowCount())) {
      for (int i = 0; i < first.rowCount(); i++) {
        Object key = key(values, i);
        if (key != null) {
          indexOfValue.putIfAbsent(key, i);
        }
      }
    }
  }

  /** Null for a nested value, which is added again: a dictionary may hold a value twice. */
  private static @Nullable Object key(FieldVector values, int index) {
    if (!values.getChildrenFromFields().isEmpty()) {
      return null;
    }
    if (values.isNull(index)) {
      return NULL;
    }
    return switch (values) {
      case VariableWidthFieldVector bytes -> ByteBuffer.wrap(bytes.get(index));
      case BaseFixedWidthVector fixed when fixed.getTypeWidth() > 0 -> {
        byte[] bytes = new byte[fixed.getTypeWidth()];
        fixed.getDataBuffer().getBytes((long) index * bytes.length, bytes);
        yield ByteBuffer.wrap(bytes);
      }
      default -> values.getObject(index);
    };
  }

  private void append(FieldVector values, int[] rows, LongFunction<int @Nullable []> mappings) {
    int count = values.getValueCount();
    VectorSchemaRoot all = new VectorSchemaRoot(List.of(values.getField()), List.of(values), count);
    try (Filtered copy = Selection.fromIndices(rows, count).gather(all, allocator);
        Outgoing part =
            new Outgoing(Body.unload(copy.rows().getVector(0)), List.of(field), allocator)) {
      part.compactViews();
      part.remap(mappings);
      merged.add(new Body(part.toBatch(Compression.NONE), List.of(field), allocator));
    }
    size = Math.addExact(size, rows.length);
  }

  /** All merged values as one vector, which the caller closes. */
  FieldVector mergedValues() {
    return Body.join(merged, field, allocator).load(0, 0, size);
  }

  @Override
  public void close() {
    merged.forEach(Body::close);
    merged.clear();
  }
}
