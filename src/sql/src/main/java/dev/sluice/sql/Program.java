package dev.sluice.sql;

import dev.sluice.DataException;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs an expression. Threads borrow its nodes in turn, so that scratch outlives a batch. */
final class Program {
  /** Few enough rows for the arrays of an operation to stay in the L1 cache. */
  private static final int MOST_ROWS = 1024;

  /** Bounds the scratch of a huge expression, by giving it fewer rows at a time. */
  private static final int MOST_SLOTS = 1 << 20;

  private final Expr expression;
  private final Queue<Run> idle = new ConcurrentLinkedQueue<>();

  Program(Expr expression) {
    this.expression = expression;
  }

  /** How many rows to evaluate at a time: a multiple of 64. */
  int stride() {
    return Math.clamp(MOST_SLOTS / expression.size(), Long.SIZE, MOST_ROWS) & -Long.SIZE;
  }

  /** The nodes of the expression, and the rows that they are to compute next. */
  record Run(Node root, Rows rows) {
    Slots evaluate() {
      try {
        return root.evaluate(rows);
      } catch (RowFailure overLimit) {
        // Only running out of room for text belongs to no one row.
        throw new DataException(String.valueOf(overLimit.getMessage()), rows.at(0), overLimit);
      }
    }
  }

  Run borrow() {
    Run run = idle.poll();
    return run != null ? run : new Run(compile(expression, false), new Rows());
  }

  void giveBack(Run run) {
    idle.add(run);
  }

  /** Computes an expression that reads no column. */
  static Slots valueOf(Expr expression) {
    return new Run(compile(expression, false), new Rows().range(Batch.EMPTY, 0, 1)).evaluate();
  }

  private static Node compile(Expr expression, boolean withinOneColumn) {
    return switch (expression) {
      case Expr.Constant constant -> repeating(constant.value());
      case Expr.Input input -> {
        Slots out = new Slots(input.type());
        yield rows -> rows.batch.read(input, rows, out);
      }
      case Expr.Apply apply -> {
        boolean oneColumn = apply.soleColumn() >= 0;
        Node[] arguments = new Node[apply.arguments().size()];
        Arrays.setAll(arguments, i -> compile(apply.arguments().get(i), oneColumn));
        Node node = apply.factory().create(apply.type(), arguments);
        yield oneColumn && !withinOneColumn
            ? new OncePerValue(node, apply.type(), apply.soleColumn())
            : node;
      }
    };
  }

  /** Fills its slots once: kernels never look past the slots of their own result. */
  private static Node repeating(Slots constant) {
    Slots out = new Slots(constant.type);
    out.uniform = true;
    return rows ->
        out.count >= rows.count ? out : out.pick(constant, new int[rows.count], rows.count);
  }
}
