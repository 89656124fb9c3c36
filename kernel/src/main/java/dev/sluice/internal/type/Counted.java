package dev.sluice.internal.type;

import dev.sluice.DataException;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Spelling;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import org.apache.arrow.vector.types.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A type that is stored as an integer. Any comparison of it with a literal is a range of integers.
 *
 * @param width the bytes that a value takes
 * @param precision the digits of a decimal
 * @param scale the decimal places of a decimal, or of the seconds in a temporal type
 * @param zoneName a timestamp's zone
 */
public record Counted(
    Kind kind, int width, boolean unsigned, int precision, int scale, @Nullable String zoneName)
    implements Domain {

  /** A long holds every decimal of this many digits, so the rest of its bytes need not be read. */
  private static final int MAX_NARROW_PRECISION = 18;

  /** More digits than any stored integer has. Larger exponents are never expanded. */
  private static final int BEYOND_ANY_PRECISION = 80;

  private static final BigDecimal BEYOND_ANY_VALUE = BigDecimal.TEN.pow(BEYOND_ANY_PRECISION);

  /** What the integers count. */
  public enum Kind {
    INTEGER("integers"),
    DECIMAL("decimals"),
    BOOLEAN("booleans"),
    DATE("dates"),
    TIME("times of day"),
    TIMESTAMP("timestamps"),
    DURATION("durations"),
    MONTHS("year-month intervals");

    private final String noun;

    Kind(String noun) {
      this.noun = noun;
    }
  }

  /**
   * The stored integers that equal a literal. Where it falls between two of them, there are none:
   * {@code first} is the one above it and {@code last} the one below.
   */
  public record Span(BigInteger first, BigInteger last) {}

  static Counted temporal(Kind kind, int width, TimeUnit unit, @Nullable String zone) {
    int scale =
        switch (unit) {
          case SECOND -> 0;
          case MILLISECOND -> 3;
          case MICROSECOND -> 6;
          case NANOSECOND -> 9;
        };
    return new Counted(kind, width, false, 0, scale, zone == null || zone.isEmpty() ? null : zone);
  }

  @Override
  public String noun() {
    return kind.noun + (zoneName == null ? "" : " with a time zone");
  }

  @Override
  public boolean hasWordKeys() {
    return !isWide();
  }

  public boolean isNumber() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL;
  }

  /** Whether a bare number could be either a year or a stored count. */
  public boolean isCalendar() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP;
  }

  /** Whether values need more than a long. */
  public boolean isWide() {
    return precision > MAX_NARROW_PRECISION;
  }

  /** Undoes the sign extension of an unsigned value that was read as signed. */
  public long mask() {
    return unsigned ? Bits.lowest(width * Byte.SIZE) : -1L;
  }

  /** Whether a word is that of some value of this type. */
  public boolean holds(long word) {
    int unusedBits = Long.SIZE - Math.min(width, Long.BYTES) * Byte.SIZE;
    return ((word << unusedBits >> unusedBits) & mask()) == word;
  }

  public BigInteger min() {
    return unsigned ? BigInteger.ZERO : max().not();
  }

  public BigInteger max() {
    int bits = (isWide() ? width : Math.min(width, Long.BYTES)) * Byte.SIZE;
    return kind == Kind.BOOLEAN
        ? BigInteger.ONE
        : BigInteger.ONE.shiftLeft(unsigned ? bits : bits - 1).subtract(BigInteger.ONE);
  }

  long ticksPerDay() {
    return width == Integer.BYTES ? 1 : TimeText.SECONDS_PER_DAY * NumberText.powerOfTen(scale);
  }

  @Nullable ZoneId zone() {
    try {
      return zoneName == null ? null : ZoneId.of(zoneName, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw new DataException(
          "a timestamp column has the unknown time zone "
              + Spelling.quote(String.valueOf(zoneName)),
          -1,
          e);
    }
  }

  /**
   * Where the value of a {@link Literal} falls, or null if it is of another kind. It is not NaN.
   */
  public @Nullable Span span(Object value) {
    return switch (value) {
      case Double d when d.isInfinite() && !isCalendar() ->
          point(d > 0 ? BEYOND_ANY_VALUE : BEYOND_ANY_VALUE.negate(), 0);
      case Number n when !isCalendar() -> point(exact(n), kind == Kind.DECIMAL ? scale : 0);
      case Boolean b when kind == Kind.BOOLEAN -> point(b ? BigDecimal.ONE : BigDecimal.ZERO, 0);
      case LocalDate day when kind == Kind.DATE ->
          between(ticksOfDay(day.toEpochDay()), ticksOfDay(day.toEpochDay() + 1));
      case LocalDate day when kind == Kind.TIMESTAMP ->
          between(startOf(day), startOf(day.equals(LocalDate.MAX) ? day : day.plusDays(1)));
      case LocalDateTime time when kind == Kind.TIMESTAMP -> onClock(time);
      case Instant time when kind == Kind.TIMESTAMP ->
          seconds(time.getEpochSecond(), time.getNano());
      case LocalTime time when kind == Kind.TIME ->
          point(BigDecimal.valueOf(time.toNanoOfDay(), 9), scale);
      case Duration time when kind == Kind.DURATION -> seconds(time.getSeconds(), time.getNano());
      default -> null;
    };
  }

  /** Where a stored count of the same kind, in another unit, falls. */
  public Span rescale(long stored, Counted from) {
    return kind == Kind.DATE
        ? point(new BigDecimal(ticksOfDay(Math.floorDiv(stored, from.ticksPerDay()))), 0)
        : point(BigDecimal.valueOf(stored, from.scale), scale);
  }

  static BigDecimal exact(Number number) {
    return switch (number) {
      case BigDecimal decimal -> decimal;
      case Double d -> new BigDecimal(d);
      default -> BigDecimal.valueOf(number.longValue());
    };
  }

  private ZoneId zoneOrUtc() {
    return Objects.requireNonNullElse(zone(), ZoneOffset.UTC);
  }

  private BigInteger ticksOfDay(long epochDay) {
    return BigInteger.valueOf(epochDay).multiply(BigInteger.valueOf(ticksPerDay()));
  }

  /** A time that the clocks skip equals no instant, and falls at the moment when they do. */
  private Span onClock(LocalDateTime time) {
    ZoneOffsetTransition change = zoneOrUtc().getRules().getTransition(time);
    if (change != null && change.isGap()) {
      BigInteger moment = seconds(change.toEpochSecond(), 0).first();
      return between(moment, moment);
    }
    Instant instant = time.atZone(zoneOrUtc()).toInstant();
    return seconds(instant.getEpochSecond(), instant.getNano());
  }

  private BigInteger startOf(LocalDate day) {
    return seconds(day.atStartOfDay(zoneOrUtc()).toEpochSecond(), 0).first();
  }

  private static Span between(BigInteger first, BigInteger next) {
    return new Span(first, next.subtract(BigInteger.ONE));
  }

  private Span seconds(long seconds, int nanos) {
    return point(BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(nanos, 9)), scale);
  }

  private static Span point(BigDecimal value, int places) {
    long digits = (long) value.precision() - value.scale() + places;
    BigDecimal sign = BigDecimal.valueOf(value.signum());
    BigDecimal ticks;
    if (value.signum() == 0 || digits > BEYOND_ANY_PRECISION) {
      ticks = BEYOND_ANY_VALUE.multiply(sign);
    } else {
      // All fractions of one tick fall alike, so a tiny one need not be expanded either.
      ticks = digits < 0 ? sign.movePointLeft(1) : value.scaleByPowerOfTen(places);
    }
    return new Span(
        ticks.setScale(0, RoundingMode.CEILING).toBigInteger(),
        ticks.setScale(0, RoundingMode.FLOOR).toBigInteger());
  }
}
