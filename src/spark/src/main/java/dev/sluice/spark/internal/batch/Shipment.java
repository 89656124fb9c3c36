package dev.sluice.spark.internal.batch;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.sluice.BoundFilter;
import dev.sluice.Filter;
import dev.sluice.Step;
import java.io.Serial;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The kernel's steps with their key sets, as they are broadcast. An executor receives and binds
 * them once, for all its tasks.
 */
@DefaultSerializer(JavaSerializer.class)
public final class Shipment implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  /** Each step is a filter of its own, so that a column is converted only when a step needs it. */
  record Bound(Schema schema, Map<Integer, BoundFilter> steps) {}

  private final StructType schema;
  private final HashMap<Integer, Step> steps;
  private transient @Nullable Bound bound;

  /** Takes the input's schema, and steps by their index in the filter. */
  public Shipment(StructType schema, Map<Integer, Step> steps) {
    this.schema = schema;
    this.steps = new HashMap<>(steps);
  }

  synchronized Bound bound() {
    if (bound == null) {
      Schema arrow = ArrowSchemas.of(schema);
      Map<Integer, BoundFilter> filters = new HashMap<>();
      steps.forEach((index, step) -> filters.put(index, Filter.of(step).bind(arrow)));
      bound = new Bound(arrow, filters);
    }
    return bound;
  }
}
