package dev.sluice;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A typed constant that is never NULL. It compares with cells exactly: no rounding to the column's
 * type takes place.
 *
 * @param value an object of one of the types that the {@code of} methods take
 */
public record Literal(Object value) implements Serializable {
  private static final Set<Class<?>> TYPES =
      Set.of(
          Long.class,
          Double.class,
          BigDecimal.class,
          Boolean.class,
          String.class,
          byte[].class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          Instant.class,
          Duration.class);

  /** Checks the type of the value. */
  public Literal {
    if (!TYPES.contains(value.getClass())) {
      throw new IllegalArgumentException("a literal cannot be a " + value.getClass().getName());
    }
    value = value instanceof byte[] bytes ? bytes.clone() : value;
  }

  /** For numbers; also for booleans as 0 or 1, and times and durations as their stored count. */
  public static Literal of(long value) {
    return new Literal(value);
  }

  /**
   * For numbers. It stands for its exact binary value, so a float32 0.1 equals {@code of(0.1f)}.
   */
  public static Literal of(double value) {
    return new Literal(value);
  }

  /** For numbers. */
  public static Literal of(BigDecimal value) {
    return new Literal(value);
  }

  /** For booleans. False is less than true. */
  public static Literal of(boolean value) {
    return new Literal(value);
  }

  /** For text, which is ordered by its UTF-8 bytes. */
  public static Literal of(String value) {
    return new Literal(value);
  }

  /** For binary columns. */
  public static Literal of(byte[] value) {
    return new Literal(value);
  }

  /** For dates, and for timestamps, where it means that whole day in the column's zone. */
  public static Literal of(LocalDate value) {
    return new Literal(value);
  }

  /** For times of day. */
  public static Literal of(LocalTime value) {
    return new Literal(value);
  }

  /** For timestamps, in the column's zone. */
  public static Literal of(LocalDateTime value) {
    return new Literal(value);
  }

  /** For timestamps. A column without a zone is taken to be in UTC. */
  public static Literal of(Instant value) {
    return new Literal(value);
  }

  /** For durations. */
  public static Literal of(Duration value) {
    return new Literal(value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Literal literal && Objects.deepEquals(value, literal.value);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(new Object[] {value});
  }

  @Override
  public String toString() {
    return switch (value) {
      case String text -> "'" + text.replace("'", "''") + "'";
      case byte[] bytes -> "0x" + HexFormat.of().formatHex(bytes);
      default -> value.toString();
    };
  }
}
