package dev.sluice.formats.ipc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * What an output knows of one dictionary. A stream sends it again when it changes. A file may hold
 * it only once, and some readers take no deltas, so there the batches' dictionaries are merged.
 */
final class WrittenDictionary implements AutoCloseable {
  private final Field field;
  private final BufferAllocator allocator;

  private final Snapshot last = new Snapshot();
  private final Snapshot lastReserved = new Snapshot();
  private final GrowingDictionary merged;
  private final ValueNumbers numbers = new ValueNumbers();

  /** The merged values that some row has. Only {@link #reserve} adds others. */
  private final BitSet used = new BitSet();

  private int size;
  private int @Nullable [] mapping;

  WrittenDictionary(Field field, BufferAllocator allocator) {
    this.field = field;
    this.allocator = allocator;
    merged = new GrowingDictionary(field, allocator);
  }

  /** Whether these values differ from those of the last call. */
  boolean changesTo(FieldVector values) {
    return last.changesTo(values);
  }

  /** The merged index of each value last given to {@link #merge}; null if it is the same. */
  int @Nullable [] mapping() {
    return mapping;
  }

  /** Gives all values of an ordered dictionary their places, before rows bring some of them. */
  void reserve(FieldVector values) {
    if (lastReserved.changesTo(values)) {
      var _ = add(values, Layouts.stored(values), _ -> null);
    }
  }

  /** Adds the values that are new. {@code mappings} are those of the dictionaries inside it. */
  void merge(
      FieldVector values, DictionaryProvider inner, LongFunction<int @Nullable []> mappings) {
    int[] indices = add(values, Layouts.ofDictionary(values, inner), mappings);
    Arrays.stream(indices).forEach(used::set);
    mapping = IntStream.range(0, indices.length).allMatch(i -> indices[i] == i) ? null : indices;
  }

  private int[] add(FieldVector vector, Values values, LongFunction<int @Nullable []> mappings) {
    int[] indices = numbers.of(values);
    int[] fresh = new int[indices.length];
    int count = 0;
    for (int i = 0; i < indices.length; i++) {
      if (indices[i] == size + count) {
        fresh[count++] = i;
      }
    }
    if (count > 0) {
      try (Filtered copy = pick(vector, Arrays.copyOf(fresh, count));
          Outgoing part =
              new Outgoing(Body.unload(copy.rows().getVector(0)), List.of(field), allocator)) {
        part.remap(mappings);
        merged.add(new Body(part.toBatch(Compression.NONE), List.of(field), allocator));
      }
      size += count;
    }
    return indices;
  }

  private Filtered pick(FieldVector values, int[] rows) {
    return Selection.fromIndices(rows, values.getValueCount())
        .gather(VectorSchemaRoot.of(values), allocator);
  }

  /** The merged values that rows have, as one column. {@link #mapping} then leads to these. */
  Filtered finish() {
    int[] kept = used.stream().toArray();
    int[] places = new int[size];
    for (int i = 0; i < kept.length; i++) {
      places[kept[i]] = i;
    }
    mapping = kept.length == size ? null : places;
    try (FieldVector values = merged.values().load(0, 0, size)) {
      return pick(values, kept);
    }
  }

  @Override
  public void close() {
    merged.close();
  }

  /** A copy of a dictionary: a caller may refill its vector in place. */
  private static final class Snapshot {
    private List<MemorySegment> lastBuffers = List.of();
    private List<Integer> lastLengths = List.of();

    boolean changesTo(FieldVector values) {
      try (ArrowRecordBatch batch = Body.unload(values)) {
        List<Integer> lengths = batch.getNodes().stream().map(ArrowFieldNode::getLength).toList();
        List<MemorySegment> buffers =
            batch.getBuffers().stream().map(Snapshot::writtenPart).toList();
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
  }
}
