package dev.sluice.sql;

import dev.sluice.DataException;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Vectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/** Computes one expression into a new vector. */
final class OutputColumn {
  private final Field field;
  private final Program program;

  OutputColumn(String name, Expr expression) {
    field = ArrowTypes.fieldOf(name, ArrowTypes.requireKnown(name, expression.type()));
    program = new Program(expression);
  }

  Field field() {
    return field;
  }

  FieldVector evaluate(Batch batch, int rowCount, BufferAllocator allocator) {
    FieldVector vector = Vectors.create(field, allocator);
    try {
      vector.setInitialCapacity(rowCount);
      vector.allocateNew();
      ColumnWriter writer = ColumnWriter.of(vector);
      Program.Run run = program.borrow();
      for (int start = 0; start < rowCount; start += run.rows().count) {
        run.rows().range(batch, start, Math.min(program.stride(), rowCount - start));
        Slots result = run.evaluate();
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
      return vector;
    } catch (RuntimeException e) {
      vector.close();
      throw e;
    }
  }
}
