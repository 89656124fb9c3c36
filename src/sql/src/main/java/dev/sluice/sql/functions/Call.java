package dev.sluice.sql.functions;

import static java.util.stream.Collectors.joining;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Kernel.Prepared;
import dev.sluice.internal.expression.Operation;
import dev.sluice.internal.expression.Program;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.function.Branches;
import dev.sluice.sql.types.Casts;
import dev.sluice.sql.types.Coercion;
import dev.sluice.sql.types.Session;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One use of an operator or function, with what its definition needs to type it.
 *
 * @param orNull whether the operation itself gives NULL where it would fail, as try_add does
 */
public record Call(String name, List<Expr> args, int position, Session session, boolean orNull) {
  /**
   * Repeating an operand, as BETWEEN does, could otherwise double the work at every level. Each
   * operation takes about a kilobyte of scratch on each thread.
   */
  private static final int MAX_SIZE = 250_000;

  /** How deep an expression may be, where each operator of a chain like a + b + c counts. */
  public static final int MAX_DEPTH = 500;

  int count() {
    return args.size();
  }

  public Expr arg(int i) {
    return args.get(i);
  }

  Type type(int i) {
    return args.get(i).type();
  }

  /** An argument that has one of the types, or else is cast to the first that accepts it. */
  public Expr arg(int i, Type... accepted) {
    if (Arrays.asList(accepted).contains(type(i))) {
      return arg(i);
    }
    for (Type type : accepted) {
      if (Coercion.accepts(type, type(i))) {
        return cast(arg(i), type);
      }
    }
    throw wrongType(i, accepted[0].toString());
  }

  /** An optional argument, which takes the type of its default. */
  Expr argOr(int i, Constant absent) {
    return i < count() ? arg(i, absent.type()) : absent;
  }

  Expr text(int i) {
    return arg(i, Type.STRING);
  }

  Expr number(int i) {
    return type(i).isNumeric() ? arg(i) : arg(i, Type.DOUBLE);
  }

  /** An argument that must be of this kind already, or an untyped NULL. */
  public Expr arg(int i, Kind kind) {
    if (type(i).is(Kind.VOID)) {
      return cast(arg(i), Type.of(kind));
    } else if (!type(i).is(kind)) {
      throw wrongType(i, kind.name());
    }
    return arg(i);
  }

  /** The value of an argument that must be the same for every row. */
  Slots constant(int i, Type type) {
    if (!(arg(i, type) instanceof Constant constant)) {
      throw invalid("argument " + (i + 1) + " of " + title() + " must be a constant");
    }
    if (constant.value().failed(0)) {
      throw invalid(constant.value().reason(0));
    }
    return constant.value();
  }

  /** Casts expressions to the one type that holds them all. */
  List<Expr> unified(List<Expr> expressions) {
    Type common = Type.VOID;
    for (Expr expression : expressions) {
      Type wider = Coercion.wider(common, expression.type());
      if (wider == null) {
        throw invalid(title() + " cannot mix " + common + " and " + expression.type());
      }
      common = wider;
    }
    Type type = common;
    return expressions.stream().map(expression -> cast(expression, type)).toList();
  }

  void requireOrdered(Type type) {
    if (!type.isOrdered()) {
      throw invalid(title() + " cannot compare values of " + type);
    }
  }

  public Expr cast(Expr operand, Type to) {
    return cast(operand, to, false);
  }

  public Expr cast(Expr operand, Type to, boolean nullOnFailure) {
    if (operand.type().equals(to)) {
      return operand;
    }
    if (Casts.goesByClockTime(operand.type(), to, session)) {
      return cast(cast(operand, Type.TIMESTAMP_NTZ, nullOnFailure), to, nullOnFailure);
    }
    Kernel kernel = Casts.kernel(operand.type(), to, session, nullOnFailure);
    if (kernel == null) {
      throw invalid(operand.type() + " cannot be cast to " + to);
    }
    return new Call("CAST", args, position, session, false).strict(to, kernel, operand);
  }

  /** The same value, which no longer counts as a literal. */
  Expr computed(Expr operand) {
    return operand instanceof Constant c && c.literal()
        ? new Constant(c.value(), false, position)
        : operand;
  }

  /** The same value, or NULL where it fails for any reason. */
  Expr recovering(Expr operand) {
    return node(operand.type(), Branches.RECOVER, List.of(operand));
  }

  /** A result that never evaluates an operand, in which Spark still finds a constant that fails. */
  Expr ignoring(Expr operand, Expr result) {
    return failedConstant(operand) == null
        ? result
        : named("IGNORING")
            .node(
                result.type(),
                new Operation(Traits.FREE, (_, nodes) -> nodes[0]),
                List.of(result, operand));
  }

  public Call with(Expr... arguments) {
    return new Call(name, List.of(arguments), position, session, orNull);
  }

  Call named(String other) {
    return new Call(other, args, position, session, orNull);
  }

  Call givingNull() {
    return new Call(name, args, position, session, true);
  }

  /** Applies another operator or function, at the same place in the text. */
  public Expr invoke(String other, Expr... arguments) {
    return Functions.bind(with(arguments).named(other));
  }

  /** The result is NULL wherever an argument is. */
  Expr strict(Type type, Kernel kernel, Expr... arguments) {
    return node(type, Operation.of(orNull ? kernel.orNull() : kernel, true), List.of(arguments));
  }

