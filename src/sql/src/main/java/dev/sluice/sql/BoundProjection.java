package dev.sluice.sql;

import dev.sluice.DataException;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Inputs;
import dev.sluice.internal.expression.OutputColumn;
import dev.sluice.internal.predicate.Batch;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.types.ArrowTypes;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A {@link Projection} checked and planned for one schema. It is immutable and thread-safe. */
public final class BoundProjection {
  private final Schema source;
  private final List<Integer> columns;
  private final List<Binder.Output> selected;
  private final List<OutputColumn> outputs;
  private final Schema schema;

  BoundProjection(Schema source, List<Binder.Output> selected) {
    this.source = source;
    this.selected = List.copyOf(selected);
    columns = Expr.columnsOf(selected.stream().map(Binder.Output::expression).toList());
    outputs =
        selected.stream()
            .map(output -> ArrowTypes.output(output.name(), output.expression()))
            .toList();
    schema = new Schema(outputs.stream().map(OutputColumn::field).toList());
  }

  /** The schema of the result: nullable fields of Spark's types, with no dictionaries. */
  public Schema schema() {
    return schema;
  }

  /** The indices of the source's columns that the expressions read, ascending. */
  public List<Integer> columns() {
    return columns;
  }

  /**
   * The index of the source's column that an output only repeats, or -1. A caller that can use that
   * column as it is need only evaluate the rest, which is {@link #computed()}.
   */
  public int copiedColumn(int output) {
    return copiedColumn(selected.get(output));
  }

  private static int copiedColumn(Binder.Output output) {
    return output.expression() instanceof Expr.Input input && input.path().isEmpty()
        ? input.column()
        : -1;
  }

  /** The list without the outputs that only repeat a column. */
  public BoundProjection computed() {
    return new BoundProjection(
        source, selected.stream().filter(output -> copiedColumn(output) < 0).toList());
  }

  /**
   * Computes the list for every row. The result shares nothing with the batch, and is the caller's
   * to close.
   *
   * @param batch has either all columns of the source, or just {@link #columns()}, in that order
   * @throws DataException for the first row in which an expression fails
   */
  public VectorSchemaRoot evaluate(
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries,
      BufferAllocator allocator) {
    var checked = new Batch(source, columns, batch, dictionaries);
    Inputs input =
        new Inputs(columns, columns.stream().map(checked::vector).toList(), dictionaries, true);
    List<FieldVector> vectors = new ArrayList<>();
    int rows = batch.getRowCount();
    DataException first = null;
    try {
      for (OutputColumn output : outputs) {
        try {
          vectors.add(output.evaluate(input, rows, allocator));
        } catch (DataException e) {
          // A later column may still fail in an earlier row.
          first = e;
          rows = (int) Math.max(0, e.rowIndex());
        }
      }
      if (first != null) {
        throw first;
      }
      return new VectorSchemaRoot(schema, vectors, rows);
    } catch (RuntimeException e) {
      vectors.forEach(FieldVector::close);
      throw e;
    }
  }
}
