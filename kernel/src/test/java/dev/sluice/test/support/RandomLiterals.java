package dev.sluice.test.support;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Makes up the values of literals that equal a cell, or just fail to. */
final class RandomLiterals {
  private static final List<Object> FAR_NUMBERS =
      List.of(
          Long.MIN_VALUE,
          Long.MAX_VALUE,
          0L,
          -0.0,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY,
          0x1p63,
          0x1p64,
          new BigDecimal("1e30"),
          new BigDecimal("-1e400"),
          new BigDecimal("1e-400"));

  /** About 3,000 years, which keeps timestamps within reach of {@code java.time}. */
  private static final BigDecimal FURTHEST_SECOND = new BigDecimal("1e11");

  private RandomLiterals() {}

  static Object near(ArrowType type, Object cell, Dice dice) {
    int nudge = dice.oneIn(2) ? 0 : dice.pick(-1, 1);
    return switch (type) {
      case ArrowType.Date date -> Oracle.date(date, cell).plusDays(nudge);
      case ArrowType.Timestamp _ -> {
        Duration span =
            span(Oracle.seconds(type, cell).min(FURTHEST_SECOND).max(FURTHEST_SECOND.negate()));
        Instant instant = Instant.EPOCH.plus(span).plusNanos(nudge);
        LocalDateTime local = LocalDateTime.ofInstant(instant, Oracle.zone(type));
        yield dice.pick(List.<Object>of(instant, local, local.toLocalDate()));
      }
      case ArrowType.Time _ when !dice.oneIn(4) ->
          LocalTime.MIDNIGHT.plus(span(Oracle.seconds(type, cell))).plusNanos(nudge);
      case ArrowType.Duration _ when !dice.oneIn(4) -> {
        Duration span = span(Oracle.seconds(type, cell));
        yield span.plusNanos(span.isNegative() ? Math.abs(nudge) : -Math.abs(nudge));
      }
      case ArrowType.Bool _ when !dice.oneIn(4) -> cell;
      default ->
          switch (cell) {
            case String text ->
                nudge == 0
                    ? text
                    : nudge > 0 ? text + dice.pick(List.of("\0", "a")) : part(text, dice);
            case Cells.Bytes bytes ->
                Arrays.copyOf(bytes.array(), Math.max(0, bytes.array().length + nudge));
            default -> number(type, cell, nudge, dice);
          };
    };
  }

  /** A prefix, a suffix or a middle. */
  static String part(String text, Dice dice) {
    int[] points = text.codePoints().toArray();
    int from = dice.oneIn(3) ? 0 : dice.below(points.length + 1);
    int count = dice.oneIn(3) ? points.length - from : dice.below(points.length - from + 1);
    return new String(points, from, count);
  }

  /** How a user would type the literal, if typing it means just the same. */
  static Optional<String> spelling(ArrowType type, Object literal) {
    if (type instanceof ArrowType.FloatingPoint) {
      // Text is read as the column's type, so it only spells values of that type.
      return Optional.of(literal)
          .filter(
              value ->
                  value instanceof Double
                      && value.equals(Cells.decode(type, Cells.encode(type, value))))
          .map(
              value ->
                  type.equals(Types.FLOAT32)
                      ? Float.toString(((Double) value).floatValue())
                      : value.toString());
    }
    return switch (literal) {
      case Double _ -> Optional.empty();
      case byte[] bytes -> Optional.of("0x" + HexFormat.of().formatHex(bytes));
      case LocalDateTime time -> Optional.of(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
      default -> Optional.of(literal.toString());
    };
  }

  /** Against other types, only column steps and typed trees take a number. */
  static boolean suitsWhere(ArrowType type, Object literal) {
    return holdsNumbers(type) || !(literal instanceof Number);
  }

  private static boolean holdsNumbers(ArrowType type) {
    return type instanceof ArrowType.Int
        || type instanceof ArrowType.Decimal
        || type instanceof ArrowType.FloatingPoint;
  }

  private static Duration span(BigDecimal seconds) {
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    return Duration.ofSeconds(
        whole.longValueExact(), seconds.subtract(whole).movePointRight(9).longValueExact());
  }

  private static Object number(ArrowType type, Object cell, int nudge, Dice dice) {
    if (dice.oneIn(8)) {
      Object far = dice.pick(FAR_NUMBERS);
      return Oracle.isNaN(far) && !holdsNumbers(type) ? 0L : far;
    }
    if (cell instanceof Double number && (!Double.isFinite(number) || !dice.oneIn(4))) {
      return nudge == 0 ? number : nudge > 0 ? Math.nextUp(number) : Math.nextDown(number);
    }
    BigDecimal exact = Oracle.number(type, cell);
    BigDecimal nudged = exact.add(BigDecimal.valueOf(nudge, exact.scale() + dice.pick(0, 1, 30)));
    return dice.pick(List.<Object>of(nudged, nudged, nudged.longValue(), nudged.doubleValue()));
  }
}
