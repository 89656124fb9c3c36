package dev.sluice.internal.expression;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.simd.Lane;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The SQL type of an expression. A map is held as an array of key and value structs, as in Arrow.
 *
 * @param precision a decimal's digits, or the ordinal of an interval's first unit
 * @param scale a decimal's digits after the point, or the ordinal of an interval's last unit
 */
public record Type(Kind kind, int precision, int scale, List<Type> children, List<String> names) {
  /** The numbers stand in their order of precedence. */
  public enum Kind {
    VOID,
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    DECIMAL,
    FLOAT,
    DOUBLE,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP_NTZ,
    TIMESTAMP,
    TIME,
    YEAR_MONTH,
    DAY_TIME,
    ARRAY,
    MAP,
    STRUCT,
    /** An Arrow type that has no SQL type. It can only be tested for NULL. */
    FOREIGN
  }

  /** Which arrays of {@link Slots} hold a type. */
  public enum Storage {
    LONG,
    DECIMAL,
    DOUBLE,
    BYTES,
    LIST,
    STRUCT;

    /** Whether {@link Lanes} can hold it. */
    public boolean isPacked() {
      return this == LONG || this == DECIMAL || this == DOUBLE;
    }
  }

  public static final int MAX_PRECISION = 38;

  public static final Type VOID = of(Kind.VOID);
  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type TINYINT = of(Kind.TINYINT);
  public static final Type SMALLINT = of(Kind.SMALLINT);
  public static final Type INT = of(Kind.INT);
  public static final Type BIGINT = of(Kind.BIGINT);
  public static final Type FLOAT = of(Kind.FLOAT);
  public static final Type DOUBLE = of(Kind.DOUBLE);
  public static final Type STRING = of(Kind.STRING);
  public static final Type BINARY = of(Kind.BINARY);
  public static final Type DATE = of(Kind.DATE);
  public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
  public static final Type TIMESTAMP_NTZ = of(Kind.TIMESTAMP_NTZ);
  public static final Type TIME = of(Kind.TIME);

  public static final Type YEAR_MONTH = interval(IntervalUnit.YEAR, IntervalUnit.MONTH);
  public static final Type DAY_TIME = interval(IntervalUnit.DAY, IntervalUnit.SECOND);
  public static final Type DAYS = interval(IntervalUnit.DAY, IntervalUnit.DAY);

  /** A type that can only be tested for NULL, and that messages call so. */
  public static Type foreign(String name) {
    return new Type(Kind.FOREIGN, 0, 0, List.of(), List.of(name));
  }

