package dev.sluice.formats.ipc;

import dev.sluice.internal.Vectors;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.VectorAppender;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary that comes in parts. Each is appended once, past the end of what earlier readers of
 * its values see. Closing it makes it empty again.
 */
final class GrowingDictionary implements AutoCloseable {
  private final Field field;
  private final BufferAllocator allocator;

  /** All values, unless parts have come since they were asked for. */
  private @Nullable Body values;

  /** Null so long as there is one part, which is not copied. */
  private @Nullable FieldVector joined;

  GrowingDictionary(Field field, BufferAllocator allocator) {
    this.field = field;
    this.allocator = allocator;
  }

  /** Takes over a part, even if it throws. */
  void add(Body part) {
    if (values == null && joined == null) {
      values = part;
      return;
    }
    try (part;
        Body earlier = values) {
      values = null;
      if (earlier != null && joined == null) {
        append(earlier);
      }
      append(part);
    }
  }

  private void append(Body part) {
    try (FieldVector more = part.load(0, 0, part.rowCount())) {
      more.validateFull(); // The appender trusts offsets.
      var _ = more.accept(new VectorAppender(joined()), null);
    }
  }

  private FieldVector joined() {
    if (joined == null) {
      joined = Vectors.create(field, allocator);
      joined.setInitialCapacity(1);
      joined.allocateNew();
    }
    return joined;
  }

  /** The values so far. Whoever keeps them past the next call retains them. */
  Body values() {
    if (values == null) {
      values = new Body(Body.unload(joined()), List.of(field), allocator);
    }
    return values;
  }

  @Override
  public void close() {
    try (Body _ = values;
        FieldVector _ = joined) {
      values = null;
      joined = null;
    }
  }
}
