package dev.sluice.spark.internal.batch;

import dev.sluice.Selection;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.arrow.ArrowFieldWriter;
import org.apache.spark.sql.execution.arrow.ArrowWriter$;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Shows one column of each batch to the kernel, by the cheapest way that its source allows. */
final class ArrowColumn implements AutoCloseable {
  private static final InternalRow NULL_CELL = new GenericInternalRow(1);

  private final Field field;
  private final int ordinal;
  private final FieldVector copy;
  private final ArrowFieldWriter writer;
  private final @Nullable TextCopier texts;
  private @Nullable FieldVector borrowed;
  private @Nullable FieldVector loaded;

  ArrowColumn(
      Field field, int ordinal, MapDictionaryProvider dictionaries, BufferAllocator allocator) {
    this.field = field;
    this.ordinal = ordinal;
    copy = field.createVector(allocator);
    writer = ArrowWriter$.MODULE$.createFieldWriter(copy);
    texts =
        copy instanceof BaseVariableWidthVector plain ? new TextCopier(plain, dictionaries) : null;
  }

  /** The column of a batch. It holds at least the live rows, until it is unloaded. */
  FieldVector load(ColumnarBatch batch, LiveRows live) {
    if (loaded != null) {
      return loaded;
    }
    ColumnVector source = batch.column(ordinal);
    if (source instanceof ArrowColumnVector arrow
        && arrow.getValueVector() instanceof FieldVector vector
        && storesAlike(vector.getField())) {
      loaded = borrow(vector);
    } else if (source instanceof WritableColumnVector missing && missing.isAllNull()) {
      return load(batch::getRow, live);
    } else if (texts != null) {
      loaded = texts.copy(source, live);
    } else if (copy instanceof BaseFixedWidthVector fixed
        && NumberCopier.copy(source, live, fixed)) {
      loaded = copy;
    } else {
      return load(batch::getRow, live);
    }
    return loaded;
  }

  /** The same from rows, through Spark's own writer, which takes any type. */
  FieldVector load(IntFunction<InternalRow> rows, LiveRows live) {
    if (loaded == null) {
      Selection selection = live.selection();
      writer.reset();
      for (int row = 0; row < live.total(); row++) {
        if (selection == null || selection.contains(row)) {
          writer.write(rows.apply(row), ordinal);
        } else {
          writer.write(NULL_CELL, 0);
        }
      }
      writer.finish();
      loaded = copy;
    }
    return loaded;
  }

  private boolean storesAlike(Field source) {
    if (source.getDictionary() != null || !field.getChildren().isEmpty()) {
      return false;
    }
    if (source.getType() instanceof ArrowType.Timestamp theirs
        && field.getType() instanceof ArrowType.Timestamp ours) {
      return theirs.getUnit() == ours.getUnit();
    }
    return source.getType().equals(field.getType());
  }

  /** The source's buffers, under the name and the zone that the steps were bound to. */
  private FieldVector borrow(FieldVector source) {
    if (source.getName().equals(field.getName())
        && source.getField().getType().equals(field.getType())) {
      return source;
    }
    FieldVector view = field.createVector(source.getAllocator());
    borrowed = view;
    view.loadFieldBuffers(
        new ArrowFieldNode(source.getValueCount(), source.getNullCount()),
        source.getFieldBuffers());
    return view;
  }

  /** Lets go of the batch, whose source may want its memory back. */
  void unload() {
    loaded = null;
    if (borrowed != null) {
      borrowed.close();
      borrowed = null;
    }
  }

  @Override
  public void close() {
    copy.close();
    if (texts != null) {
      texts.close();
    }
  }
}
