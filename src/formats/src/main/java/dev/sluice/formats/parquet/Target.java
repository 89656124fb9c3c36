package dev.sluice.formats.parquet;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.SchemaElement;
import dev.hardwood.schema.FileSchema;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.internal.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The Parquet schema for an Arrow one. Hardwood finds groups by dotted paths and drops field ids,
 * so it encodes under numbered names, and the footer gets the true ones.
 */
final class Target {
  private final DictionaryProvider types;
  private final List<SchemaElement> numbered = new ArrayList<>();
  private final List<SchemaElement> named = new ArrayList<>();
  private final List<Part> columns = new ArrayList<>();
  private final FileSchema encodingSchema;
  private final Schema storedSchema;
  private int leafCount;

  /** What a part is in Parquet. */
  enum Kind {
    LEAF,
    STRUCT,
    LIST,
    MAP
  }

  /**
   * A node of the schema.
   *
   * @param column the top-level column's name, for messages
   * @param path its numbered path
   * @param leaf its index among the leaves, if it is one
   * @param field what the stored Arrow schema says of it
   */
  record Part(Kind kind, String column, String path, int leaf, Field field, List<Part> children) {}

  /** Refuses what Parquet cannot hold. */
  Target(Schema schema, DictionaryProvider types) {
    this.types = types;
    if (schema.getFields().isEmpty()) {
      throw new InvalidOptionException("Parquet cannot hold a table with no columns");
    }
    numbered.add(SchemaElement.root("schema", schema.getFields().size()));
    named.add(numbered.getFirst());
    List<Field> stored = new ArrayList<>();
    for (Field field : schema.getFields()) {
      Part part = add(field, field.getName(), field.isNullable(), field.getName(), "");
      columns.add(part);
      stored.add(withDictionary(part.field, field.getDictionary(), stored.size()));
    }
    this.encodingSchema = FileSchema.fromSchemaElements(numbered);
    this.storedSchema = new Schema(stored, new SparkMarks(schema.getCustomMetadata()).removed());
  }

  List<Part> columns() {
    return columns;
  }

  FileSchema encodingSchema() {
    return encodingSchema;
  }

  Schema storedSchema() {
    return storedSchema;
  }

  /** The schema for the footer, with the legacy annotations that Hardwood derives. */
  List<SchemaElement> footerSchema() {
    List<SchemaElement> footer = new ArrayList<>();
    for (SchemaElement derived : encodingSchema.toSchemaElements()) {
      SchemaElement original = named.get(footer.size());
      footer.add(renamed(derived, original.name(), original.fieldId()));
    }
    return footer;
  }

  private static Field withDictionary(Field plain, @Nullable DictionaryEncoding encoding, int id) {
    if (encoding == null || !LeafVectors.isVariableWidth(plain.getType())) {
      return plain;
    }
    var renumbered = new DictionaryEncoding(id, encoding.isOrdered(), encoding.getIndexType());
    var type = new FieldType(plain.isNullable(), plain.getType(), renumbered, plain.getMetadata());
    return new Field(plain.getName(), type, List.of());
  }

