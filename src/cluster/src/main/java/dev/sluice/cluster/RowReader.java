package dev.sluice.cluster;

import dev.sluice.DataException;
import dev.sluice.pipeline.run.Delivery;
import dev.sluice.pipeline.run.InputRows;
import dev.sluice.pipeline.run.Piece;
import dev.sluice.pipeline.run.Reading;
import dev.sluice.pipeline.run.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A task's files as Spark's rows. Each row is valid until the next is asked for. */
final class RowReader implements Iterator<InternalRow> {
  /**
   * Spark pulls a row through a task's operators before the next, so an error is about this one.
   */
  private static final ThreadLocal<RowReader> CURRENT = new ThreadLocal<>();

  private final InputRows input;
  private final Reading reading;
  private final List<Integer> columns;
  private final ColumnVector[] vectors;
  private final ColumnarBatch batch;
  private InputRows.@Nullable Rows rows;
  private int[] live = {};
  private int next;
  private boolean ended;

  private RowReader(InputRows input, Reading reading, List<Integer> columns) {
    this.input = input;
    this.reading = reading;
    this.columns = columns;
    vectors = new ColumnVector[reading.schema().getFields().size()];
    var unread = new ConstantColumnVector(0, DataTypes.NullType);
    unread.setNull();
    Arrays.fill(vectors, unread);
    batch = new ColumnarBatch(vectors);
  }

  /** Reads some columns, and gives NULL for the others. It is closed when Spark's task ends. */
  static RowReader open(Task task, List<Integer> columns) {
    var bench = new Workbench();
    InputRows input = bench.engine().read(task, columns);
    TaskCompletionListener closer =
        _ -> {
          try (bench;
              input) {
            CURRENT.remove();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    TaskContext.get().addTaskCompletionListener(closer);
    var reader = new RowReader(input, task.reading(), columns);
    CURRENT.set(reader);
    return reader;
  }

  /** Where the row that this thread read last is. After a shuffle, there is none. */
  static Optional<String> lastPlace() {
    RowReader reader = CURRENT.get();
    return reader == null || reader.rows == null || reader.next == 0
        ? Optional.empty()
        : Optional.of(reader.rows.place().apply(reader.live[reader.next - 1]));
  }

  @Override
  public boolean hasNext() {
    while (!ended && next == live.length) {
      TaskContext.get().killTaskIfInterrupted();
      advance();
    }
    return !ended;
  }

  private void advance() {
    try {
      rows = input.next();
    } catch (IOException e) {
      throw new DataException(Delivery.Failure.of(e).message(), -1, e);
    }
    ended = rows == null;
    if (rows != null) {
      // This is where input_file_name() and its kin look.
      Piece piece = rows.piece();
      InputFileBlockHolder.set(
          reading.locate(piece.file()), piece.from(), Math.max(0, piece.size()));
      for (int i = 0; i < columns.size(); i++) {
        vectors[columns.get(i)] = new ArrowColumnVector(rows.batch().getVector(i));
      }
      batch.setNumRows(rows.batch().getRowCount());
      live = rows.live().toIndices();
      next = 0;
    }
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return batch.getRow(live[next++]);
  }
}
