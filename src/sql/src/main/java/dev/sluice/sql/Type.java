package dev.sluice.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A Spark SQL type. A map is held as an array of key and value structs, as in Arrow.
 *
 * @param precision a decimal's digits, or the ordinal of an interval's first unit
 * @param scale a decimal's digits after the point, or the ordinal of an interval's last unit
 */
record Type(Kind kind, int precision, int scale, List<Type> children, List<String> names) {
  /** The numbers stand in Spark's order of precedence. */
  enum Kind {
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
    /** An Arrow type that Spark lacks. It can only be tested for NULL. */
    FOREIGN
  }

  /** Which arrays of {@link Slots} hold a type. */
  enum Storage {
    LONG,
    DECIMAL,
    DOUBLE,
    BYTES,
    LIST,
    STRUCT
  }

  static final int MAX_PRECISION = 38;

  static final Type VOID = of(Kind.VOID);
  static final Type BOOLEAN = of(Kind.BOOLEAN);
  static final Type TINYINT = of(Kind.TINYINT);
  static final Type SMALLINT = of(Kind.SMALLINT);
  static final Type INT = of(Kind.INT);
  static final Type BIGINT = of(Kind.BIGINT);
  static final Type FLOAT = of(Kind.FLOAT);
  static final Type DOUBLE = of(Kind.DOUBLE);
  static final Type STRING = of(Kind.STRING);
  static final Type BINARY = of(Kind.BINARY);
  static final Type DATE = of(Kind.DATE);
  static final Type TIMESTAMP = of(Kind.TIMESTAMP);
  static final Type TIMESTAMP_NTZ = of(Kind.TIMESTAMP_NTZ);
  static final Type TIME = of(Kind.TIME);
  static final Type FOREIGN = of(Kind.FOREIGN);
  static final Type YEAR_MONTH = interval(IntervalUnit.YEAR, IntervalUnit.MONTH);
  static final Type DAY_TIME = interval(IntervalUnit.DAY, IntervalUnit.SECOND);
  static final Type DAYS = interval(IntervalUnit.DAY, IntervalUnit.DAY);

  /** The plainest type of a kind. */
  static Type of(Kind kind) {
    return switch (kind) {
      case ARRAY -> array(VOID);
      case MAP -> map(VOID, VOID);
      default -> new Type(kind, 0, 0, List.of(), List.of());
    };
  }

  static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale, List.of(), List.of());
  }

  static Type interval(IntervalUnit first, IntervalUnit last) {
    Kind kind = first.countsMonths() ? Kind.YEAR_MONTH : Kind.DAY_TIME;
    return new Type(kind, first.rank(), last.rank(), List.of(), List.of());
  }

  static Type array(Type element) {
    return new Type(Kind.ARRAY, 0, 0, List.of(element), List.of());
  }

  static Type map(Type key, Type value) {
    Type entry = struct(List.of("key", "value"), List.of(key, value));
    return new Type(Kind.MAP, 0, 0, List.of(entry), List.of());
  }

  static Type struct(List<String> names, List<Type> types) {
    return new Type(Kind.STRUCT, 0, 0, List.copyOf(types), List.copyOf(names));
  }

  Type withChildren(List<Type> replacements) {
    return new Type(kind, precision, scale, List.copyOf(replacements), names);
  }

  Type element() {
    return children.getFirst();
  }

  Type key() {
    return element().children.getFirst();
  }

  Type value() {
    return element().children.getLast();
  }

  IntervalUnit firstUnit() {
    return IntervalUnit.ofRank(precision);
  }

  IntervalUnit lastUnit() {
    return IntervalUnit.ofRank(scale);
  }

  Storage storage() {
    return switch (kind) {
      case DECIMAL -> Storage.DECIMAL;
      case FLOAT, DOUBLE -> Storage.DOUBLE;
      case STRING, BINARY -> Storage.BYTES;
      case ARRAY, MAP -> Storage.LIST;
      case STRUCT -> Storage.STRUCT;
      default -> Storage.LONG;
    };
  }

  boolean is(Kind other) {
    return kind == other;
  }

  boolean isIntegral() {
    return isBetween(Kind.TINYINT, Kind.BIGINT);
  }

  boolean isFloating() {
    return isBetween(Kind.FLOAT, Kind.DOUBLE);
  }

  boolean isNumeric() {
    return isBetween(Kind.TINYINT, Kind.DOUBLE);
  }

  /** Whether this is a date or either kind of timestamp. */
  boolean isDated() {
    return isBetween(Kind.DATE, Kind.TIMESTAMP);
  }

  boolean isTimestamp() {
    return isBetween(Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP);
  }

  boolean isInterval() {
    return isBetween(Kind.YEAR_MONTH, Kind.DAY_TIME);
  }

  boolean isAtomic() {
    return isBetween(Kind.BOOLEAN, Kind.DAY_TIME);
  }

  boolean isOrdered() {
    return !is(Kind.MAP) && !is(Kind.FOREIGN) && children.stream().allMatch(Type::isOrdered);
  }

  private boolean isBetween(Kind first, Kind last) {
    return kind.compareTo(first) >= 0 && kind.compareTo(last) <= 0;
  }

  /** The width of a type that is stored as a whole number. */
  int bits() {
    return switch (kind) {
      case TINYINT -> Byte.SIZE;
      case SMALLINT -> Short.SIZE;
      case INT, DATE, YEAR_MONTH -> Integer.SIZE;
      default -> Long.SIZE;
    };
  }

  /** Returns a whole number that this type can hold, and fails the row otherwise. */
  long checked(long value) {
    int unused = Long.SIZE - bits();
    if (value << unused >> unused != value) {
      throw new RowFailure(value + " is out of range for " + this);
    }
    return value;
  }

  /** The decimal type that holds every value of this decimal or integral type. */
  Type asDecimal() {
    return switch (kind) {
      case TINYINT -> decimal(3, 0);
      case SMALLINT -> decimal(5, 0);
      case INT -> decimal(10, 0);
      case BIGINT -> decimal(20, 0);
      default -> this;
    };
  }

  int wholeDigits() {
    return precision - scale;
  }

  /** Whether the two types differ at most in the names of struct fields. */
  boolean hasShapeOf(Type other) {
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
      case FOREIGN -> "a type that Spark lacks";
      default -> kind.name();
    };
  }

  /** An interval's units, such as {@code DAY TO SECOND}. */
  String units() {
    return precision == scale ? firstUnit().name() : firstUnit() + " TO " + lastUnit();
  }

  private static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : "`" + name.replace("`", "``") + "`";
  }
}