  private Part add(Field field, String name, boolean nullable, String column, String parent) {
    Field values = Fields.decoded(field, types);
    ArrowType type = Fields.storage(values.getType());
    // The values behind run ends carry the NULLs.
    boolean optional =
        nullable
            || type instanceof ArrowType.Null
            || field.getType() instanceof ArrowType.RunEndEncoded;
    RepetitionType repetition = optional ? RepetitionType.OPTIONAL : RepetitionType.REQUIRED;
    Map<String, String> metadata = field.getMetadata();
    Integer id = fieldId(metadata, column);
    List<Field> inner = values.getChildren();
    List<Part> children = new ArrayList<>();
    Kind kind = kind(type);
    String path;
    switch (kind) {
      case LEAF -> {
        LeafTypes.Stored stored = LeafTypes.toParquet(type, metadata);
        if (stored == null) {
          throw refused(column, type.toString());
        }
        var element =
            new SchemaElement(
                name,
                stored.type(),
                stored.length(),
                repetition,
                null,
                null,
                null,
                null,
                id,
                stored.logical());
        path = element(element, parent);
        leafCount++;
      }
      case STRUCT -> {
        if (inner.isEmpty()) {
          throw refused(column, "a struct with no fields");
        }
        path = group(name, repetition, inner.size(), null, id, parent);
        for (Field child : inner) {
          children.add(add(child, child.getName(), child.isNullable(), column, path));
        }
      }
      case LIST -> {
        path = group(name, repetition, 1, LogicalType.list(), id, parent);
        String list = group("list", RepetitionType.REPEATED, 1, null, null, path);
        children.add(add(inner.getFirst(), "element", inner.getFirst().isNullable(), column, list));
      }
      default -> {
        path = group(name, repetition, 1, LogicalType.map(), id, parent);
        String entry = group("key_value", RepetitionType.REPEATED, 2, null, null, path);
        List<Field> pair = inner.getFirst().getChildren();
        children.add(add(pair.get(0), "key", false, column, entry));
        children.add(add(pair.get(1), "value", pair.get(1).isNullable(), column, entry));
      }
    }
    List<Field> fields = children.stream().map(Part::field).toList();
    if (kind == Kind.MAP) {
      fields =
          List.of(new Field("key_value", FieldType.notNullable(new ArrowType.Struct()), fields));
    }
    ArrowType read = asRead(type);
    Field stored =
        new Field(
            name,
            new FieldType(optional, read, null, StoredSchema.metadataAs(read, values)),
            fields);
    return new Part(kind, column, path, leafCount - 1, stored, children);
  }

  private static Kind kind(ArrowType type) {
    return switch (type.getTypeID()) {
      case Struct -> Kind.STRUCT;
      case List, LargeList, ListView, LargeListView, FixedSizeList -> Kind.LIST;
      case Map -> Kind.MAP;
      default -> Kind.LEAF;
    };
  }

  /** Parquet keeps no layouts, and not every reader can restore them. */
  private static ArrowType asRead(ArrowType type) {
    return switch (type.getTypeID()) {
      case LargeUtf8, Utf8View -> ArrowType.Utf8.INSTANCE;
      case LargeBinary, BinaryView -> ArrowType.Binary.INSTANCE;
      case LargeList, ListView, LargeListView, FixedSizeList -> ArrowType.List.INSTANCE;
      default -> type;
    };
  }

  private String group(
      String name,
      RepetitionType repetition,
      int children,
      @Nullable LogicalType logical,
      @Nullable Integer id,
      String parent) {
    return element(
        renamed(SchemaElement.group(name, repetition, children, logical), name, id), parent);
  }

  /** Adds an element, and returns its numbered path. */
  private String element(SchemaElement element, String parent) {
    String number = Integer.toString(numbered.size());
    named.add(element);
    numbered.add(renamed(element, number, null));
    return parent.isEmpty() ? number : parent + "." + number;
  }

  private static SchemaElement renamed(SchemaElement e, String name, @Nullable Integer id) {
    return new SchemaElement(
        name,
        e.type(),
        e.typeLength(),
        e.repetitionType(),
        e.numChildren(),
        e.convertedType(),
        e.scale(),
        e.precision(),
        id,
        e.logicalType());
  }

  private static @Nullable Integer fieldId(Map<String, String> metadata, String column) {
    String id = metadata.get(ParquetSource.FIELD_ID);
    try {
      return id == null ? null : Integer.valueOf(id);
    } catch (NumberFormatException e) {
      throw refused(column, "the field id '" + id + "'");
    }
  }

  private static InvalidOptionException refused(String column, String what) {
    return new InvalidOptionException(
        "Parquet cannot hold %s, which column '%s' has; leave it out with --select, or write Arrow"
            .formatted(what, column));
  }
}
