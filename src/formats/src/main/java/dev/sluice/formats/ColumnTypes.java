package dev.sluice.formats;

import dev.sluice.internal.Spelling;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The names by which users give a text file's column a type. */
public final class ColumnTypes {
  private static final int MAX_PRECISION = 38;
  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric)\\((\\d{1,2})(?:,(\\d{1,2}))?\\)");

  private ColumnTypes() {}

  /** The type with a name such as {@code text}, {@code int} or {@code decimal(10,2)}. */
  public static ArrowType parse(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replace(" ", "");
    return switch (plain) {
      case "text", "string", "varchar", "utf8" -> ArrowType.Utf8.INSTANCE;
      case "int", "integer", "long", "bigint", "int64" -> new ArrowType.Int(64, true);
      case "int32" -> new ArrowType.Int(32, true);
      case "int16", "smallint" -> new ArrowType.Int(16, true);
      case "int8", "tinyint" -> new ArrowType.Int(8, true);
      case "double", "float", "number", "float64" ->
          new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case "float32" -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case "boolean", "bool" -> ArrowType.Bool.INSTANCE;
      case "date" -> new ArrowType.Date(DateUnit.DAY);
      case "time" -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
      case "timestamp", "datetime" -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case "timestamptz" -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      default -> decimal(name, DECIMAL.matcher(plain));
    };
  }

  private static ArrowType decimal(String name, Matcher parts) {
    if (!parts.matches()) {
      throw new InvalidOptionException(
          "unknown type "
              + Spelling.quote(name)
              + "; the types are text, int, int32, int16, int8, double, float32, decimal(P,S), boolean, date, time, timestamp and timestamptz");
    }
    int precision = Integer.parseInt(parts.group(1));
    int scale = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
    if (precision < 1 || precision > MAX_PRECISION || scale > precision) {
      throw new InvalidOptionException(
          "in "
              + name
              + ", the precision must be 1 to 38, and the scale no more than the precision");
    }
    return new ArrowType.Decimal(precision, scale, 128);
  }
}
