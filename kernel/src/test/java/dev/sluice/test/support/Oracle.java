package dev.sluice.test.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Op;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Objects;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** What a test of one cell means, in exact arithmetic and with no regard for speed. */
public final class Oracle {
  private Oracle() {}

  /** Whether a cell that is not NULL stands in a relation to a literal's value. */
  public static boolean compare(ArrowType type, Object cell, Op op, Object literal) {
    if (isNaN(cell) != isNaN(literal)) {
      return op == Op.NE;
    }
    int order = isNaN(cell) ? 0 : order(type, cell, literal);
    return switch (op) {
      case EQ -> order == 0;
      case NE -> order != 0;
      case LT -> order < 0;
      case LE -> order <= 0;
      case GT -> order > 0;
      case GE -> order >= 0;
      default -> throw new IllegalArgumentException(op.name());
    };
  }

  /** Whether {@link #display} knows the type. */
  public static boolean displays(ArrowType type) {
    return Types.isText(type)
        || Cells.isBinary(type)
        || type instanceof ArrowType.Int
        || type instanceof ArrowType.Decimal
        || type instanceof ArrowType.Bool
        || type instanceof ArrowType.Date;
  }

  public static String display(ArrowType type, Object cell) {
    return switch (type) {
      case ArrowType.Decimal _ -> number(type, cell).toPlainString();
      case ArrowType.Date date -> date(date, cell).toString();
      default -> cell instanceof Cells.Bytes bytes ? "0x" + bytes.hex() : cell.toString();
    };
  }

  /** An object that equals that of any other cell with the same numeric value. */
  public static Object exactValue(ArrowType type, Object cell) {
    return isNaN(cell) ? Double.NaN : number(type, cell).stripTrailingZeros();
  }

  static boolean isNaN(Object value) {
    return value instanceof Double number && number.isNaN();
  }

  static BigDecimal number(ArrowType type, Object value) {
    return switch (value) {
      case BigInteger stored ->
          new BigDecimal(
              stored, type instanceof ArrowType.Decimal decimal ? decimal.getScale() : 0);
      case Boolean bit -> bit ? BigDecimal.ONE : BigDecimal.ZERO;
      case Long integer -> BigDecimal.valueOf(integer);
      case Double number when number.isInfinite() -> BigDecimal.valueOf(number > 0 ? 1 : -1, -9999);
      case Double number -> new BigDecimal(number);
      default -> (BigDecimal) value;
    };
  }

  static LocalDate date(ArrowType.Date type, Object cell) {
    return LocalDate.ofEpochDay(
        ((BigInteger) cell).longValueExact() / (type.getUnit() == DateUnit.DAY ? 1 : 86_400_000));
  }

  /** The seconds in a time, timestamp or duration. */
  static BigDecimal seconds(ArrowType type, Object cell) {
    return new BigDecimal(
        (BigInteger) cell,
        Types.scale(
            switch (type) {
              case ArrowType.Time time -> time.getUnit();
              case ArrowType.Timestamp timestamp -> timestamp.getUnit();
              default -> ((ArrowType.Duration) type).getUnit();
            }));
  }

  static ZoneId zone(ArrowType type) {
    return ZoneId.of(Objects.requireNonNullElse(((ArrowType.Timestamp) type).getTimezone(), "UTC"));
  }

  private static int order(ArrowType type, Object cell, Object literal) {
    return switch (literal) {
      case String text ->
          Arrays.compareUnsigned(((String) cell).getBytes(UTF_8), text.getBytes(UTF_8));
      case byte[] bytes -> Arrays.compareUnsigned(((Cells.Bytes) cell).array(), bytes);
      case LocalDate day when type instanceof ArrowType.Date date ->
          date(date, cell).compareTo(day);
      case LocalDate day -> {
        if (order(type, cell, day.atStartOfDay(zone(type)).toInstant()) < 0) {
          yield -1;
        }
        yield order(type, cell, day.plusDays(1).atStartOfDay(zone(type)).toInstant()) < 0 ? 0 : 1;
      }
      case LocalDateTime time -> order(type, cell, time.atZone(zone(type)).toInstant());
      case Instant instant -> order(type, cell, Duration.between(Instant.EPOCH, instant));
      case LocalTime time -> order(type, cell, Duration.ofNanos(time.toNanoOfDay()));
      case Duration span ->
          seconds(type, cell)
              .compareTo(
                  BigDecimal.valueOf(span.getSeconds()).add(BigDecimal.valueOf(span.getNano(), 9)));
      default -> number(type, cell).compareTo(number(type, literal));
    };
  }
}
