package dev.sluice.formats.json;

import dev.sluice.formats.text.Reading;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** A field, and how its values are read. */
record JsonColumn(Field field, Reading reading, List<JsonColumn> children) {

  /** A column of any values as their text. */
  static JsonColumn text(String name) {
    return new JsonColumn(Field.nullable(name, ArrowType.Utf8.INSTANCE), Reading.TEXT, List.of());
  }

  /** A column of any values as their JSON. */
  static JsonColumn raw(String name) {
    return new JsonColumn(new RawJsonField(name), Reading.TEXT, List.of());
  }

  String name() {
    return field.getName();
  }
}
