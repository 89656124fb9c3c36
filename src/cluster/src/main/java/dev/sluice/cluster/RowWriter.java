package dev.sluice.cluster;

import dev.sluice.DataException;
import dev.sluice.internal.Vectors;
import dev.sluice.pipeline.Expectation;
import dev.sluice.pipeline.Expectation.Action;
import dev.sluice.pipeline.Outcome.Status;
import dev.sluice.pipeline.Rules;
import dev.sluice.pipeline.run.Delivery;
import dev.sluice.pipeline.run.Delivery.Failure;
import dev.sluice.pipeline.run.JudgedRows;
import dev.sluice.pipeline.run.Order;
import dev.sluice.pipeline.run.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;

/**
 * Hands the rows of a {@link Query} to the embedded engine, which counts, routes and writes them.
 *
 * @param feeds for each destination, whether it lacks these rows
 */
record RowWriter(Parcel<Order> sent, List<Boolean> feeds)
    implements Jobs.Work<InternalRow, List<Delivery>> {
  private static final int BATCH_ROWS = 1 << 14;
  private static final long BATCH_BYTES = 16 << 20;

  /** Measuring a batch takes a look at each of its vectors. */
  private static final int ROWS_PER_MEASURE = 64;

  static RowWriter of(Task task) {
    Order order = task.orders().getFirst();
    List<Boolean> feeds =
        order.destinations().stream().map(table -> feeds(task, table.isMain())).toList();
    return new RowWriter(new Parcel<>(order.of(List.of())), feeds);
  }

  /** Whether a task's rows go to the main table, or to the other. Even no file may give a row. */
  static boolean feeds(Task task, boolean isMain) {
    return task.orders().getFirst().destinations().stream()
        .anyMatch(
            table ->
                table.isMain() == isMain && (task.pieces().isEmpty() || !table.files().isEmpty()));
  }

  /** The columns of the select list as they are stored, then the verdicts. */
  static Schema schema(Order order) {
    Order.Destination table = order.destinations().getFirst();
    List<Field> fields = new ArrayList<>(table.layout().schema().getFields());
    if (!table.isMain()) {
      fields.removeLast();
    }
    for (int i = 0; i < order.stage().rules().conditions().size(); i++) {
      fields.add(Field.nullable("sluice verdict " + i, ArrowType.Bool.INSTANCE));
    }
    return new Schema(fields);
  }

  @Override
  public List<Delivery> on(Iterator<InternalRow> rows, Workbench bench) throws IOException {
    Order order = sent.open();
    Schema schema = schema(order);
    Supplier<String> place = () -> RowReader.lastPlace().orElse(order.stage().input().name());
    int[] fatal = fatalVerdicts(order.stage().rules(), schema);
    try (JudgedRows output =
        bench
            .engine()
            .write(order, schema, table -> feeds.get(order.destinations().indexOf(table)))) {
      try {
        for (boolean goesOn = true; goesOn && rows.hasNext(); ) {
          try (VectorSchemaRoot batch = Vectors.create(schema, 0, bench.allocator())) {
            fill(batch, rows, fatal);
            goesOn = output.add(batch, row -> row < 0 ? order.stage().input().name() : place.get());
          }
        }
      } catch (DataException e) {
        output.fail(Failure.of(e));
      } catch (RuntimeException e) {
        if (!SparkErrors.isBadValue(e)) {
          throw e;
        }
        output.fail(new Failure(Status.FAILED, place.get() + ": " + SparkErrors.reason(e)));
      }
      return List.of(output.deliver());
    }
  }

  private static int[] fatalVerdicts(Rules rules, Schema schema) {
    List<Expectation> expectations = rules.expectations();
    int first = schema.getFields().size() - expectations.size();
    return IntStream.range(0, expectations.size())
        .filter(rule -> expectations.get(rule).action() == Action.EXPECT_OR_FAIL)
        .map(rule -> first + rule)
        .toArray();
  }

  /** A row that stops the stage ends its batch, while the reader still knows its place. */
  private static void fill(VectorSchemaRoot batch, Iterator<InternalRow> rows, int[] fatal) {
    ArrowWriter writer = ArrowWriter.create(batch);
    boolean isFull = false;
    for (int count = 1; !isFull && rows.hasNext(); count++) {
      InternalRow row = rows.next();
      writer.write(row);
      isFull =
          count == BATCH_ROWS
              || (count % ROWS_PER_MEASURE == 0 && writer.sizeInBytes() > BATCH_BYTES);
      for (int verdict : fatal) {
        isFull |= !row.isNullAt(verdict) && !row.getBoolean(verdict);
      }
    }
    writer.finish();
  }
}
