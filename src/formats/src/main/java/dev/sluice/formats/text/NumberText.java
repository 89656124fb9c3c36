package dev.sluice.formats.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import dev.sluice.internal.text.DigitGroups;
import dev.sluice.internal.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Reads numbers from UTF-8, and tells which types hold them without losing a digit. It describes
 * the last number that it read, and makes no garbage for common ones.
 */
public final class NumberText {
  private static final int MAX_EXPONENT_DIGITS = 4;
  private static final int DOUBLE_DIGITS = 17;
  private static final int LONG_DIGITS = 19;

  /** So many digits and their power of ten are exact doubles, so one division rounds correctly. */
  private static final int EXACT_DIGITS = 15;

  /** With so many digits before the point, a double may miss the cents or even the units. */
  private static final int LARGE_DIGITS = 14;

  /** A plus sign before so many digits starts a telephone number. */
  private static final int TELEPHONE_DIGITS = 7;

  private static final double[] POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };
  private static final Words NAN = new Words("nan");
  private static final Words INFINITY = new Words("inf", "infinity");

  private enum Form {
    INTEGER,
    FRACTION,
    EXPONENT,
    NAN,
    INFINITY
  }

  private final DigitGroups groups = new DigitGroups();
  private byte[] bytes = groups.plain();
  private int from;
  private int to;
  private int firstDigit;
  private Form form = Form.NAN;
  private long digits;
  private int wholeLength;
  private int fractionLength;
  private boolean grouped;

  /** Reads a number as programs write it: {@code -12}, {@code 1.5e3}, {@code NaN}. */
  public boolean read(byte[] bytes, int from, int to) {
    if (from == to || to - from > DigitGroups.MAX_LENGTH) {
      return false;
    }
    int start = bytes[from] == '-' || bytes[from] == '+' ? from + 1 : from;
    int at = start;
    long value = 0;
    for (int digit; at < to && (digit = bytes[at] - '0') >= 0 && digit <= 9; at++) {
      value = value * 10 + digit;
    }
    int whole = at - start;
    int fraction = 0;
    Form found = Form.INTEGER;
    if (at < to && bytes[at] == '.') {
      found = Form.FRACTION;
      int point = at++;
      for (long eight;
          at + 8 <= to && (eight = ByteWords.digits(ByteWords.get(bytes, at), 8)) >= 0;
          at += 8) {
        value = value * 100_000_000 + eight;
      }
      for (int digit; at < to && (digit = bytes[at] - '0') >= 0 && digit <= 9; at++) {
        value = value * 10 + digit;
      }
      fraction = at - point - 1;
    }
    this.bytes = bytes;
    this.from = from;
    this.to = to;
    firstDigit = start;
    form = found;
    digits = value;
    wholeLength = whole;
    fractionLength = fraction;
    grouped = false;
    return whole + fraction == 0 ? readWord() : at == to || readExponent(at);
  }

  /** Reads a number as people write it, with this decimal mark and perhaps groups of thousands. */
  public boolean read(byte[] bytes, int from, int to, char decimalMark) {
    int length = groups.respell(bytes, from, to, decimalMark);
    boolean valid = length >= 0 && read(groups.plain(), 0, length);
    grouped = groups.wasGrouped();
    return valid;
  }

  private boolean readWord() {
    form = NAN.contains(bytes, firstDigit, to) ? Form.NAN : Form.INFINITY;
    return form == Form.NAN || INFINITY.contains(bytes, firstDigit, to);
  }

  private boolean readExponent(int letter) {
    if ((bytes[letter] | 0x20) != 'e' || letter + 1 == to) {
      return false;
    }
    int start = bytes[letter + 1] == '-' || bytes[letter + 1] == '+' ? letter + 2 : letter + 1;
    int at = start;
    while (at < to && DigitGroups.isDigit(bytes[at])) {
      at++;
    }
    form = Form.EXPONENT;
    return at == to && at > start && at - start <= MAX_EXPONENT_DIGITS;
  }

  /** Whether it has neither a fraction nor an exponent. */
  public boolean isInteger() {
    return form == Form.INTEGER;
  }

  /** Whether it is neither NaN nor infinity. */
  public boolean isFinite() {
    return form != Form.NAN && form != Form.INFINITY;
  }

  /** Whether its digits stood in groups of three. */
  boolean isGrouped() {
    return grouped;
  }

  /** Whether it is rather a code, which a number type would spoil: 007, +4930123456, 25 digits. */
  boolean isCode() {
    return (wholeLength > 1 && bytes[firstDigit] == '0')
        || (wholeLength >= TELEPHONE_DIGITS && isInteger() && (bytes[from] == '+' || !isLong()));
  }

  /** Whether it is an integer that {@link #toLong} gives exactly. */
  public boolean isLong() {
    return isInteger()
        && (wholeLength < LONG_DIGITS
            || (wholeLength == LONG_DIGITS
                && (digits >= 0 || (digits == Long.MIN_VALUE && isNegative()))));
  }

  /** Whether a double keeps its digits. */
  boolean isDouble() {
    return switch (form) {
      case INTEGER -> isLong() && digits >= 0 && digits <= 1L << 53;
      case FRACTION ->
          (wholeLength + fractionLength <= DOUBLE_DIGITS
                  || (significantDigits() <= DOUBLE_DIGITS && isInDoubleRange()))
              && (wholeLength < LARGE_DIGITS || survivesDouble());
      case EXPONENT -> significantDigits() <= DOUBLE_DIGITS && isInDoubleRange();
      case NAN, INFINITY -> true;
    };
  }

  private boolean survivesDouble() {
    BigDecimal nearest =
        new BigDecimal(toDouble()).setScale(fractionLength, RoundingMode.HALF_EVEN);
    return nearest.compareTo(toDecimal()) == 0;
  }

  private boolean isInDoubleRange() {
    double value = toDouble();
    if (value != 0 && Math.abs(value) < Double.MIN_NORMAL) {
      // A subnormal double has fewer digits than the others.
      BigDecimal written = toDecimal().stripTrailingZeros();
      return new BigDecimal(value).round(new MathContext(written.precision())).compareTo(written)
          == 0;
    }
    return Double.isFinite(value) && (value != 0 || significantDigits() == 0);
  }

  private int significantDigits() {
    int count = wholeLength + fractionLength;
    for (int at = firstDigit; count > 0 && (bytes[at] == '0' || bytes[at] == '.'); at++) {
      count -= bytes[at] == '0' ? 1 : 0;
    }
    return count;
  }

  /** How many digits a decimal needs before its point. */
  public int wholeDigits() {
    if (form != Form.EXPONENT) {
      return wholeLength == 1 && bytes[firstDigit] == '0' ? 0 : wholeLength;
    }
    BigDecimal value = toDecimal();
    return Math.max(0, value.precision() - value.scale());
  }

  /** How many digits a decimal needs after its point. */
  public int scale() {
    return form == Form.EXPONENT ? Math.max(0, toDecimal().scale()) : fractionLength;
  }

  private boolean isNegative() {
    return bytes[from] == '-';
  }

  /** The value, if {@link #isLong}. */
  public long toLong() {
    return isNegative() ? -digits : digits;
  }

  /** The nearest double. */
  public double toDouble() {
    double magnitude =
        switch (form) {
          case NAN -> Double.NaN;
          case INFINITY -> Double.POSITIVE_INFINITY;
          case INTEGER, FRACTION, EXPONENT ->
              form != Form.EXPONENT && wholeLength + fractionLength <= EXACT_DIGITS
                  ? (double) digits / POWERS[fractionLength]
                  : JavaDoubleParser.parseDouble(bytes, firstDigit, to - firstDigit);
        };
    return isNegative() && form != Form.NAN ? -magnitude : magnitude;
  }

  /** The exact value, if {@link #isFinite}. */
  BigDecimal toDecimal() {
    return new BigDecimal(new String(bytes, from, to - from, ISO_8859_1));
  }
}
