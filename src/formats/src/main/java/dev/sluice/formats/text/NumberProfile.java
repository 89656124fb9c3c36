package dev.sluice.formats.text;

import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The narrowest type that holds some numbers without losing a digit. */
public final class NumberProfile {
  private static final int DECIMAL_DIGITS = 38;

  private static final int FRACTION = 1;
  private static final int BEYOND_DOUBLE = 2;
  private static final int NOT_FINITE = 4;
  private static final int GROUPED = 8;
  private static final int TEXT = 16;

  private int found;
  private int wholeDigits;
  private int scale;

  /** Counts the number that was last read. */
  public void add(NumberText number) {
    if (number.isCode()) {
      addText();
      return;
    }
    found |=
        (number.isInteger() ? 0 : FRACTION)
            | (number.isDouble() ? 0 : BEYOND_DOUBLE)
            | (number.isFinite() ? 0 : NOT_FINITE)
            | (number.isGrouped() ? GROUPED : 0);
    wholeDigits = Math.max(wholeDigits, number.wholeDigits());
    scale = Math.max(scale, number.scale());
  }

  /** Counts all that another profile has. */
  public void add(NumberProfile other) {
    found |= other.found;
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    scale = Math.max(scale, other.scale);
  }

  /** Counts something that is no number. */
  void addText() {
    found |= TEXT;
  }

  boolean hasText() {
    return (found & TEXT) != 0;
  }

  boolean hasFraction() {
    return scale > 0;
  }

  boolean hasGroups() {
    return (found & GROUPED) != 0;
  }

  /** A 64-bit integer, a double, a decimal, or text where none of them will do. */
  public ArrowType type() {
    if (hasText()) {
      return ArrowType.Utf8.INSTANCE;
    }
    if ((found & FRACTION) == 0) {
      return new ArrowType.Int(64, true);
    }
    if ((found & BEYOND_DOUBLE) == 0) {
      return new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
    }
    return (found & NOT_FINITE) == 0 && wholeDigits + scale <= DECIMAL_DIGITS
        ? new ArrowType.Decimal(DECIMAL_DIGITS, scale, 128)
        : ArrowType.Utf8.INSTANCE;
  }
}
