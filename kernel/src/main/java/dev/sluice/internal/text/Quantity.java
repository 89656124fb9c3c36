package dev.sluice.internal.text;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The value of a text.
 *
 * @param otherValue what it may mean instead, as 03/04/2024 and 1,234 may; else the same value
 */
public record Quantity(Measure measure, BigDecimal value, BigDecimal otherValue) {
  /** Null if neither reading gave a value. */
  static @Nullable Quantity of(
      Measure measure, @Nullable BigDecimal one, @Nullable BigDecimal other) {
    BigDecimal first = one != null ? one : other;
    return first == null ? null : new Quantity(measure, first, other != null ? other : first);
  }

  public boolean isAmbiguous() {
    return value.compareTo(otherValue) != 0;
  }
}
