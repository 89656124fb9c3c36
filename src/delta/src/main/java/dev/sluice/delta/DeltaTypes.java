package dev.sluice.delta;

import dev.sluice.DataException;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.parquet.ParquetSource;
import dev.sluice.internal.Fields;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Maps Delta's types to Arrow's, and back. Every field but a map's key is nullable. */
public final class DeltaTypes {
  private static final int MAX_PRECISION = 38;
  private static final int UINT64_DIGITS = 20;

  private DeltaTypes() {}

  /** Which names and ids the fields get. */
  enum Naming {
    LOGICAL,
    PHYSICAL,
    PHYSICAL_WITH_IDS
  }

  /**
   * The field as it is read back from a Delta table.
   *
   * @throws InvalidOptionException if Delta has no type for it
   */
  public static Field stored(Field field, @Nullable DictionaryProvider dictionaries) {
    return toArrow(toDelta(field, dictionaries), Naming.LOGICAL);
  }

  static Schema toArrow(StructType schema, Naming naming) {
    return new Schema(schema.fields().stream().map(field -> toArrow(field, naming)).toList());
  }

  private static Field toArrow(StructField field, Naming naming) {
    Object id = field.getMetadata().get(ColumnMapping.COLUMN_MAPPING_ID_KEY);
    String name = naming == Naming.LOGICAL ? field.getName() : ColumnMapping.getPhysicalName(field);
    Field plain = toArrow(name, field.getDataType(), true, naming);
    if (id == null || naming != Naming.PHYSICAL_WITH_IDS) {
      return plain;
    }
    var type = new FieldType(true, plain.getType(), null, Map.of(ParquetSource.FIELD_ID, "" + id));
    return new Field(name, type, plain.getChildren());
  }

  private static Field toArrow(String name, DataType type, boolean nullable, Naming naming) {
    List<Field> children =
        switch (type) {
          case StructType struct -> toArrow(struct, naming).getFields();
          case ArrayType array -> List.of(toArrow("element", array.getElementType(), true, naming));
          case MapType map -> {
            Field key = toArrow("key", map.getKeyType(), false, naming);
            Field value = toArrow("value", map.getValueType(), true, naming);
            var entry = FieldType.notNullable(ArrowType.Struct.INSTANCE);
            yield List.of(new Field("entries", entry, List.of(key, value)));
          }
          default -> List.of();
        };
    return new Field(name, new FieldType(nullable, arrowType(name, type), null), children);
  }

  private static ArrowType arrowType(String name, DataType type) {
    return switch (type) {
      case VoidType _ -> ArrowType.Null.INSTANCE;
      case BooleanType _ -> ArrowType.Bool.INSTANCE;
      case ByteType _ -> new ArrowType.Int(Byte.SIZE, true);
      case ShortType _ -> new ArrowType.Int(Short.SIZE, true);
      case IntegerType _ -> new ArrowType.Int(Integer.SIZE, true);
      case LongType _ -> new ArrowType.Int(Long.SIZE, true);
      case FloatType _ -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DoubleType _ -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DecimalType t -> new ArrowType.Decimal(t.getPrecision(), t.getScale(), 128);
      case StringType t when t.isUTF8BinaryCollated() -> ArrowType.Utf8.INSTANCE;
      case StringType t ->
          throw unread(
              name, "the collation " + t.getCollationIdentifier() + " (feature collations)");
      case BinaryType _ -> ArrowType.Binary.INSTANCE;
      case DateType _ -> new ArrowType.Date(DateUnit.DAY);
      case TimestampType _ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case TimestampNTZType _ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case StructType _ -> ArrowType.Struct.INSTANCE;
      case ArrayType _ -> ArrowType.List.INSTANCE;
      case MapType _ -> new ArrowType.Map(false);
      default -> throw unread(name, "the type " + type);
    };
  }

  private static DataException unread(String column, String what) {
    return new DataException(
        "column '" + column + "' has " + what + ", which Sluice does not read");
  }

  static StructType toDelta(List<Field> fields, @Nullable DictionaryProvider dictionaries) {
    return new StructType(fields.stream().map(field -> toDelta(field, dictionaries)).toList());
  }

  private static StructField toDelta(Field field, @Nullable DictionaryProvider dictionaries) {
    String name = Objects.requireNonNullElse(field.getName(), "");
    return new StructField(name, deltaType(field, dictionaries), true);
  }

  private static DataType deltaType(Field encoded, @Nullable DictionaryProvider dictionaries) {
    Field field = Fields.decoded(encoded, dictionaries);
    if (field.getDictionary() != null) {
      throw Fields.missingDictionary(field);
    }
    List<Field> children = field.getChildren();
    return switch (Fields.storage(field.getType())) {
      case ArrowType.Bool _ -> BooleanType.BOOLEAN;
      case ArrowType.Int t ->
          switch (t.getIsSigned() ? t.getBitWidth() : 2 * t.getBitWidth()) {
            case Byte.SIZE -> ByteType.BYTE;
            case Short.SIZE -> ShortType.SHORT;
            case Integer.SIZE -> IntegerType.INTEGER;
            case Long.SIZE -> LongType.LONG;
            default -> new DecimalType(UINT64_DIGITS, 0);
          };
      case ArrowType.FloatingPoint t ->
          t.getPrecision() == FloatingPointPrecision.DOUBLE ? DoubleType.DOUBLE : FloatType.FLOAT;
      case ArrowType.Decimal t
          when t.getPrecision() <= MAX_PRECISION
              && t.getScale() >= 0
              && t.getScale() <= t.getPrecision() ->
          new DecimalType(t.getPrecision(), t.getScale());
      case ArrowType.Null _, ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ ->
          StringType.STRING;
      case ArrowType.Binary _,
          ArrowType.LargeBinary _,
          ArrowType.BinaryView _,
          ArrowType.FixedSizeBinary _ ->
          BinaryType.BINARY;
      case ArrowType.Date _ -> DateType.DATE;
      case ArrowType.Timestamp t ->
          t.getTimezone() == null || t.getTimezone().isEmpty()
              ? TimestampNTZType.TIMESTAMP_NTZ
              : TimestampType.TIMESTAMP;
      case ArrowType.Struct _ when !children.isEmpty() -> toDelta(children, dictionaries);
      case ArrowType.List _,
          ArrowType.LargeList _,
          ArrowType.FixedSizeList _,
          ArrowType.ListView _,
          ArrowType.LargeListView _ ->
          new ArrayType(deltaType(children.getFirst(), dictionaries), true);
      case ArrowType.Map _ -> {
        List<Field> entry = children.getFirst().getChildren();
        yield new MapType(
            deltaType(entry.getFirst(), dictionaries),
            deltaType(entry.getLast(), dictionaries),
            true);
      }
      case ArrowType other ->
          throw new InvalidOptionException(
              "Delta has no type for %s, which column %s has; leave it out, or make it text"
                  .formatted(other, Fields.name(field)));
    };
  }
}
