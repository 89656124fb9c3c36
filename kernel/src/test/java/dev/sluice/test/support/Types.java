package dev.sluice.test.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Fields as the Arrow format describes them: a dictionary-encoded one has the type of its values.
 */
public final class Types {
  public static final ArrowType.Int INT8 = new ArrowType.Int(8, true);
  public static final ArrowType.Int INT16 = new ArrowType.Int(16, true);
  public static final ArrowType.Int INT32 = new ArrowType.Int(32, true);
  public static final ArrowType.Int INT64 = new ArrowType.Int(64, true);
  public static final ArrowType.Int UINT8 = new ArrowType.Int(8, false);
  public static final ArrowType.Int UINT16 = new ArrowType.Int(16, false);
  public static final ArrowType.Int UINT32 = new ArrowType.Int(32, false);
  public static final ArrowType.Int UINT64 = new ArrowType.Int(64, false);
  public static final ArrowType FLOAT16 = new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
  public static final ArrowType FLOAT32 =
      new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
  public static final ArrowType FLOAT64 =
      new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
  public static final ArrowType BOOL = ArrowType.Bool.INSTANCE;
  public static final ArrowType TEXT = ArrowType.Utf8.INSTANCE;
  public static final ArrowType TEXT_VIEW = ArrowType.Utf8View.INSTANCE;
  public static final ArrowType DATE = new ArrowType.Date(DateUnit.DAY);

  public static final List<ArrowType.Int> INTEGERS =
      List.of(INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64);

  /** Every type whose values have an order. */
  public static final List<ArrowType> ORDERED =
      List.of(
          INT8,
          INT16,
          INT32,
          INT64,
          UINT8,
          UINT16,
          UINT32,
          UINT64,
          FLOAT16,
          FLOAT32,
          FLOAT64,
          BOOL,
          decimal(9, 2),
          decimal(18, 0),
          decimal(19, 4),
          decimal(38, 10),
          decimal(5, -2),
          new ArrowType.Decimal(12, 3, 256),
          new ArrowType.Decimal(76, 20, 256),
          DATE,
          new ArrowType.Date(DateUnit.MILLISECOND),
          new ArrowType.Time(TimeUnit.SECOND, 32),
          new ArrowType.Time(TimeUnit.MILLISECOND, 32),
          new ArrowType.Time(TimeUnit.MICROSECOND, 64),
          new ArrowType.Time(TimeUnit.NANOSECOND, 64),
          timestamp(TimeUnit.SECOND, null),
          timestamp(TimeUnit.MILLISECOND, "Europe/Paris"),
          timestamp(TimeUnit.MICROSECOND, "UTC"),
          timestamp(TimeUnit.NANOSECOND, "-05:30"),
          new ArrowType.Duration(TimeUnit.SECOND),
          new ArrowType.Duration(TimeUnit.NANOSECOND),
          TEXT,
          ArrowType.LargeUtf8.INSTANCE,
          TEXT_VIEW,
          ArrowType.Binary.INSTANCE,
          ArrowType.LargeBinary.INSTANCE,
          ArrowType.BinaryView.INSTANCE,
          new ArrowType.FixedSizeBinary(1),
          new ArrowType.FixedSizeBinary(3),
          new ArrowType.FixedSizeBinary(8),
          new ArrowType.FixedSizeBinary(19));

  private static final AtomicLong DICTIONARY_IDS = new AtomicLong();

  private Types() {}

  /** Every type without children. */
  public static List<ArrowType> scalars() {
    List<ArrowType> types = new ArrayList<>(ORDERED);
    for (IntervalUnit unit : IntervalUnit.values()) {
      types.add(new ArrowType.Interval(unit));
    }
    types.add(ArrowType.Null.INSTANCE);
    return types;
  }

  public static ArrowType decimal(int precision, int scale) {
    return new ArrowType.Decimal(precision, scale, 128);
  }

  public static ArrowType timestamp(TimeUnit unit, String zone) {
    return new ArrowType.Timestamp(unit, zone);
  }

  public static Field field(String name, ArrowType type, Field... children) {
    return new Field(name, FieldType.nullable(type), List.of(children));
  }

  public static Field required(String name, ArrowType type, Field... children) {
    return new Field(name, FieldType.notNullable(type), List.of(children));
  }

  public static Field renamed(Field field, String name) {
    return new Field(name, field.getFieldType(), field.getChildren());
  }

  public static Field dictionary(Field values, ArrowType.Int index) {
    var encoding = new DictionaryEncoding(DICTIONARY_IDS.incrementAndGet(), false, index);
    return new Field(
        values.getName(), new FieldType(true, values.getType(), encoding), values.getChildren());
  }

  public static Field runs(Field values, ArrowType.Int runEnds) {
    return field(
        values.getName(),
        ArrowType.RunEndEncoded.INSTANCE,
        required("run_ends", runEnds),
        renamed(values, "values"));
  }

  public static Field map(String name, Field keys, Field values) {
    return field(
        name,
        new ArrowType.Map(false),
        required(
            "entries",
            ArrowType.Struct.INSTANCE,
            required("key", keys.getType()),
            renamed(values, "value")));
  }

  /** The type of a field's values, behind any runs. */
  public static ArrowType valueType(Field field) {
    return field.getType() instanceof ArrowType.RunEndEncoded
        ? valueType(field.getChildren().get(1))
        : field.getType();
  }

  public static boolean isText(ArrowType type) {
    return type instanceof ArrowType.Utf8
        || type instanceof ArrowType.LargeUtf8
        || type instanceof ArrowType.Utf8View;
  }

  /** The bytes of one value, or 0 if the type has no fixed width in bytes. */
  static int width(ArrowType type) {
    return switch (type) {
      case ArrowType.Int integer -> integer.getBitWidth() / 8;
      case ArrowType.FloatingPoint floats ->
          switch (floats.getPrecision()) {
            case HALF -> 2;
            case SINGLE -> 4;
            case DOUBLE -> 8;
          };
      case ArrowType.Decimal decimal -> decimal.getBitWidth() / 8;
      case ArrowType.Date date -> date.getUnit() == DateUnit.DAY ? 4 : 8;
      case ArrowType.Time time -> time.getBitWidth() / 8;
      case ArrowType.Timestamp _, ArrowType.Duration _ -> 8;
      case ArrowType.Interval interval ->
          switch (interval.getUnit()) {
            case YEAR_MONTH -> 4;
            case DAY_TIME -> 8;
            case MONTH_DAY_NANO -> 16;
          };
      case ArrowType.FixedSizeBinary binary -> binary.getByteWidth();
      default -> 0;
    };
  }

  /** The bytes of one offset. */
  static int offsetWidth(ArrowType type) {
    return type.getTypeID().name().startsWith("Large") ? 8 : 4;
  }

  /** The digits after the second's decimal point. */
  static int scale(TimeUnit unit) {
    return switch (unit) {
      case SECOND -> 0;
      case MILLISECOND -> 3;
      case MICROSECOND -> 6;
      case NANOSECOND -> 9;
    };
  }
}
