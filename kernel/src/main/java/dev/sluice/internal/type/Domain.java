package dev.sluice.internal.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.Fields;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** What the values of an Arrow type mean to a predicate. Types with the same domain test alike. */
public sealed interface Domain extends Serializable
    permits Counted,
        Domain.Floating,
        Domain.Text,
        Domain.Binary,
        Domain.Interval,
        Domain.Nested,
        Domain.OnlyNull {

  /** The domain of a type that is neither dictionary- nor run-end-encoded. */
  static Domain of(ArrowType type) {
    return switch (Fields.storage(type)) {
      case ArrowType.Int t ->
          new Counted(
              Counted.Kind.INTEGER, t.getBitWidth() / Byte.SIZE, !t.getIsSigned(), 0, 0, null);
      case ArrowType.Bool _ -> new Counted(Counted.Kind.BOOLEAN, 1, true, 0, 0, null);
      case ArrowType.Decimal t ->
          new Counted(
              Counted.Kind.DECIMAL,
              t.getBitWidth() / Byte.SIZE,
              false,
              t.getPrecision(),
              t.getScale(),
              null);
      case ArrowType.Date t ->
          Counted.temporal(
              Counted.Kind.DATE,
              t.getUnit() == DateUnit.DAY ? Integer.BYTES : Long.BYTES,
              TimeUnit.MILLISECOND,
              null);
      case ArrowType.Time t ->
          Counted.temporal(Counted.Kind.TIME, t.getBitWidth() / Byte.SIZE, t.getUnit(), null);
      case ArrowType.Timestamp t ->
          Counted.temporal(Counted.Kind.TIMESTAMP, Long.BYTES, t.getUnit(), t.getTimezone());
      case ArrowType.Duration t ->
          Counted.temporal(Counted.Kind.DURATION, Long.BYTES, t.getUnit(), null);
      case ArrowType.Interval t ->
          switch (t.getUnit()) {
            case YEAR_MONTH -> new Counted(Counted.Kind.MONTHS, Integer.BYTES, false, 0, 0, null);
            case DAY_TIME -> new Interval(Intervals.DAY_TIME_WIDTH);
            case MONTH_DAY_NANO -> new Interval(Intervals.MONTH_DAY_NANO_WIDTH);
          };
      case ArrowType.FloatingPoint t ->
          new Floating(
              switch (t.getPrecision()) {
                case HALF -> Short.BYTES;
                case SINGLE -> Float.BYTES;
                case DOUBLE -> Double.BYTES;
              });
      case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ -> new Text();
      case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.BinaryView _ -> new Binary(false);
      case ArrowType.FixedSizeBinary t -> new Binary(t.getByteWidth() == Uuids.WIDTH);
      case ArrowType.Null _ -> new OnlyNull();
      default -> new Nested();
    };
  }

  /** The domain of a field of a {@linkplain Fields#decoded decoded} schema. */
  static Domain of(Field field) {
    if (field.getDictionary() != null) {
      throw Fields.missingDictionary(field);
    }
    return of(field.getType());
  }

  /** What the values are called in a message, in the plural. */
  String noun();

  /** Whether a key of this domain is one word, rather than a string of bytes. */
  default boolean hasWordKeys() {
    return false;
  }

  /** IEEE floats of 2, 4 or 8 bytes. */
  record Floating(int width) implements Domain {
    @Override
    public String noun() {
      return "numbers";
    }

    @Override
    public boolean hasWordKeys() {
      return true;
    }

    /** One word for all floats that are equal: -0.0 is 0.0, and there is one NaN. */
    public static long key(double value) {
      return Double.doubleToLongBits(value + 0.0);
    }

    /**
     * The value of this type that is nearest to a number, unless that would be zero or infinite in
     * its place.
     */
    public Optional<Double> nearest(BigDecimal number) {
      double nearest =
          switch (width) {
            case Double.BYTES -> number.doubleValue();
            case Float.BYTES -> number.floatValue();
            default -> Float.float16ToFloat(Float.floatToFloat16(number.floatValue()));
          };
      return Double.isInfinite(nearest) || (nearest == 0 && number.signum() != 0)
          ? Optional.empty()
          : Optional.of(nearest);
    }

    /** The least double at or above a Long, Double or BigDecimal. */
    public static double ceiling(Number number) {
      double nearest = number.doubleValue();
      return compare(nearest, number) < 0 ? Math.nextUp(nearest) : nearest;
    }

    /** The greatest double at or below a Long, Double or BigDecimal. */
    public static double floor(Number number) {
      double nearest = number.doubleValue();
      return compare(nearest, number) > 0 ? Math.nextDown(nearest) : nearest;
    }

    private static int compare(double nearest, Number number) {
      if (number instanceof Double) {
        return 0;
      }
      return Double.isInfinite(nearest)
          ? (int) Math.signum(nearest)
          : new BigDecimal(nearest).compareTo(Counted.exact(number));
    }
  }

  /** UTF-8 in any layout. */
  record Text() implements Domain {
    @Override
    public String noun() {
      return "text";
    }
  }

  /**
   * Bytes in any layout.
   *
   * @param fitsUuids whether every value has the size of a UUID
   */
  record Binary(boolean fitsUuids) implements Domain {
    private static final Pattern HEX = Pattern.compile("0[xX]\\p{XDigit}*+");

    /** The bytes that a user's text stands for: its digits after 0x, or else its UTF-8. */
    public static byte[] parse(String text) {
      return HEX.matcher(text).matches() && text.length() % 2 == 0
          ? HexFormat.of().parseHex(text.substring(2))
          : text.getBytes(UTF_8);
    }

    @Override
    public String noun() {
      return "bytes";
    }
  }

  /** Intervals of several parts, which are equal or not but have no order. */
  record Interval(int width) implements Domain {
    @Override
    public String noun() {
      return width == Intervals.DAY_TIME_WIDTH ? "day-time intervals" : "month-day-time intervals";
    }
  }

  /** Lists, structs, maps and unions, which have only null tests and display text. */
  record Nested() implements Domain {
    @Override
    public String noun() {
      return "nested values";
    }
  }

  /** The null type, against which every test but a null test is NULL. */
  record OnlyNull() implements Domain {
    @Override
    public String noun() {
      return "only NULLs";
    }
  }
}
