package dev.sluice.internal.gather;

import dev.sluice.DataException;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Segments;
import dev.sluice.internal.Vectors;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** The buffers of one gathered vector, in Arrow's order, with those of its children. */
final class Output {
  final List<ArrowBuf> buffers = new ArrayList<>(3);
  final List<Output> children = new ArrayList<>();
  final int length;

  Output(int length) {
    this.length = length;
  }

  /** Adds the next buffer, and returns it for writing. */
  MemorySegment add(ArrowBuf buffer) {
    buffers.add(buffer);
    return Segments.of(buffer);
  }

  MemorySegment segment(int buffer) {
    return Segments.of(buffers.get(buffer));
  }

  /** Hands the buffers to a vector, which takes references of its own. */
  void loadInto(FieldVector target) {
    FieldVector vector = Vectors.storage(target);
    List<FieldVector> childVectors = vector.getChildrenFromFields();
    if (childVectors.size() != children.size()) {
      throw new DataException(
          "column "
              + Fields.name(vector.getField())
              + " has "
              + children.size()
              + " children, but its field gives "
              + childVectors.size()
              + "; call syncSchema() on the batch");
    }
    // Vectors count their NULLs when asked, and ignore this count if given a validity buffer.
    vector.loadFieldBuffers(new ArrowFieldNode(length, 0), buffers);
    for (int i = 0; i < children.size(); i++) {
      children.get(i).loadInto(childVectors.get(i));
    }
  }
}
