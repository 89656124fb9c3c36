package dev.sluice.formats.ipc;

import dev.sluice.DataException;
import dev.sluice.internal.Fields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A schema as Arrow Java holds it in memory, where an encoded field has the type of its indices.
 *
 * @param dictionaries by id, the encoding and the field of the values; inner dictionaries first
 */
record IpcSchema(Schema schema, Map<Long, Encoded> dictionaries) {

  record Encoded(DictionaryEncoding encoding, Field values) {}

  /** Reads a stored schema, and refuses what Arrow Java would misread. */
  static IpcSchema of(org.apache.arrow.flatbuf.Schema stored, short version) {
    if (stored.endianness() != Endianness.Little) {
      throw new DataException("big-endian Arrow data is not supported; save it as little-endian");
    }
    if (version < MetadataVersion.V4) {
      throw new DataException("Arrow data from before version 0.8 is not supported");
    }
    Schema message = StoredSchemas.convert(stored);
    message.getFields().forEach(column -> requireLoadable(column, column, version));
    return of(message);
  }

  /** Converts a schema as messages hold it, where an encoded field has the type of its values. */
  static IpcSchema of(Schema message) {
    Map<Long, Encoded> dictionaries = new LinkedHashMap<>();
    List<Field> fields = inMemory(message.getFields(), dictionaries);
    return new IpcSchema(new Schema(fields, message.getCustomMetadata()), dictionaries);
  }

  Field values(long id) {
    Encoded encoded = dictionaries.get(id);
    if (encoded == null) {
      throw Damage.of("no column uses dictionary " + id);
    }
    return encoded.values;
  }

  private static void requireLoadable(Field field, Field column, short version) {
    ArrowType type = Fields.storage(field.getType());

    if (type instanceof ArrowType.Union && version < MetadataVersion.V5) {
      throw StoredSchemas.unloadable(
          column.getName(), "a union from before Arrow 1.0", "save it again");
    }
    field.getChildren().forEach(child -> requireLoadable(child, column, version));
  }

  private static List<Field> inMemory(List<Field> fields, Map<Long, Encoded> dictionaries) {
    List<Field> converted = new ArrayList<>();
    for (Field field : fields) {
      String name = field.getName() == null ? "" : field.getName();
      List<Field> children = inMemory(field.getChildren(), dictionaries);
      DictionaryEncoding encoding = field.getDictionary();
      if (encoding == null) {
        converted.add(new Field(name, field.getFieldType(), children));
        continue;
      }
      Field values = new Field("values", FieldType.nullable(field.getType()), children);
      Encoded earlier = dictionaries.putIfAbsent(encoding.getId(), new Encoded(encoding, values));
      Damage.unless(
          earlier == null || earlier.values.getType().equals(values.getType()),
          "columns of different types share a dictionary");
      FieldType indices =
          new FieldType(field.isNullable(), encoding.getIndexType(), encoding, field.getMetadata());
      converted.add(new Field(name, indices, List.of()));
    }
    return converted;
  }
}
