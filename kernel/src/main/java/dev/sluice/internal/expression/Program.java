package dev.sluice.internal.expression;

import dev.sluice.DataException;
import java.lang.ref.Reference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs an expression. Threads borrow its nodes in turn, so that scratch outlives a batch. */
public final class Program {
  /** Few enough rows for the arrays of an operation to stay in the L1 cache. */
  private static final int MOST_ROWS = 1024;

  /** Bounds the scratch of a huge expression, by giving it fewer rows at a time. */
  private static final int MOST_SLOTS = 1 << 20;

  private final Expr expression;
  private final Queue<Run> idle = new ConcurrentLinkedQueue<>();

  public Program(Expr expression) {
    this.expression = expression;
  }

  /** How many rows to evaluate at a time: a multiple of 64. */
  public int stride() {
    return Math.clamp(MOST_SLOTS / expression.size(), Long.SIZE, MOST_ROWS) & -Long.SIZE;
  }

  /** The nodes of the expression, and the rows that they are to compute next. */
  public record Run(Node root, Rows rows) {
    /** The result, in arrays that do not depend on this run staying reachable. */
    public Slots evaluateUnpacked() {
      try {
        return evaluate().unpacked();
      } finally {
        // The nodes own the scratch, which loops know only by its address.
        Reference.reachabilityFence(this);
      }
    }

    Slots evaluate() {
      try {
        return root.evaluate(rows);
      } catch (RowFailure overLimit) {
        // Only running out of room for text belongs to no one row.
        throw new DataException(String.valueOf(overLimit.getMessage()), rows.at(0), overLimit);
      }
    }
  }

  public Run borrow() {
    Run run = idle.poll();
    return run != null ? run : new Run(new NodeCompiler(expression).root(), new Rows());
  }

  /** Comes after the last use of the result, as it keeps the scratch alive until then. */
  public void giveBack(Run run) {
    idle.add(run);
  }

  /** Computes an expression that reads no column. */
  public static Slots valueOf(Expr expression) {
    Run run = new Program(expression).borrow();
    run.rows().range(Inputs.EMPTY, 0, 1);
    Slots value = new Slots(expression.type()).reset(1);
    value.copy(0, run.evaluateUnpacked(), 0);
    return value;
  }
}
