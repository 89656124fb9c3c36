package dev.sluice.formats.text;

import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.ReadOptions.DateOrder;
import dev.sluice.internal.Spelling;
import dev.sluice.internal.text.TimeReader;
import dev.sluice.internal.text.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Turns one column's cells into the bits that Arrow stores. It accepts only what the column's type
 * holds exactly; and, unless the user gave the type, only what would have led to that type.
 */
public final class ValueParser {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private enum Kind {
    INTEGER("an integer"),
    DOUBLE("a number"),
    FLOAT("a number"),
    DECIMAL("a decimal"),
    BOOLEAN("true or false"),
    DATE("a date"),
    TIME("a time of day"),
    TIMESTAMP("a date and time");

    final String description;

    Kind(String description) {
      this.description = description;
    }
  }

  private final NumberText number = new NumberText();
  private final TimeReader time = new TimeReader();
  private final String column;
  private final Reading reading;
  private final Kind kind;
  private final boolean given;
  private final char decimalMark;
  private final int bitWidth;
  private long value;
  private long highValue;

  /** Refuses a type that cannot be read from text. */
  public ValueParser(String column, Reading reading) {
    this.column = column;
    this.reading = reading;
    given = reading.given();
    Character mark = reading.decimalMark();
    decimalMark = mark == null ? 0 : mark;
    kind =
        switch (reading.type()) {
          case ArrowType.Int type when type.getIsSigned() -> Kind.INTEGER;
          case ArrowType.FloatingPoint type
              when type.getPrecision() == FloatingPointPrecision.DOUBLE ->
              Kind.DOUBLE;
          case ArrowType.FloatingPoint type
              when type.getPrecision() == FloatingPointPrecision.SINGLE ->
              Kind.FLOAT;
          case ArrowType.Decimal type when type.getBitWidth() == 128 -> Kind.DECIMAL;
          case ArrowType.Bool _ -> Kind.BOOLEAN;
          case ArrowType.Date type when type.getUnit() == DateUnit.DAY -> Kind.DATE;
          case ArrowType.Time type when type.getBitWidth() == 64 -> Kind.TIME;
          case ArrowType.Timestamp type
              when type.getTimezone() == null || type.getTimezone().equals("UTC") ->
              Kind.TIMESTAMP;
          default ->
              throw new InvalidOptionException(
                  "column "
                      + Spelling.quote(column)
                      + " cannot be read from text as "
                      + reading.type());
        };
    bitWidth =
        switch (kind) {
          case INTEGER -> ((ArrowType.Int) reading.type()).getBitWidth();
          case BOOLEAN -> 1;
          case FLOAT, DATE -> 32;
          case DOUBLE, TIME, TIMESTAMP -> 64;
          case DECIMAL -> 128;
        };
  }

  /** How many bits Arrow stores for a value. */
  public int bitWidth() {
    return bitWidth;
  }

  /** The low 64 bits of the last value. */
  public long value() {
    // A double is worked out only now, as many cells are parsed just to check them.
    return kind == Kind.DOUBLE ? Double.doubleToRawLongBits(number.toDouble()) : value;
  }

  /** The high 64 bits of the last decimal. */
  public long highValue() {
    return highValue;
  }

  public boolean parse(byte[] bytes, int from, int to) {
    if (kind == Kind.INTEGER) {
      return shortInteger(bytes, from, to) || (readNumber(bytes, from, to) && integer());
    }
    if (kind == Kind.DOUBLE) {
      return readNumber(bytes, from, to) && floatingPoint();
    }
    return switch (kind) {
      case BOOLEAN -> bool(bytes, from, to);
      case DATE -> time.read(bytes, from, to) && date();
      case TIME -> time.read(bytes, from, to) && timeOfDay();
      case TIMESTAMP -> time.read(bytes, from, to) && timestamp();
      case DECIMAL -> readNumber(bytes, from, to) && decimal();
      default -> readNumber(bytes, from, to) && floatingPoint();
    };
  }

