package dev.sluice.sql.types;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.OutputColumn;
import dev.sluice.internal.expression.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** Maps Arrow's types to Spark's, and back. */
public final class ArrowTypes {
  private static final org.apache.arrow.vector.types.IntervalUnit MONTHS =
      org.apache.arrow.vector.types.IntervalUnit.YEAR_MONTH;

  private static final Type FOREIGN = Type.foreign("a type that Spark lacks");

  private ArrowTypes() {}

  public static Type typeOf(Field encoded, @Nullable DictionaryProvider dictionaries) {
    Field field = Fields.decoded(encoded, dictionaries);
    if (field.getDictionary() != null && field.getType() instanceof ArrowType.Int) {
      return FOREIGN;
    }
    List<Type> children =
        field.getChildren().stream().map(child -> typeOf(child, dictionaries)).toList();
    return switch (Fields.storage(field.getType())) {
      case ArrowType.Null _ -> Type.VOID;
      case ArrowType.Bool _ -> Type.BOOLEAN;
      case ArrowType.Int t ->
          switch (t.getIsSigned() ? t.getBitWidth() : 2 * t.getBitWidth()) {
            case Byte.SIZE -> Type.TINYINT;
            case Short.SIZE -> Type.SMALLINT;
            case Integer.SIZE -> Type.INT;
            case Long.SIZE -> Type.BIGINT;
            default -> Type.BIGINT.asDecimal();
          };
      case ArrowType.FloatingPoint t ->
          t.getPrecision() == FloatingPointPrecision.DOUBLE ? Type.DOUBLE : Type.FLOAT;
      case ArrowType.Decimal t
          when t.getPrecision() <= Type.MAX_PRECISION
              && t.getScale() >= 0
              && t.getScale() <= t.getPrecision() ->
          Type.decimal(t.getPrecision(), t.getScale());
      case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ -> Type.STRING;
      case ArrowType.Binary _,
          ArrowType.LargeBinary _,
          ArrowType.BinaryView _,
          ArrowType.FixedSizeBinary _ ->
          Type.BINARY;
      case ArrowType.Date _ -> Type.DATE;
      case ArrowType.Time _ -> Type.TIME;
      case ArrowType.Timestamp t ->
          t.getTimezone() == null || t.getTimezone().isEmpty()
              ? Type.TIMESTAMP_NTZ
              : Type.TIMESTAMP;
      case ArrowType.Duration _ -> Type.DAY_TIME;
      case ArrowType.Interval t when t.getUnit() == MONTHS -> Type.YEAR_MONTH;
      case ArrowType.List _,
          ArrowType.LargeList _,
          ArrowType.FixedSizeList _,
          ArrowType.ListView _,
          ArrowType.LargeListView _ ->
          Type.array(children.getFirst());
      case ArrowType.Map _ ->
          Type.map(
              children.getFirst().children().getFirst(), children.getFirst().children().getLast());
      case ArrowType.Struct _ ->
          Type.struct(field.getChildren().stream().map(ArrowTypes::nameOf).toList(), children);
      default -> FOREIGN;
    };
  }

  public static String nameOf(Field field) {
    return field.getName() == null ? "" : field.getName();
  }

  /** The nullable field that Spark's own Arrow exchange would use for the type. */
  public static Field fieldOf(String name, Type type) {
    List<Field> children =
        switch (type.kind()) {
          case ARRAY -> List.of(fieldOf("element", type.element()));
          case MAP -> {
            List<Field> entry =
                List.of(required(fieldOf("key", type.key())), fieldOf("value", type.value()));
            yield List.of(
                new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), entry));
          }
          default ->
              IntStream.range(0, type.names().size())
                  .mapToObj(i -> fieldOf(type.names().get(i), type.children().get(i)))
                  .toList();
        };
    return new Field(name, FieldType.nullable(arrowType(type)), children);
  }

  public static Field required(Field field) {
    return new Field(field.getName(), FieldType.notNullable(field.getType()), field.getChildren());
  }

  public static Type requireKnown(String column, Type type) {
    if (hasForeignPart(type)) {
      throw new InvalidStepException(
          "column " + Spelling.quote(column) + " has a type that Spark lacks");
    }
    return type;
  }

  static boolean hasForeignPart(Type type) {
    return type.is(Type.Kind.FOREIGN)
        || type.children().stream().anyMatch(ArrowTypes::hasForeignPart);
  }

  private static ArrowType arrowType(Type type) {
    return switch (type.kind()) {
      case VOID, FOREIGN -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT, SMALLINT, INT, BIGINT -> new ArrowType.Int(type.bits(), true);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 128);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case STRING -> ArrowType.Utf8.INSTANCE;
      case BINARY -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case TIMESTAMP_NTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIME -> new ArrowType.Time(TimeUnit.NANOSECOND, Long.SIZE);
      case YEAR_MONTH -> new ArrowType.Interval(MONTHS);
      case DAY_TIME -> new ArrowType.Duration(TimeUnit.MICROSECOND);
      case ARRAY -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case STRUCT -> ArrowType.Struct.INSTANCE;
    };
  }

  /** Computes an expression into a vector of the field that Spark would use for it. */
  public static OutputColumn output(String name, Expr expression) {
    return new OutputColumn(fieldOf(name, requireKnown(name, expression.type())), expression);
  }
}