  /** The plainest type of a kind. */
  public static Type of(Kind kind) {
    return switch (kind) {
      case ARRAY -> array(VOID);
      case MAP -> map(VOID, VOID);
      default -> new Type(kind, 0, 0, List.of(), List.of());
    };
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale, List.of(), List.of());
  }

  public static Type interval(IntervalUnit first, IntervalUnit last) {
    Kind kind = first.countsMonths() ? Kind.YEAR_MONTH : Kind.DAY_TIME;
    return new Type(kind, first.rank(), last.rank(), List.of(), List.of());
  }

  public static Type array(Type element) {
    return new Type(Kind.ARRAY, 0, 0, List.of(element), List.of());
  }

  public static Type map(Type key, Type value) {
    Type entry = struct(List.of("key", "value"), List.of(key, value));
    return new Type(Kind.MAP, 0, 0, List.of(entry), List.of());
  }

  public static Type struct(List<String> names, List<Type> types) {
    return new Type(Kind.STRUCT, 0, 0, List.copyOf(types), List.copyOf(names));
  }

  public Type withChildren(List<Type> replacements) {
    return new Type(kind, precision, scale, List.copyOf(replacements), names);
  }

  public Type element() {
    return children.getFirst();
  }

  public Type key() {
    return element().children.getFirst();
  }

  public Type value() {
    return element().children.getLast();
  }

  public IntervalUnit firstUnit() {
    return IntervalUnit.ofRank(precision);
  }

  public IntervalUnit lastUnit() {
    return IntervalUnit.ofRank(scale);
  }

  public Storage storage() {
    return switch (kind) {
      case DECIMAL -> Storage.DECIMAL;
      case FLOAT, DOUBLE -> Storage.DOUBLE;
      case STRING, BINARY -> Storage.BYTES;
      case ARRAY, MAP -> Storage.LIST;
      case STRUCT -> Storage.STRUCT;
      default -> Storage.LONG;
    };
  }

  /** How a value lies in {@link Lanes}. A decimal that needs more than a long lies outside them. */
  public Lane lane() {
    if (isFloating()) {
      return is(Kind.FLOAT) ? Lane.FLOAT : Lane.DOUBLE;
    }
    return bits() == Long.SIZE && !is(Kind.BOOLEAN) ? Lane.LONG : Lane.INT;
  }

  /** The greatest whole number, or unscaled decimal, that its lane holds for this type. */
  public long greatest() {
    return is(Kind.DECIMAL) && precision <= Digits.IN_LONG
        ? Digits.power(precision) - 1
        : Long.MAX_VALUE >> -bits();
  }

  /** The least such number. */
  public long least() {
    return is(Kind.DECIMAL) ? -greatest() : ~greatest();
  }

  public boolean is(Kind other) {
    return kind == other;
  }

  public boolean isIntegral() {
    return isBetween(Kind.TINYINT, Kind.BIGINT);
  }

  public boolean isFloating() {
    return isBetween(Kind.FLOAT, Kind.DOUBLE);
  }

  public boolean isNumeric() {
    return isBetween(Kind.TINYINT, Kind.DOUBLE);
  }

  /** Whether this is a date or either kind of timestamp. */
  public boolean isDated() {
    return isBetween(Kind.DATE, Kind.TIMESTAMP);
  }

  public boolean isTimestamp() {
    return isBetween(Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP);
  }

  public boolean isInterval() {
    return isBetween(Kind.YEAR_MONTH, Kind.DAY_TIME);
  }

  public boolean isAtomic() {
    return isBetween(Kind.BOOLEAN, Kind.DAY_TIME);
  }

  public boolean isOrdered() {
    return !is(Kind.MAP) && !is(Kind.FOREIGN) && children.stream().allMatch(Type::isOrdered);
  }

  private boolean isBetween(Kind first, Kind last) {
    return kind.compareTo(first) >= 0 && kind.compareTo(last) <= 0;
  }

  /** The width of a type that is stored as a whole number. */
  public int bits() {
    return switch (kind) {
      case TINYINT -> Byte.SIZE;
      case SMALLINT -> Short.SIZE;
      case INT, DATE, YEAR_MONTH -> Integer.SIZE;
      default -> Long.SIZE;
    };
  }

  /** Returns a whole number that this type can hold, and fails the row otherwise. */
  public long checked(long value) {
    int unused = Long.SIZE - bits();
    if (value << unused >> unused != value) {
      throw new RowFailure(value + " is out of range for " + this);
    }
    return value;
  }

  /** The decimal type that holds every value of this decimal or integral type. */
  public Type asDecimal() {
    return switch (kind) {
      case TINYINT -> decimal(3, 0);
      case SMALLINT -> decimal(5, 0);
      case INT -> decimal(10, 0);
      case BIGINT -> decimal(20, 0);
      default -> this;
    };
  }

  public int wholeDigits() {
    return precision - scale;
  }

  /** Whether the two types differ at most in the names of struct fields. */
  public boolean hasShapeOf(Type other) {
    return kind == other.kind
        && precision == other.precision
        && scale == other.scale
        && children.size() == other.children.size()
        && IntStream.range(0, children.size())
            .allMatch(i -> children.get(i).hasShapeOf(other.children.get(i)));
  }

  /** The type as SQL writes it. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case YEAR_MONTH, DAY_TIME -> "INTERVAL " + units();
      case ARRAY -> "ARRAY<" + element() + ">";
      case MAP -> "MAP<" + key() + ", " + value() + ">";
      case STRUCT ->
          IntStream.range(0, names.size())
              .mapToObj(i -> quoted(names.get(i)) + ": " + children.get(i))
              .collect(joining(", ", "STRUCT<", ">"));
      case FOREIGN -> names.getFirst();
      default -> kind.name();
    };
  }

  /** An interval's units, such as {@code DAY TO SECOND}. */
  public String units() {
    return precision == scale ? firstUnit().name() : firstUnit() + " TO " + lastUnit();
  }

  private static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : "`" + name.replace("`", "``") + "`";
  }
}
