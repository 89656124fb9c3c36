package dev.sluice.internal.expression;

import dev.sluice.DataException;
import dev.sluice.Filtered;
import dev.sluice.Selection;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Vectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Computes one expression into a new vector. */
public final class OutputColumn {
  private final Field field;
  private final Expr expression;
  private final Program program;

  /** Takes the field that the vector is to have, whose Arrow type holds the expression's. */
  public OutputColumn(Field field, Expr expression) {
    this.field = field;
    this.expression = expression;
    program = new Program(expression);
  }

  public Field field() {
    return field;
  }

  public FieldVector evaluate(Inputs batch, int rowCount, BufferAllocator allocator) {
    FieldVector vector = Vectors.create(field, allocator);
    try {
      FieldVector source = unchanged(batch, rowCount);
      if (source == null) {
        compute(batch, rowCount, vector);
      } else {
        try (Filtered copy =
            Selection.all(rowCount).gather(VectorSchemaRoot.of(source), allocator)) {
          copy.rows().getVector(0).makeTransferPair(vector).transfer();
        }
      }
      return vector;
    } catch (RuntimeException e) {
      vector.close();
      throw e;
    }
  }

  /** The vector to copy whole, if this is a flat column that already has the field's layout. */
  private @Nullable FieldVector unchanged(Inputs batch, int rowCount) {
    if (!(expression instanceof Expr.Input input) || !input.type().isAtomic()) {
      return null;
    }
    FieldVector source = batch.column(input.column()).vector();
    return source.getField().getType().equals(field.getType())
            && source.getField().getDictionary() == null
            && source.getValueCount() == rowCount
        ? source
        : null;
  }

  private void compute(Inputs batch, int rowCount, FieldVector vector) {
    vector.setInitialCapacity(rowCount);
    vector.allocateNew();
    ColumnWriter writer = ColumnWriter.of(vector);
    Program.Run run = program.borrow();
    for (int start = 0; start < rowCount; start += run.rows().count) {
      run.rows().range(batch, start, Math.min(program.stride(), rowCount - start));
      Slots result = run.evaluateUnpacked();
      for (int i = 0; i < run.rows().count; i++) {
        if (result.failed(i)) {
          throw new DataException(
              "column " + Fields.name(field) + ": " + result.reason(i), (long) start + i);
        }
        writer.writeIfPresent(result, i, start + i);
      }
    }
    program.giveBack(run);
    vector.setValueCount(rowCount);
  }
}
