package dev.sluice.internal.expression;

/** Says that one row has no result. It never leaves the loop over the rows, so has no trace. */
public final class RowFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RowFailure(String reason) {
    super(reason, null, false, false);
  }
}
