package dev.sluice.internal.expression;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** A typed expression, bound to the columns of a schema. It is immutable. */
public sealed interface Expr {
  int NO_COLUMN = -1;
  int MANY_COLUMNS = -2;

  Type type();

  /** The number of nodes, counting a shared one each time that it is used. */
  default long size() {
    return 1;
  }

  default int depth() {
    return 1;
  }

  /** The one column that this reads, or {@link #NO_COLUMN} or {@link #MANY_COLUMNS}. */
  default int soleColumn() {
    return NO_COLUMN;
  }

  default List<Expr> arguments() {
    return List.of();
  }

  /** Whether this applies the named operator or function. */
  default boolean is(String name) {
    return false;
  }

  /** Whether computing this may fail in some row whose columns can be read. */
  default boolean canFail() {
    return switch (this) {
      case Constant constant -> constant.value().failed(0);
      case Input input ->
          input.path().stream()
              .anyMatch(part -> part instanceof Part.Element element && element.required());
      case Apply apply ->
          apply.operation().traits().canFail() || arguments().stream().anyMatch(Expr::canFail);
    };
  }

  /** About how many nanoseconds a row takes, beyond reading it. */
  default int cost() {
    return this instanceof Apply apply
        ? apply.operation().traits().cost() + arguments().stream().mapToInt(Expr::cost).sum()
        : 0;
  }

  /** The first place at which this reads a column, if it has a {@link #soleColumn}. */
  default Input firstInput() {
    Expr part = this;
    while (!(part instanceof Input)) {
      part =
          part.arguments().stream()
              .filter(each -> each.soleColumn() >= 0)
              .findFirst()
              .orElseThrow();
    }
    return (Input) part;
  }

  default void forEachColumn(Consumer<Integer> action) {
    arguments().forEach(argument -> argument.forEachColumn(action));
  }

  /** The columns that some expressions read, ascending. */
  static List<Integer> columnsOf(List<Expr> expressions) {
    Set<Integer> columns = new TreeSet<>();
    expressions.forEach(expression -> expression.forEachColumn(columns::add));
    return List.copyOf(columns);
  }

  /** A column, or the part of it that the path leads to. */
  record Input(Type type, int column, List<Part> path) implements Expr {
    public static final Part SIZE = new Part.Size();

    public Input part(Type partType, Part step) {
      List<Part> longer = new ArrayList<>(path);
      longer.add(step);
      return new Input(partType, column, List.copyOf(longer));
    }

    @Override
    public int soleColumn() {
      return column;
    }

    @Override
    public void forEachColumn(Consumer<Integer> action) {
      action.accept(column);
    }
  }

  /**
   * A value in one slot, which may be NULL or have failed.
   *
   * @param literal whether it was written as such, which a dialect's typing may ask
   * @param position where it stands in the text that it came from, or -1
   */
  record Constant(Slots value, boolean literal, int position) implements Expr {
    public static Constant of(Type type, Consumer<Slots> setter) {
      Slots value = new Slots(type).reset(1);
      setter.accept(value);
      return new Constant(value, true, -1);
    }

    public static Constant of(Type type, long number) {
      return of(type, value -> value.longs[0] = number);
    }

    public static Constant of(int number) {
      return of(Type.INT, number);
    }

    public static Constant of(double number) {
      return of(Type.DOUBLE, value -> value.doubles[0] = number);
    }

    public static Constant of(boolean truth) {
      return of(Type.BOOLEAN, truth ? 1 : 0);
    }

    public static Constant of(String text) {
      return of(Type.STRING, value -> value.setString(0, text));
    }

    public static Constant of(BigDecimal number) {
      int scale = Math.max(0, number.scale());
      int precision = Math.max(scale, number.precision() - Math.min(0, number.scale()));
      return of(Type.decimal(precision, scale), value -> value.setDecimal(0, number));
    }

    public static Constant nullOf(Type type) {
      return of(type, value -> value.setNull(0));
    }

    @Override
    public Type type() {
      return value.type;
    }

    public boolean isPresent() {
      return value.has(0);
    }
  }

  /** An operator or function, applied to arguments that already have the types it takes. */
  record Apply(
      String name,
      Type type,
      List<Expr> arguments,
      Operation operation,
      long size,
      int depth,
      int soleColumn)
      implements Expr {

    public static Apply of(String name, Type type, List<Expr> arguments, Operation operation) {
      long size = 1;
      int depth = 0;
      int sole = NO_COLUMN;
      for (Expr argument : arguments) {
        size += argument.size();
        depth = Math.max(depth, argument.depth());
        int column = argument.soleColumn();
        if (column != NO_COLUMN) {
          sole = sole == NO_COLUMN || sole == column ? column : MANY_COLUMNS;
        }
      }
      return new Apply(name, type, List.copyOf(arguments), operation, size, depth + 1, sole);
    }

    /** The same operation, on other arguments of the same types. */
    public Apply with(List<Expr> others) {
      return of(name, type, others, operation);
    }

    public Apply withFirst(Expr other) {
      List<Expr> others = new ArrayList<>(arguments);
      others.set(0, other);
      return with(others);
    }

    @Override
    public boolean is(String other) {
      return name.equals(other);
    }
  }
}
