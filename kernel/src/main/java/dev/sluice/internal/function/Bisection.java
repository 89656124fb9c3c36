package dev.sluice.internal.function;

import dev.sluice.internal.expression.Digits;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Inputs;
import dev.sluice.internal.expression.Node;
import dev.sluice.internal.expression.Order;
import dev.sluice.internal.expression.Program;
import dev.sluice.internal.expression.Repeated;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Rows;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds where an expression that ascends with one of its parts reaches a value. */
public final class Bisection {
  /** Within a day of its ends, a timestamp may have no clock time. */
  private static final long TIMESTAMP_MARGIN = 2 * Times.DAY;

  private final Type type;
  private final Slots probe;
  private final Program.Run function;

  /** Takes an expression whose first arguments lead to the part, and whose others are constants. */
  public Bisection(Expr expression, Expr part) {
    type = part.type();
    probe = new Slots(type);
    function = new Program.Run(node(expression, part.size()), new Rows());
  }

  public static boolean canSearch(Type type) {
    return type.isDated() || (type.isNumeric() && type.precision() <= Digits.IN_LONG);
  }

  private Node node(Expr expression, long sizeOfPart) {
    if (expression.size() == sizeOfPart) {
      return _ -> probe;
    }
    List<Expr> arguments = expression.arguments();
    Node[] nodes = new Node[arguments.size()];
    Arrays.setAll(
        nodes,
        k ->
            k == 0
                ? node(arguments.getFirst(), sizeOfPart)
                : new Repeated(((Expr.Constant) arguments.get(k)).value()));
    return ((Expr.Apply) expression).operation().nodes().create(expression.type(), nodes);
  }

  /**
   * The least value of the part for which the expression is at least a target, or above it. It is
   * null if that holds of all values or of none, or if the expression has no result on the way.
   */
  public Expr.@Nullable Constant least(Slots target, boolean above) {
    long high =
        !type.isFloating()
            ? type.greatest() - (type.isTimestamp() ? TIMESTAMP_MARGIN : 0)
            : type.is(Type.Kind.FLOAT)
                ? Float.floatToRawIntBits(Float.POSITIVE_INFINITY)
                : Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
    long low = type.isFloating() || type.isTimestamp() ? -high : type.least();
    int reached = above ? 1 : 0;
    try {
      if (order(low, target) >= reached || order(high, target) < reached) {
        return null;
      }
      while (low + 1 < high) {
        long middle = (low & high) + ((low ^ high) >> 1);
        if (order(middle, target) >= reached) {
          high = middle;
        } else {
          low = middle;
        }
      }
    } catch (RowFailure noResult) {
      return null;
    }
    Slots threshold = new Slots(type);
    set(threshold, high);
    return new Expr.Constant(threshold, false, -1);
  }

  private int order(long rank, Slots target) {
    set(probe, rank);
    function.rows().range(Inputs.EMPTY, 0, 1);
    Slots result = function.evaluateUnpacked();
    if (!result.has(0)) {
      throw new RowFailure("no result");
    }
    return Order.compare(result, 0, target, 0);
  }

  /** Floats of one sign are in the order of their bits. */
  private void set(Slots value, long rank) {
    value.reset(1);
    if (type.isFloating()) {
      double size =
          type.is(Type.Kind.FLOAT)
              ? Float.intBitsToFloat((int) Math.abs(rank))
              : Double.longBitsToDouble(Math.abs(rank));
      value.doubles[0] = rank < 0 ? -size : size;
    } else {
      value.longs[0] = rank;
    }
  }
}
