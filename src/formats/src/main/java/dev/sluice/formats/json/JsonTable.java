package dev.sluice.formats.json;

import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.text.ValueParser;
import dev.sluice.internal.ColumnNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A file's columns, as the records seen so far make them. Never changed. */
final class JsonTable {
  private final String name;
  private final Framing framing;
  private final Map<String, Shape> shapes;
  private final boolean complete;
  private final ReadOptions options;
  private final List<JsonColumn> columns = new ArrayList<>();
  private final Set<String> typedByUser = new HashSet<>();
  private final Schema schema;

  /** {@code complete} says that the shapes are those of all records. */
  JsonTable(
      String name,
      Framing framing,
      Map<String, Shape> shapes,
      boolean complete,
      ReadOptions options,
      List<Field> commonTypes) {
    this.name = name;
    this.framing = framing;
    this.shapes = shapes;
    this.complete = complete;
    this.options = options;
    Map<Integer, Field> given = givenFields();
    List<String> keys = List.copyOf(shapes.keySet());
    given.keySet().forEach(index -> typedByUser.add(keys.get(index)));
    commonTypes.forEach(field -> given.put(keys.indexOf(field.getName()), field));
    shapes.forEach((key, shape) -> columns.add(column(key, shape, given)));
    this.schema = new Schema(columns.stream().map(JsonColumn::field).toList());
  }

  private Map<Integer, Field> givenFields() {
    ColumnNames names =
        new ColumnNames(
            new Schema(shapes.keySet().stream().map(key -> JsonColumn.text(key).field()).toList()));
    Map<Integer, Field> given = new HashMap<>();
    options
        .types()
        .forEach(
            (key, field) -> {
              // A name that is spelled exactly wins over one that only resembles the key.
              if (shapes.containsKey(key)) {
                given.put(names.indexOf(key, -1), field);
              } else if (names.has(key)) {
                given.putIfAbsent(names.indexOf(key, -1), field);
              }
            });
    return given;
  }

  private JsonColumn column(String key, Shape shape, Map<Integer, Field> given) {
    Field field = given.get(columns.size());
    if (field == null) {
      return options.inferTypes() ? shape.column(key, options) : JsonColumn.text(key);
    }
    JsonColumn column =
        shape.column(new Field(key, field.getFieldType(), field.getChildren()), options);
    requireReadable(column);
    return column;
  }

  private static void requireReadable(JsonColumn column) {
    switch (column.field().getType()) {
      case ArrowType.Null _, ArrowType.Utf8 _, ArrowType.Struct _, ArrowType.List _ ->
          column.children().forEach(JsonTable::requireReadable);
      default -> {
        var _ = new ValueParser(column.name(), column.reading());
      }
    }
  }

  String name() {
    return name;
  }

  Framing framing() {
    return framing;
  }

  Schema schema() {
    return schema;
  }

  JsonColumn column(int index) {
    return columns.get(index);
  }

  Shape shape(int index) {
    return Objects.requireNonNull(shapes.get(column(index).name()));
  }

  boolean isComplete() {
    return complete;
  }

  /** A type that the user gave may turn "12" into 12, and must be checked. */
  boolean isVerbatim() {
    return options.types().isEmpty() && options.inferTypes();
  }

  boolean isVerbatim(JsonColumn column) {
    return options.inferTypes() && !typedByUser.contains(column.name());
  }

  boolean isTypeGuessed(int column) {
    return !complete
        && options.inferTypes()
        && !column(column).reading().given()
        && !shape(column).isText();
  }

  /** Whether a column would have the same type if these records had been seen too. */
  boolean keepsItsType(int index, Records records) {
    JsonColumn column = column(index);
    Cells cells = records.root().members.get(column.name());
    if (cells == null || !isTypeGuessed(index)) {
      return true;
    }
    Shape wider = new Shape();
    wider.add(shape(index));
    wider.add(cells, records.bytes());
    return wider.column(column.name(), options).equals(column);
  }

  List<String> unknownKeys(Records records) {
    return complete
        ? List.of()
        : records.root().members.keySet().stream().filter(key -> !shapes.containsKey(key)).toList();
  }
}
