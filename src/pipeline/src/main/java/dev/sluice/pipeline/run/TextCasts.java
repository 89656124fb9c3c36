package dev.sluice.pipeline.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.internal.Vectors;
import dev.sluice.sql.SparkSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Gives one column of text a type: a plain one by Spark's cast, a nested one by reading the text as
 * JSON. What does not fit is NULL, and its row is marked, so that the text can be rescued.
 */
final class TextCasts {
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final ZoneId zone;
  private final BufferAllocator allocator;
  private final boolean exact;
  private final BitSet misfits = new BitSet();

  /** A part of the value in a row. */
  private record Cell(JsonNode value, int row) {}

  TextCasts(ZoneId zone, BufferAllocator allocator) {
    this(zone, allocator, /* exact= */ false);
  }

  /** With {@code exact}, a row is also marked if the cast rounds or cuts its value. */
  TextCasts(ZoneId zone, BufferAllocator allocator, boolean exact) {
    this.exact = exact;
    this.zone = zone;
    this.allocator = allocator;
  }

  /** The rows in which something did not fit. */
  BitSet misfits() {
    return misfits;
  }

  /** A new vector, which the caller closes. */
  FieldVector cast(VarCharVector text, Field field) {
    if (field.getChildren().isEmpty()) {
      return castPlain(text, field, misfits::set);
    }
    List<Cell> cells = new ArrayList<>();
    for (int row = 0; row < text.getValueCount(); row++) {
      cells.add(new Cell(parse(text, row), row));
    }
    FieldVector vector = Vectors.create(field, allocator);
    try {
      vector.setInitialCapacity(cells.size());
      vector.allocateNew();
      fill(vector, cells);
      return vector;
    } catch (RuntimeException | Error e) {
      vector.close();
      throw e;
    }
  }

  private FieldVector castPlain(VarCharVector text, Field field, IntConsumer onMisfit) {
    FieldVector cast = SparkSql.tryCast(text, field, zone, allocator);
    if (cast.getNullCount() != text.getNullCount()) {
      for (int i = 0; i < text.getValueCount(); i++) {
        if (cast.isNull(i) && !text.isNull(i)) {
          onMisfit.accept(i);
        }
      }
    }
    if (exact) {
      CastLosses.find(text, cast, onMisfit);
    }
    return cast;
  }

  private JsonNode parse(VarCharVector text, int row) {
    if (text.isNull(row)) {
      return NullNode.getInstance();
    }
    String json = new String(text.get(row), UTF_8);
    try {
      JsonNode value = JSON.readTree(json);
      return value.isMissingNode() ? TextNode.valueOf(json) : value;
    } catch (JacksonException e) {
      return TextNode.valueOf(json);
    }
  }

  private void fill(FieldVector vector, List<Cell> cells) {
    switch (vector) {
      case StructVector struct -> fillStruct(struct, cells);
      case MapVector map -> fillMap(map, cells);
      case ListVector list -> fillList(list, cells);
      default -> fillPlain(vector, cells);
    }
    vector.setValueCount(cells.size());
  }

  /** Whether a value is there and has the right shape. */
  private boolean holds(Cell cell, boolean hasShape) {
    if (!hasShape && !cell.value.isNull()) {
      misfits.set(cell.row);
    }
    return hasShape;
  }

  private void fillStruct(StructVector struct, List<Cell> cells) {
    List<FieldVector> children = struct.getChildrenFromFields();
    List<String> names =
        children.stream().map(child -> FolderSchema.fold(child.getName())).toList();
    List<List<Cell>> members = new ArrayList<>();
    children.forEach(_ -> members.add(new ArrayList<>()));
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      members.forEach(column -> column.add(new Cell(NullNode.getInstance(), cell.row)));
      if (holds(cell, cell.value.isObject())) {
        struct.setIndexDefined(i);
        for (Map.Entry<String, JsonNode> entry : cell.value.properties()) {
          Cell member = new Cell(entry.getValue(), cell.row);
          int child = names.indexOf(FolderSchema.fold(entry.getKey()));
          if (holds(member, child >= 0 && members.get(child).get(i).value.isNull())) {
            members.get(child).set(i, member);
          }
        }
      }
    }
    for (int child = 0; child < children.size(); child++) {
      fill(children.get(child), members.get(child));
    }
  }

  private void fillList(ListVector list, List<Cell> cells) {
    List<Cell> items = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      if (holds(cell, cell.value.isArray())) {
        list.startNewValue(i);
        cell.value.forEach(item -> items.add(new Cell(item, cell.row)));
        list.endValue(i, cell.value.size());
      }
    }
    fill(list.getDataVector(), items);
  }

  private void fillMap(MapVector map, List<Cell> cells) {
    List<FieldVector> entry = map.getDataVector().getChildrenFromFields();
    List<Cell> keys = new ArrayList<>();
    List<Cell> values = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      // A key cannot be NULL, so one that does not fit takes its whole map along.
      if (holds(cell, cell.value.isObject() && keysFit(cell, entry.getFirst().getField()))) {
        map.startNewValue(i);
        for (Map.Entry<String, JsonNode> pair : cell.value.properties()) {
          ((StructVector) map.getDataVector()).setIndexDefined(keys.size());
          keys.add(new Cell(TextNode.valueOf(pair.getKey()), cell.row));
          values.add(new Cell(pair.getValue(), cell.row));
        }
        map.endValue(i, cell.value.size());
      }
    }
    fill(entry.getFirst(), keys);
    fill(entry.getLast(), values);
  }

  private boolean keysFit(Cell map, Field key) {
    if (key.getType() instanceof ArrowType.Utf8) {
      return true;
    }
    List<Cell> keys = new ArrayList<>();
    map.value.fieldNames().forEachRemaining(name -> keys.add(new Cell(TextNode.valueOf(name), 0)));
    try (FieldVector trial = Vectors.create(key, allocator)) {
      TextCasts casts = new TextCasts(zone, allocator);
      casts.fill(trial, keys);
      return casts.misfits.isEmpty();
    }
  }

  private void fillPlain(FieldVector vector, List<Cell> cells) {
    try (VarCharVector text = new VarCharVector(vector.getName(), allocator)) {
      for (int i = 0; i < cells.size(); i++) {
        JsonNode value = cells.get(i).value;
        if (!value.isNull()) {
          text.setSafe(i, (value.isTextual() ? value.asText() : value.toString()).getBytes(UTF_8));
        }
      }
      text.setValueCount(cells.size());
      try (FieldVector cast =
          castPlain(text, vector.getField(), i -> misfits.set(cells.get(i).row))) {
        cast.makeTransferPair(vector).transfer();
      }
    }
  }
}