  /** Most integers are a few digits, which are read at once, with no branch on their length. */
  private boolean shortInteger(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length < 1
        || length > Long.BYTES
        || from + Long.BYTES > bytes.length
        || bitWidth < Integer.SIZE) {
      return false;
    }
    value = ByteWords.digits(ByteWords.get(bytes, from), length);
    return value >= 0 && (bytes[from] != '0' || length == 1);
  }

  private boolean readNumber(byte[] bytes, int from, int to) {
    boolean isNumber =
        switch (decimalMark) {
          case 0 -> number.read(bytes, from, to);
          case Reading.UNKNOWN_MARK -> number.read(bytes, from, to) && number.isInteger();
          default -> number.read(bytes, from, to, decimalMark);
        };
    return isNumber && (given || !number.isCode());
  }

  private boolean integer() {
    value = number.toLong();
    if (!number.isLong()) {
      BigInteger exact = given ? unscaled(0) : null;
      if (exact == null || exact.bitLength() >= Long.SIZE) {
        return false;
      }
      value = exact.longValue();
    }
    return value == value << (Long.SIZE - bitWidth) >> (Long.SIZE - bitWidth);
  }

  private boolean floatingPoint() {
    if (kind == Kind.FLOAT) {
      float nearest = (float) number.toDouble();
      value = Float.floatToRawIntBits(nearest);
      return Float.isFinite(nearest) == number.isFinite();
    }
    return number.isDouble() || (given && Double.isFinite(number.toDouble()));
  }

  private boolean decimal() {
    ArrowType.Decimal type = (ArrowType.Decimal) reading.type();
    BigInteger exact =
        given || number.scale() <= type.getScale() ? unscaled(type.getScale()) : null;
    if (exact == null || new BigDecimal(exact).precision() > type.getPrecision()) {
      return false;
    }
    value = exact.longValue();
    highValue = exact.shiftRight(Long.SIZE).longValue();
    return true;
  }

  /** The number times a power of ten, if that is an integer. */
  private @Nullable BigInteger unscaled(int scale) {
    if (!number.isFinite()) {
      return null;
    }
    BigDecimal shifted = number.toDecimal().scaleByPowerOfTen(scale);
    return shifted.scale() <= 0 || shifted.stripTrailingZeros().scale() <= 0
        ? shifted.toBigInteger()
        : null;
  }

  private boolean bool(byte[] bytes, int from, int to) {
    boolean digit = given && to - from == 1 && (bytes[from] == '0' || bytes[from] == '1');
    value = (digit ? bytes[from] == '1' : Words.TRUE.contains(bytes, from, to)) ? 1 : 0;
    return digit || value == 1 || Words.FALSE.contains(bytes, from, to);
  }

  private boolean day() {
    DateOrder order = reading.dateOrder();
    value = order == DateOrder.MDY ? time.monthFirst() : time.dayFirst();
    return time.hasDate()
        && value != TimeReader.NO_DAY
        && (order != null || value == time.monthFirst());
  }

  private boolean date() {
    return day() && (!time.hasTime() || (given && time.nanoOfDay() == 0 && !time.hasOffset()));
  }

  private boolean timeOfDay() {
    long tick = nanosIn(((ArrowType.Time) reading.type()).getUnit());
    value = time.nanoOfDay() / tick;
    return !time.hasDate() && time.nano() % tick == 0;
  }

  private boolean timestamp() {
    ArrowType.Timestamp type = (ArrowType.Timestamp) reading.type();
    long tick = nanosIn(type.getUnit());
    boolean zoneFits = given || !time.hasTime() || time.hasOffset() == (type.getTimezone() != null);
    if (!day() || !zoneFits || time.nano() % tick != 0) {
      return false;
    }
    long second = time.epochSecond(value);
    long ticksPerSecond = NANOS_PER_SECOND / tick;
    value = second * ticksPerSecond + time.nano() / tick;
    return Math.abs(second) < Long.MAX_VALUE / ticksPerSecond;
  }

  private static long nanosIn(TimeUnit unit) {
    return switch (unit) {
      case SECOND -> NANOS_PER_SECOND;
      case MILLISECOND -> 1_000_000;
      case MICROSECOND -> 1_000;
      case NANOSECOND -> 1;
    };
  }

  /** Why {@link #parse} refuses a cell, and what settles it. */
  public String complaint(byte[] bytes, int from, int to) {
    String start =
        "column " + Spelling.quote(column) + " holds " + ColumnProfile.quote(bytes, from, to);
    String orText = ", or keep it as text with --type '" + column + "=text'";
    boolean isDate = kind == Kind.DATE || kind == Kind.TIMESTAMP;
    if (isDate && time.read(bytes, from, to) && time.hasDate() && !day()) {
      DateOrder order = reading.dateOrder();
      return order == null
          ? start
              + ", and its dates do not show whether the day or the month comes first; say which with --date-order dmy or mdy"
              + orText
          : start
              + ", which is no date with the "
              + (order == DateOrder.DMY ? "day" : "month")
              + " first; check --date-order"
              + orText;
    }
    if (!isDate
        && (decimalMark == Reading.UNKNOWN_MARK
            || (decimalMark == 0 && !number.read(bytes, from, to)))
        && number.read(bytes, from, to, ',')) {
      return start
          + ", whose mark may stand for thousands or decimals; say which is the decimal mark with --decimal-mark . or --decimal-mark ,"
          + orText;
    }
    String limit =
        switch (reading.type()) {
          case ArrowType.Int _ when bitWidth < Long.SIZE -> " of " + bitWidth + " bits";
          case ArrowType.Decimal type -> "(" + type.getPrecision() + "," + type.getScale() + ")";
          default -> "";
        };
    return start
        + ", which is not "
        + kind.description
        + limit
        + "; if it means no value, name it with --null, or set another type with --type";
  }
}
