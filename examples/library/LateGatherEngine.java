import dev.sluice.BoundFilter;
import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.Waterfall;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.roaringbitmap.RoaringBitmap;

/**
 * A small engine that runs this query on a table of its own, and loads the output columns only of
 * the row groups in which a row passes.
 *
 * <pre>
 * SELECT id, customer FROM orders
 * WHERE id BETWEEN 25000 AND 25020 AND (region = 'North' OR cents > 9000)
 * </pre>
 */
public final class LateGatherEngine {
  private LateGatherEngine() {}

  public static void main(String[] args) {
    Column id = Column.named("id");
    Condition recent =
        Condition.and(
            Condition.compare(id, Op.GE, Literal.of(25_000)),
            Condition.compare(id, Op.LE, Literal.of(25_020)));
    Condition notable =
        Condition.or(
            Condition.compare(Column.named("region"), Op.EQ, Literal.of("North")),
            Condition.compare(Column.named("cents"), Op.GT, Literal.of(9000)));

    // Plan time: names and types are checked once.
    BoundFilter filter =
        Filter.of(Step.of("recent", recent), Step.of("notable", notable)).bind(Orders.SCHEMA);

    try (BufferAllocator allocator = new RootAllocator()) {
      Waterfall counts = scan(new Orders(allocator), filter, List.of(0, 3), allocator);
      for (Waterfall.StepCount step : counts.filters()) {
        System.out.println(
            step.expression() + ": " + step.beforeCount() + " -> " + step.afterCount());
      }
    }
  }

  private static Waterfall scan(
      Orders orders, BoundFilter filter, List<Integer> output, BufferAllocator allocator) {
    Waterfall counts = filter.emptyWaterfall();
    for (int group = 0; group < Orders.GROUPS; group++) {
      Selection kept;
      try (VectorSchemaRoot tested = orders.load(group, filter.columns())) {
        Selection deleted = Selection.fromRoaring(orders.deleted(group), tested.getRowCount());
        kept = filter.select(tested, deleted.not());
      }
      counts = counts.plus(kept.waterfall());
      if (kept.count() == 0) {
        System.out.println("group " + group + ": output columns not loaded");
        continue;
      }
      // A selection holds on to no batch, so it can gather columns that are loaded only now.
      try (VectorSchemaRoot late = orders.load(group, output);
          Filtered result = kept.gather(late, allocator)) {
        System.out.print(result.rows().contentToTSVString());
      }
    }
    return counts;
  }

  /** Stands for a columnar store, which decodes only the columns that it is asked for. */
  private record Orders(BufferAllocator allocator) {
    static final int GROUPS = 4;
    static final int GROUP_ROWS = 10_000;
    static final List<String> REGIONS = List.of("North", "South", "East", "West", "Abroad");
    static final Schema SCHEMA =
        new Schema(
            List.of(
                Field.notNullable("id", new ArrowType.Int(64, true)),
                Field.notNullable("cents", new ArrowType.Int(64, true)),
                Field.notNullable("region", ArrowType.Utf8.INSTANCE),
                Field.notNullable("customer", ArrowType.Utf8.INSTANCE)));

    VectorSchemaRoot load(int group, List<Integer> columns) {
      List<Field> fields = columns.stream().map(SCHEMA.getFields()::get).toList();
      VectorSchemaRoot batch = VectorSchemaRoot.create(new Schema(fields), allocator);
      for (int row = 0; row < GROUP_ROWS; row++) {
        int id = group * GROUP_ROWS + row;
        List<Object> order =
            List.of((long) id, id * 977L % 10_000, REGIONS.get(id % 5), "customer " + id % 97);
        for (int i = 0; i < columns.size(); i++) {
          Object cell = order.get(columns.get(i));
          if (cell instanceof Long number) {
            ((BigIntVector) batch.getVector(i)).setSafe(row, number);
          } else {
            byte[] text = cell.toString().getBytes(StandardCharsets.UTF_8);
            ((VarCharVector) batch.getVector(i)).setSafe(row, text);
          }
        }
      }
      batch.setRowCount(GROUP_ROWS);
      return batch;
    }

    /** The group's deletion vector. */
    RoaringBitmap deleted(int group) {
      return group == 2 ? RoaringBitmap.bitmapOf(5_010) : new RoaringBitmap();
    }
  }
}
