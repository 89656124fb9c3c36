package dev.sluice.formats.parquet;

import dev.hardwood.internal.reader.NestedLevelComputer.Layers;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.SchemaElement;
import dev.hardwood.reader.LayerKind;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.schema.SchemaNode;
import dev.hardwood.schema.SchemaNode.GroupNode;
import dev.hardwood.schema.SchemaNode.PrimitiveNode;
import dev.sluice.DataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * Gives a Parquet schema its Arrow fields. A {@code hint} is the field that an Arrow writer stored
 * for a node, which knows what Parquet cannot say: time zones, durations and metadata.
 */
final class SchemaReader {
  private final FileSchema schema;
  private final SparkMarks spark;
  private final Predicate<ColumnSchema> fitsNanoseconds;
  private final IdentityHashMap<SchemaNode, SchemaElement> elements = new IdentityHashMap<>();

  /** A struct or list around a node, and the definition level from which it is not NULL. */
  private record Layer(LayerKind kind, int presentFrom) {}

  SchemaReader(
      FileSchema schema,
      List<SchemaElement> stored,
      SparkMarks spark,
      Predicate<ColumnSchema> fitsNanoseconds) {
    this.schema = schema;
    this.spark = spark;
    this.fitsNanoseconds = fitsNanoseconds;
    index(schema.getRootNode(), stored.iterator());
  }

  private void index(SchemaNode node, Iterator<SchemaElement> stored) {
    elements.put(node, stored.next());
    if (node instanceof GroupNode group) {
      group.children().forEach(child -> index(child, stored));
    }
  }

  List<Node> columns(List<Field> hints) {
    return members(schema.getRootNode(), hints, List.of());
  }

  private List<Node> members(GroupNode group, List<Field> hints, List<Layer> around) {
    List<Node> members = new ArrayList<>();
    for (SchemaNode child : group.children()) {
      Field hint = hints.size() == group.children().size() ? hints.get(members.size()) : null;
      members.add(member(child, hint, around));
    }
    return members;
  }

  /** A repeated field outside a list is itself a list that is never NULL. */
  private Node member(SchemaNode node, @Nullable Field hint, List<Layer> around) {
    if (node.repetitionType() != RepetitionType.REPEATED) {
      return value(node, hint, around);
    }
    Node element = value(node, null, inside(around, listOf(node)));
    FieldType type = FieldType.notNullable(ArrowType.List.INSTANCE);
    return group(node.name(), type, around.size(), List.of(element));
  }

  /** One occurrence of a node. */
  private Node value(SchemaNode node, @Nullable Field hint, List<Layer> around) {
    return switch (node) {
      case PrimitiveNode leaf -> leaf(leaf, hint, around);
      case GroupNode group when group.children().isEmpty() -> throw malformed(group, "is empty");
      case GroupNode group when group.isList() -> list(group, hint, around);
      case GroupNode group when group.isMap() -> map(group, hint, around);
      case GroupNode group -> struct(group, hint, around);
    };
  }

  private Node leaf(PrimitiveNode node, @Nullable Field hint, List<Layer> around) {
    ColumnSchema column = schema.getColumn(node.columnIndex());
    ArrowType hinted = hint == null ? null : hint.getType();
    ArrowType type =
        column.type() == PhysicalType.INT96
            ? int96Type(column, hinted)
            : LeafTypes.toArrow(column, hinted);
    Map<String, String> metadata = metadata(node, type, hint);
    LeafTypes.nameExtension(column.logicalType(), metadata);
    boolean nullable = isOptional(node) || type instanceof ArrowType.Null;
    Layers layers =
        Layers.of(
            around.stream().map(Layer::kind).toArray(LayerKind[]::new),
            around.stream().mapToInt(Layer::presentFrom).toArray());
    FieldType fieldType = new FieldType(nullable, type, null, metadata);
    return new Node.Leaf(
        new Field(node.name(), fieldType, List.of()), column, layers, spark.calendarOf(column));
  }

  /**
   * Spark writes instants in microseconds. Others get nanoseconds, unless a year lies beyond their
   * reach, and a zone only if they stored one.
   */
  private ArrowType int96Type(ColumnSchema column, @Nullable ArrowType hint) {
    String zone = hint instanceof ArrowType.Timestamp stored ? stored.getTimezone() : null;
    if (spark.arePresent()) {
      return new ArrowType.Timestamp(TimeUnit.MICROSECOND, zone == null ? "UTC" : zone);
    }
    TimeUnit unit = fitsNanoseconds.test(column) ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
    return new ArrowType.Timestamp(unit, zone);
  }