  Expr strict(Type type, Kernel.PerRow kernel, Expr... arguments) {
    return strict(type, (Kernel) kernel, arguments);
  }

  /** For a kernel with state, of which each thread needs its own. */
  Expr strictEach(Type type, Supplier<Kernel> kernels, Expr... arguments) {
    return strictEach(type, Traits.UNKNOWN, kernels, arguments);
  }

  Expr strictEach(Type type, Traits traits, Supplier<Kernel> kernels, Expr... arguments) {
    Supplier<Kernel> chosen = orNull ? () -> kernels.get().orNull() : kernels;
    return node(
        type,
        Operation.of(orNull ? traits.failing(false) : traits, chosen, true),
        List.of(arguments));
  }

  /** The kernel sees NULL arguments too. */
  Expr seeingNulls(Type type, Kernel.PerRow kernel, List<Expr> arguments) {
    return node(type, Operation.of(kernel, false), arguments);
  }

  Expr seeingNulls(Type type, Kernel kernel, List<Expr> arguments) {
    return node(type, Operation.of(kernel, false), arguments);
  }

  /**
   * As {@code strict}, where the second argument is a pattern or format. That is prepared again
   * only when it changes, and a constant one that is invalid makes the step invalid.
   */
  <T> Expr prepared(Type type, Function<String, T> prepare, Prepared<T> kernel, Expr... arguments) {
    String text = constantText(arguments[1]);
    if (text != null) {
      var _ = checked(() -> prepare.apply(text));
      return strictEach(type, () -> kernel.with(prepare.apply(text)), arguments);
    }
    return strictEach(type, () -> new Repreparing<>(prepare, kernel), arguments);
  }

  /** The text that an argument has in every row, or null. */
  static @Nullable String constantText(Expr text) {
    return text instanceof Constant c && c.isPresent() ? c.value().string(0) : null;
  }

  private static final class Repreparing<T> implements Kernel.PerRow {
    private final Function<String, T> prepare;
    private final Prepared<T> kernel;
    private final Slots text = new Slots(Type.STRING);
    private @Nullable T prepared;

    Repreparing(Function<String, T> prepare, Prepared<T> kernel) {
      this.prepare = prepare;
      this.kernel = kernel;
    }

    @Override
    public void apply(Slots[] in, Slots out, int i) {
      T current = prepared;
      if (current == null || !Utf8.equal(text, 0, in[1], i)) {
        current = prepare.apply(in[1].string(i));
        prepared = current;
        text.reset(1).copy(0, in[1], i);
      }
      kernel.apply(current, in, out, i);
    }
  }

  /** Makes the expression, or at once its value if its arguments are constants. */
  Expr node(Type type, Operation operation, List<Expr> arguments) {
    Expr result = Expr.Apply.of(Functions.mainName(name), type, arguments, operation);
    if (result.depth() > 3 * MAX_DEPTH) {
      throw tooDeep(position);
    } else if (result.size() > MAX_SIZE) {
      throw invalid("the expression has more than " + MAX_SIZE + " operations");
    } else if (result.soleColumn() != Expr.NO_COLUMN) {
      return result;
    }
    int place = position;
    for (Expr argument : arguments.reversed()) {
      if (argument instanceof Constant constant && constant.value().failed(0)) {
        place = constant.position();
      }
    }
    return new Constant(Program.valueOf(result), false, place);
  }

  /** Runs something at bind time, where a failure makes the step invalid. */
  <T> T checked(Supplier<T> action) {
    try {
      return action.get();
    } catch (RowFailure e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  InvalidStepException invalid(String reason) {
    return new InvalidStepException(reason, position);
  }

  InvalidStepException mismatch() {
    return invalid(
        title()
            + " cannot take "
            + args.stream().map(a -> a.type().toString()).collect(joining(" and ")));
  }

  InvalidStepException wrongType(int i, String wanted) {
    return invalid(
        "argument " + (i + 1) + " of " + title() + " must be " + wanted + ", not " + type(i));
  }

  private String title() {
    return name.replace("UNARY", "");
  }

  /** The two arguments, where a whole number that meets a decimal is made into one. */
  List<Expr> operands() {
    return List.of(besides(arg(0), type(1)), besides(arg(1), type(0)));
  }

  /** A literal takes just its own digits. */
  private Expr besides(Expr operand, Type other) {
    if (!operand.type().isIntegral() || !other.is(Kind.DECIMAL)) {
      return operand;
    }
    return operand instanceof Constant c && c.literal() && !c.type().is(Kind.TINYINT)
        ? Constant.of(c.value().decimal(0))
        : cast(operand, operand.type().asDecimal());
  }

  /** The first constant within an expression that has failed, and lies in no branch. */
  public static @Nullable Constant failedConstant(Expr expression) {
    if (expression instanceof Constant constant) {
      return constant.value().failed(0) ? constant : null;
    }
    if (!expression.is("CASE") && !expression.is("coalesce")) {
      for (Expr argument : expression.arguments()) {
        Constant failed = failedConstant(argument);
        if (failed != null) {
          return failed;
        }
      }
    }
    return null;
  }

  public static InvalidStepException tooDeep(int position) {
    return new InvalidStepException(
        "the expression is more than " + MAX_DEPTH + " operations deep", position);
  }
}
