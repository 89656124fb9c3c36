package dev.sluice.formats.ipc;

import dev.sluice.internal.Fields;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Points a vector at a range of a batch's rows. Arrow's own loader takes only whole batches, trusts
 * the lengths it is told, and may write to its buffers, which a mapped file does not allow.
 */
final class SliceLoader {
  private final Body body;
  private final BufferAllocator allocator;

  SliceLoader(Body body, BufferAllocator allocator) {
    this.body = body;
    this.allocator = allocator;
  }

  /** Whether a range of the rows can be loaded without touching the others. */
  static boolean canSlice(Field field) {
    return !pointsAnywhereInChildren(Fields.storage(field.getType()))
        && field.getChildren().stream().allMatch(SliceLoader::canSlice);
  }

  private static boolean pointsAnywhereInChildren(ArrowType type) {
    return type instanceof ArrowType.RunEndEncoded
        || type instanceof ArrowType.ListView
        || type instanceof ArrowType.LargeListView
        || (type instanceof ArrowType.Union union && union.getMode() == UnionMode.Dense);
  }

  /** {@code from} is a multiple of 8, so that bitmaps start on a byte. */
  void load(FieldVector vector, Slot slot, long from, long to) {
    ArrowFieldNode node = body.node(slot);
    Damage.unless(
        0 <= from && from <= to && to <= node.getLength(), "a nested column is too short");
    ArrowType type = Fields.storage(slot.field().getType());
    Rows rows = new Rows(vector, slot, from, to);
    switch (type.getTypeID()) {
      case Null -> rows.load();
      case Utf8, Binary -> rows.loadBytes(Integer.BYTES);
      case LargeUtf8, LargeBinary -> rows.loadBytes(Long.BYTES);
      case Utf8View, BinaryView -> rows.loadViews();
      case List, Map -> rows.loadLists(Integer.BYTES);
      case LargeList -> rows.loadLists(Long.BYTES);
      case ListView, LargeListView -> {
        int bits = type instanceof ArrowType.ListView ? Integer.SIZE : Long.SIZE;
        rows.loadWholeChildren();
        rows.load(rows.validity(), rows.values(1, bits), rows.values(2, bits));
      }
      case FixedSizeList -> {
        int size = ((ArrowType.FixedSizeList) type).getListSize();
        rows.loadChildren(from * size, to * size);
        rows.load(rows.validity());
      }
      case Struct -> {
        rows.loadChildren(from, to);
        rows.load(rows.validity());
      }
      case Union -> {
        if (pointsAnywhereInChildren(type)) {
          rows.loadWholeChildren();
          rows.load(rows.values(0, Byte.SIZE), rows.values(1, Integer.SIZE));
        } else {
          rows.loadChildren(from, to);
          rows.load(rows.values(0, Byte.SIZE));
        }
      }
      case RunEndEncoded -> {
        rows.loadWholeChildren();
        rows.load();
      }
      default -> {
        int bits = TypeLayout.getTypeLayout(type).getBufferLayouts().get(1).getTypeBitWidth();
        rows.load(rows.validity(), rows.values(1, bits));
      }
    }
  }

  private static ArrowBuf slice(ArrowBuf buffer, long start, long end) {
    Damage.unless(0 <= start && start <= end && end <= buffer.capacity(), "a buffer is too short");
    return buffer.slice(start, end - start);
  }

  private static long offset(ArrowBuf offsets, long index, int width) {
    return width == Long.BYTES ? offsets.getLong(index * width) : offsets.getInt(index * width);
  }

  private final class Rows {
    private final FieldVector vector;
    private final Slot slot;
    private final long from;
    private final long to;

    Rows(FieldVector vector, Slot slot, long from, long to) {
      this.vector = vector;
      this.slot = slot;
      this.from = from;
      this.to = to;
    }

    void load(ArrowBuf... buffers) {
      long nulls = Math.min(body.node(slot).getNullCount(), to - from);
      vector.loadFieldBuffers(new ArrowFieldNode(to - from, nulls), List.of(buffers));
    }

    ArrowBuf validity() {
      int nulls = body.node(slot).getNullCount();
      boolean absent = nulls == 0 || (nulls < 0 && body.buffer(slot, 0).capacity() == 0);
      return absent ? allocator.getEmpty() : values(0, 1);
    }

    ArrowBuf values(int buffer, long bits) {
      return slice(body.buffer(slot, buffer), from * bits / 8, Math.ceilDiv(to * bits, 8));
    }

    /** An empty column may leave out its one offset. */
    ArrowBuf offsets(int width) {
      return from == to
          ? allocator.getEmpty()
          : slice(body.buffer(slot, 1), from * width, (to + 1) * width);
    }

    void loadBytes(int width) {
      ArrowBuf offsets = offsets(width);
      long end = from == to ? 0 : offset(offsets, to - from, width);
      load(validity(), offsets, slice(body.buffer(slot, 2), 0, end));
    }

    void loadViews() {
      List<ArrowBuf> buffers = new ArrayList<>(List.of(validity(), values(1, 128)));
      for (int data = 2; data < slot.bufferCount(); data++) {
        buffers.add(body.buffer(slot, data));
      }
      load(buffers.toArray(ArrowBuf[]::new));
    }

    void loadLists(int width) {
      ArrowBuf offsets = offsets(width);
      long count = to - from;
      if (!canSlice(slot.field())) {
        loadWholeChildren();
        load(validity(), offsets);
        return;
      }
      long start = count == 0 ? 0 : offset(offsets, 0, width) & -8;
      loadChildren(start, count == 0 ? 0 : offset(offsets, count, width));
      if (start == 0) {
        load(validity(), offsets);
        return;
      }
      try (ArrowBuf rebased = allocator.buffer(offsets.capacity())) {
        for (long i = 0; i <= count; i++) {
          if (width == Long.BYTES) {
            rebased.setLong(i * width, offsets.getLong(i * width) - start);
          } else {
            rebased.setInt(i * width, offsets.getInt(i * width) - (int) start);
          }
        }
        load(validity(), rebased);
      }
    }

    void loadChildren(long childFrom, long childTo) {
      for (int i = 0; i < slot.children().size(); i++) {
        FieldVector child = vector.getChildrenFromFields().get(i);
        SliceLoader.this.load(child, slot.children().get(i), childFrom, childTo);
      }
    }

    void loadWholeChildren() {
      for (int i = 0; i < slot.children().size(); i++) {
        Slot child = slot.children().get(i);
        int length = body.node(child).getLength();
        SliceLoader.this.load(vector.getChildrenFromFields().get(i), child, 0, length);
      }
    }
  }
}
