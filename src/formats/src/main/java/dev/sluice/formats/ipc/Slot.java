package dev.sluice.formats.ipc;

import dev.sluice.internal.Fields;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Where a field's parts stand in the flat lists of a record batch.
 *
 * @param node the index of its length and null count
 * @param buffer the index of its first buffer
 * @param bufferCount how many buffers it has, without its children's
 */
record Slot(Field field, int node, int buffer, int bufferCount, List<Slot> children) {

  /** The slots of a batch's columns. */
  static List<Slot> of(List<Field> fields, ArrowRecordBatch batch) {
    Cursor cursor = new Cursor(batch);
    List<Slot> slots = cursor.next(fields);
    Damage.unless(
        cursor.node == batch.getNodes().size() && cursor.buffer == batch.getBuffers().size(),
        "a batch does not match the schema");
    return slots;
  }

  /** The slots and all below them, in the order of the batch. */
  static List<Slot> flatten(List<Slot> slots) {
    List<Slot> all = new ArrayList<>();
    for (Slot slot : slots) {
      all.add(slot);
      all.addAll(flatten(slot.children));
    }
    return all;
  }

  static boolean isView(Field field) {
    ArrowType type = Fields.storage(field.getType());
    return type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView;
  }

  private static final class Cursor {
    private final ArrowRecordBatch batch;
    private int node;
    private int buffer;
    private int view;

    Cursor(ArrowRecordBatch batch) {
      this.batch = batch;
    }

    List<Slot> next(List<Field> fields) {
      List<Slot> slots = new ArrayList<>(fields.size());
      for (Field field : fields) {
        int count = TypeLayout.getTypeBufferCount(Fields.storage(field.getType()));
        if (isView(field)) {
          long data = batch.getVariadicBufferCounts().get(view++);
          Damage.unless(data >= 0 && data < batch.getBuffers().size(), "buffers are missing");
          count += (int) data;
        }
        int first = buffer;
        buffer += count;
        slots.add(new Slot(field, node++, first, count, next(field.getChildren())));
      }
      return slots;
    }
  }
}
