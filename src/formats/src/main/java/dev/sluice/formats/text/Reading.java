package dev.sluice.formats.text;

import dev.sluice.formats.ReadOptions.DateOrder;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * How a column's cells become values.
 *
 * @param decimalMark of numbers as people write them, or {@link #UNKNOWN_MARK}; null if all are as
 *     programs write them
 * @param dateOrder null if no date needs one, or if nothing tells it
 * @param given whether the user chose the type, so that 007 may be an integer
 * @param remark what a user may want to know of this choice, as the rest of a sentence about the
 *     column
 */
public record Reading(
    ArrowType type,
    @Nullable Character decimalMark,
    @Nullable DateOrder dateOrder,
    boolean given,
    @Nullable String remark) {

  /** The decimal mark of a column that could have either, so that only its integers are read. */
  static final char UNKNOWN_MARK = '?';

  /** Text, as it stands. */
  public static final Reading TEXT = of(ArrowType.Utf8.INSTANCE);

  static Reading of(ArrowType type) {
    return new Reading(type, null, null, false, null);
  }

  /** The same spellings, for a type that the user chose. */
  public Reading as(ArrowType givenType) {
    return new Reading(givenType, decimalMark, dateOrder, true, null);
  }

  /** Whether the cells stay text. */
  public boolean isText() {
    return type instanceof ArrowType.Utf8;
  }
}
