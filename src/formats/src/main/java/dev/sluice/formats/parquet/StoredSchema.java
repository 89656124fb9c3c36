package dev.sluice.formats.parquet;

import dev.sluice.formats.ipc.StoredSchemas;
import dev.sluice.internal.Fields;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.ArrowType.ExtensionType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The Arrow schema that Arrow's writers keep in a Parquet footer. */
final class StoredSchema {
  static final String KEY = "ARROW:schema";

  /** Their readers trust these over the file's own schema, so a copy with other columns breaks. */
  private static final Set<String> OTHER_SCHEMAS =
      Set.of(
          "org.apache.spark.sql.parquet.row.metadata",
          "parquet.avro.schema",
          "avro.schema",
          "iceberg.schema",
          "writer.model.name");

  private StoredSchema() {}

  static boolean describesColumns(String key) {
    return OTHER_SCHEMAS.contains(key);
  }

  /** The stored fields, or none if they cannot be read: they only refine the Parquet types. */
  static List<Field> fields(@Nullable String stored) {
    if (stored == null) {
      return List.of();
    }
    try {
      return StoredSchemas.read(Base64.getDecoder().decode(stored)).getFields();
    } catch (RuntimeException e) {
      return List.of();
    }
  }

  /** A field's metadata once it has another type, on which its extension type cannot stand. */
  static Map<String, String> metadataAs(ArrowType type, Field field) {
    Map<String, String> metadata = new HashMap<>(field.getMetadata());
    if (!type.equals(Fields.storage(field.getType()))) {
      metadata.remove(ExtensionType.EXTENSION_METADATA_KEY_NAME);
      metadata.remove(ExtensionType.EXTENSION_METADATA_KEY_METADATA);
    }
    return metadata;
  }

  static String of(Schema schema) {
    return Base64.getEncoder().encodeToString(schema.serializeAsMessage());
  }
}
