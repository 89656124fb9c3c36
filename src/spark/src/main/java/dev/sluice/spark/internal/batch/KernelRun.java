package dev.sluice.spark.internal.batch;

import dev.sluice.BoundFilter;
import dev.sluice.DataException;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.internal.Spelling;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Some neighbouring steps at work on one partition. */
public final class KernelRun {
  private record Stage(BoundFilter filter, List<ArrowColumn> columns) {}

  private final int firstStep;
  private final List<Stage> stages = new ArrayList<>();
  private final Map<Integer, ArrowColumn> columns = new LinkedHashMap<>();
  private final MapDictionaryProvider dictionaries = new MapDictionaryProvider();
  private final long[] outcomes;
  private final BufferAllocator allocator;

  /**
   * Prepares steps of a shipment. Their memory is freed when the task ends.
   *
   * @param ordinals where the tested columns are, in the order in which the steps first read them
   * @param outcomes counts the rows by their {@link Outcomes}
   */
  public KernelRun(
      Shipment shipment, int firstStep, int stepCount, List<Integer> ordinals, long[] outcomes) {
    this.firstStep = firstStep;
    this.outcomes = outcomes;
    Shipment.Bound bound = shipment.bound();
    allocator = ArrowUtils.rootAllocator().newChildAllocator("sluice", 0, Long.MAX_VALUE);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> close());
    Iterator<Integer> ordinal = ordinals.iterator();
    for (int step = firstStep; step < firstStep + stepCount; step++) {
      BoundFilter filter = Objects.requireNonNull(bound.steps().get(step));
      List<ArrowColumn> read = new ArrayList<>();
      for (int index : filter.columns()) {
        var field = bound.schema().getFields().get(index);
        read.add(
            columns.computeIfAbsent(
                index, _ -> new ArrowColumn(field, ordinal.next(), dictionaries, allocator)));
      }
      stages.add(new Stage(filter, read));
    }
  }

  /** Narrows each batch to a view of its kept rows. */
  public Iterator<ColumnarBatch> filterBatches(Iterator<ColumnarBatch> batches) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return batches.hasNext();
      }

      @Override
      public ColumnarBatch next() {
        ColumnarBatch batch = batches.next();
        Selection kept = select(batch.numRows(), (column, live) -> column.load(batch, live));
        return kept.count() == batch.numRows()
            ? batch
            : PickedVector.batch(batch, kept.toIndices());
      }
    };
  }

  /** Holds rows back until there are enough to test together. */
  public Iterator<InternalRow> filterRows(Iterator<InternalRow> input) {
    return new HeldRows(
        input, rows -> select(rows.size(), (column, live) -> column.load(rows::get, live)));
  }

  private Selection select(int rowCount, BiFunction<ArrowColumn, LiveRows, FieldVector> load) {
    try {
      return narrow(rowCount, load);
    } finally {
      columns.values().forEach(ArrowColumn::unload);
    }
  }

  private Selection narrow(int rowCount, BiFunction<ArrowColumn, LiveRows, FieldVector> load) {
    Selection live = null;
    long left = rowCount;
    for (int step = 0; step < stages.size() && left > 0; step++) {
      Stage stage = stages.get(step);
      LiveRows rows = new LiveRows(rowCount, (int) left, live);
      List<FieldVector> vectors = new ArrayList<>();
      stage.columns().forEach(column -> vectors.add(load.apply(column, rows)));
      live = test(step, vectors, rowCount, live);
      Waterfall.StepCount count = live.waterfall().filters().getFirst();
      outcomes[Outcomes.falseAt(step)] += count.removedCount() - count.nullCount();
      outcomes[Outcomes.nullAt(step)] += count.nullCount();
      left = count.afterCount();
    }
    outcomes[Outcomes.kept(stages.size())] += left;
    return live == null ? Selection.all(0) : live;
  }

  private Selection test(
      int step, List<FieldVector> vectors, int rowCount, @Nullable Selection live) {
    BoundFilter filter = stages.get(step).filter();
    var fields = vectors.stream().map(FieldVector::getField).toList();
    try {
      return filter.select(new VectorSchemaRoot(fields, vectors, rowCount), dictionaries, live);
    } catch (DataException e) {
      // The step ran as the first of a filter, and Spark's rows have no number of their own.
      String text = filter.emptyWaterfall().filters().getFirst().expression();
      throw new DataException(
          e.reason().replace(Spelling.step(0, text), Spelling.step(firstStep + step, text)),
          -1,
          e.getCause());
    }
  }

  private void close() {
    columns.values().forEach(ArrowColumn::close);
    allocator.close();
  }
}
