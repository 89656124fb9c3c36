package dev.sluice.formats.parquet;

import static dev.hardwood.metadata.PhysicalType.BOOLEAN;
import static dev.hardwood.metadata.PhysicalType.BYTE_ARRAY;
import static dev.hardwood.metadata.PhysicalType.DOUBLE;
import static dev.hardwood.metadata.PhysicalType.FIXED_LEN_BYTE_ARRAY;
import static dev.hardwood.metadata.PhysicalType.FLOAT;
import static dev.hardwood.metadata.PhysicalType.INT32;
import static dev.hardwood.metadata.PhysicalType.INT64;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import dev.sluice.DataException;
import java.math.BigInteger;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Which Parquet type goes with which Arrow type, for values that are not nested. */
final class LeafTypes {
  private static final String EXTENSION = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;
  private static final String UUID = "arrow.uuid";
  private static final String JSON = "arrow.json";
  private static final int INTERVAL_BYTES = 12;
  private static final int MAX_DIGITS = 76;

  private LeafTypes() {}

  /** A Parquet type; {@code length} is for fixed-length byte arrays. */
  record Stored(PhysicalType type, @Nullable Integer length, @Nullable LogicalType logical) {
    Stored(PhysicalType type, @Nullable LogicalType logical) {
      this(type, null, logical);
    }
  }

  static ArrowType toArrow(ColumnSchema column, @Nullable ArrowType hint) {
    return switch (column.logicalType()) {
      case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _ ->
          ArrowType.Utf8.INSTANCE;
      case LogicalType.IntType integer -> new ArrowType.Int(integer.bitWidth(), integer.isSigned());
      case LogicalType.DecimalType decimal when decimal.precision() > MAX_DIGITS ->
          throw unsupported(column, "a decimal of more than 76 digits");
      case LogicalType.DecimalType(int precision, int scale) ->
          new ArrowType.Decimal(precision, scale, precision > 38 ? 256 : 128);
      case LogicalType.DateType _ -> new ArrowType.Date(DateUnit.DAY);
      case LogicalType.TimeType time ->
          new ArrowType.Time(toArrow(time.unit()), column.type() == INT32 ? 32 : 64);
      case LogicalType.TimestampType _ when column.type() != INT64 ->
          throw unsupported(column, "a 12-byte timestamp");
      case LogicalType.TimestampType(boolean utc, LogicalType.TimeUnit unit) ->
          new ArrowType.Timestamp(toArrow(unit), utc ? zone(hint) : null);
      case LogicalType.IntervalType _ -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
      case LogicalType.Float16Type _ -> new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
      case LogicalType.NullType _ -> ArrowType.Null.INSTANCE;
      case null, default -> unannotated(column, hint);
    };
  }

  private static ArrowType unannotated(ColumnSchema column, @Nullable ArrowType hint) {
    return switch (column.type()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case INT32 -> new ArrowType.Int(32, true);
      case INT64 -> hint instanceof ArrowType.Duration ? hint : new ArrowType.Int(64, true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case BYTE_ARRAY, INT96 -> ArrowType.Binary.INSTANCE;
      case FIXED_LEN_BYTE_ARRAY -> new ArrowType.FixedSizeBinary(column.typeLength());
    };
  }

  private static String zone(@Nullable ArrowType hint) {
    return hint instanceof ArrowType.Timestamp stored && stored.getTimezone() != null
        ? stored.getTimezone()
        : "UTC";
  }

  private static DataException unsupported(ColumnSchema column, String what) {
    return new DataException(
        "column '" + column.fieldPath() + "' is " + what + ", for which Arrow has no type");
  }

  /** Keeps the annotations that Arrow spells as an extension's name. */
  static void nameExtension(@Nullable LogicalType logical, Map<String, String> metadata) {
    if (logical instanceof LogicalType.UuidType || logical instanceof LogicalType.JsonType) {
      metadata.putIfAbsent(EXTENSION, logical instanceof LogicalType.UuidType ? UUID : JSON);
      metadata.putIfAbsent(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA, "");
    }
  }

  /** Null for a type that Parquet cannot hold. */
  static @Nullable Stored toParquet(ArrowType type, Map<String, String> metadata) {
    String extension = metadata.get(EXTENSION);
    return switch (type) {
      case ArrowType.Null _ -> new Stored(INT32, LogicalType.nullType());
      case ArrowType.Bool _ -> new Stored(BOOLEAN, null);
      case ArrowType.Int integer -> integer(integer.getBitWidth(), integer.getIsSigned());
      case ArrowType.FloatingPoint real ->
          switch (real.getPrecision()) {
            case HALF -> new Stored(FIXED_LEN_BYTE_ARRAY, 2, LogicalType.float16());
            case SINGLE -> new Stored(FLOAT, null);
            case DOUBLE -> new Stored(DOUBLE, null);
          };
      case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ ->
          new Stored(
              BYTE_ARRAY, JSON.equals(extension) ? LogicalType.json() : LogicalType.string());
      case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.BinaryView _ ->
          new Stored(BYTE_ARRAY, null);
      case ArrowType.FixedSizeBinary fixed when fixed.getByteWidth() > 0 ->
          new Stored(
              FIXED_LEN_BYTE_ARRAY,
              fixed.getByteWidth(),
              UUID.equals(extension) && fixed.getByteWidth() == 16 ? LogicalType.uuid() : null);
      case ArrowType.Decimal decimal -> decimal(decimal.getPrecision(), decimal.getScale());
      case ArrowType.Date _ -> new Stored(INT32, LogicalType.date());
      case ArrowType.Time time ->
          new Stored(
              time.getBitWidth() == 32 ? INT32 : INT64,
              LogicalType.time(false, toParquet(time.getUnit())));
      case ArrowType.Timestamp time ->
          new Stored(
              INT64,
              LogicalType.timestamp(
                  time.getTimezone() != null && !time.getTimezone().isEmpty(),
                  toParquet(time.getUnit())));
      case ArrowType.Duration _ -> new Stored(INT64, null);
      case ArrowType.Interval _ ->
          new Stored(FIXED_LEN_BYTE_ARRAY, INTERVAL_BYTES, LogicalType.interval());
      default -> null;
    };
  }

  private static Stored integer(int bits, boolean signed) {
    return new Stored(
        bits == 64 ? INT64 : INT32,
        signed && bits >= 32 ? null : LogicalType.intType(bits, signed));
  }

  private static @Nullable Stored decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_DIGITS || scale < 0 || scale > precision) {
      return null;
    }
    LogicalType logical = LogicalType.decimal(precision, scale);
    if (precision <= 18) {
      return new Stored(precision <= 9 ? INT32 : INT64, logical);
    }
    int bits = BigInteger.TEN.pow(precision).bitLength() + 1;
    return new Stored(FIXED_LEN_BYTE_ARRAY, Math.ceilDiv(bits, Byte.SIZE), logical);
  }

  private static TimeUnit toArrow(LogicalType.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> TimeUnit.MILLISECOND;
      case MICROS -> TimeUnit.MICROSECOND;
      case NANOS -> TimeUnit.NANOSECOND;
    };
  }

  private static LogicalType.TimeUnit toParquet(TimeUnit unit) {
    return switch (unit) {
      case SECOND, MILLISECOND -> LogicalType.TimeUnit.MILLIS;
      case MICROSECOND -> LogicalType.TimeUnit.MICROS;
      case NANOSECOND -> LogicalType.TimeUnit.NANOS;
    };
  }
}
