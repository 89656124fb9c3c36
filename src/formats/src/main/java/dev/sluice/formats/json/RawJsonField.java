package dev.sluice.formats.json;

import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * The field of a text column whose cells are JSON values that the reader has checked, for the
 * writer to copy. It is a class and not metadata, so that no file can claim it for its own text.
 */
final class RawJsonField extends Field {
  RawJsonField(String name) {
    super(name, FieldType.nullable(ArrowType.Utf8.INSTANCE), List.of());
  }
}