  private Node struct(GroupNode node, @Nullable Field hint, List<Layer> around) {
    boolean optional = isOptional(node);
    Layer layer = new Layer(LayerKind.STRUCT, node.maxDefinitionLevel());
    List<Node> members = members(node, children(hint), optional ? inside(around, layer) : around);
    FieldType type = type(node, ArrowType.Struct.INSTANCE, hint);
    return group(node.name(), type, optional ? around.size() : -1, members);
  }

  private Node list(GroupNode node, @Nullable Field hint, List<Layer> around) {
    SchemaNode element = node.getListElement();
    if (element == null || node.children().size() != 1) {
      throw malformed(node, "is a list without one repeated field");
    }
    List<Layer> inside = inside(around, listOf(node.children().getFirst()));
    Node items = value(element, onlyChild(hint), inside);
    FieldType type = type(node, ArrowType.List.INSTANCE, hint);
    return group(node.name(), type, around.size(), List.of(items));
  }

  private Node map(GroupNode node, @Nullable Field hint, List<Layer> around) {
    if (node.getMapKey() == null
        || node.children().size() != 1
        || !(node.children().getFirst() instanceof GroupNode entry)
        || entry.children().size() > 2) {
      throw malformed(node, "is a map without repeated keys and values");
    }
    List<Node> pair = members(entry, children(onlyChild(hint)), inside(around, listOf(entry)));
    if (pair.size() == 1) { // Keys alone are a list, as in Arrow C++.
      return group(node.name(), type(node, ArrowType.List.INSTANCE, hint), around.size(), pair);
    }
    pair.set(0, asKey(pair.getFirst()));
    Node entries = group("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), -1, pair);
    FieldType type = type(node, new ArrowType.Map(false), hint);
    return group(node.name(), type, around.size(), List.of(entries));
  }

  /** Some writers mark keys optional, which neither format allows. */
  private static Node asKey(Node key) {
    Field field = key.field();
    FieldType type = new FieldType(false, field.getType(), null, field.getMetadata());
    Field required = new Field(field.getName(), type, field.getChildren());
    return switch (key) {
      case Node.Leaf leaf -> new Node.Leaf(required, leaf.column(), leaf.layers(), leaf.calendar());
      case Node.Group group -> new Node.Group(required, group.layer(), group.children());
    };
  }

  private static Node group(String name, FieldType type, int layer, List<Node> children) {
    Field field = new Field(name, type, children.stream().map(Node::field).toList());
    return new Node.Group(field, layer, children);
  }

  private FieldType type(SchemaNode node, ArrowType type, @Nullable Field hint) {
    return new FieldType(isOptional(node), type, null, metadata(node, type, hint));
  }

  private Map<String, String> metadata(SchemaNode node, ArrowType type, @Nullable Field hint) {
    Map<String, String> metadata =
        hint == null ? new HashMap<>() : StoredSchema.metadataAs(type, hint);
    SchemaElement element = elements.get(node);
    if (element != null && element.fieldId() != null && element.fieldId() >= 0) {
      metadata.put(ParquetSource.FIELD_ID, element.fieldId().toString());
    }
    return metadata;
  }

  private static boolean isOptional(SchemaNode node) {
    return node.repetitionType() == RepetitionType.OPTIONAL;
  }

  private static Layer listOf(SchemaNode repeated) {
    return new Layer(LayerKind.REPEATED, repeated.maxDefinitionLevel() - 1);
  }

  private static List<Layer> inside(List<Layer> around, Layer layer) {
    List<Layer> layers = new ArrayList<>(around);
    layers.add(layer);
    return layers;
  }

  private static List<Field> children(@Nullable Field hint) {
    return hint == null ? List.of() : hint.getChildren();
  }

  private static @Nullable Field onlyChild(@Nullable Field hint) {
    return children(hint).size() == 1 ? children(hint).getFirst() : null;
  }

  private static DataException malformed(SchemaNode node, String reason) {
    return new DataException("the Parquet schema is not valid: '" + node.name() + "' " + reason);
  }
}
