package dev.sluice;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/**
 * Data that a valid step cannot process: a cell that fails, a duplicate key, a malformed vector.
 */
public final class DataException extends SluiceException {
  @Serial private static final long serialVersionUID = 1;

  private final String reason;
  private final long rowIndex;

  /** Creates an error that belongs to no one row. */
  public DataException(String reason) {
    this(reason, -1);
  }

  /** Creates an error in the row at {@code rowIndex}, counted from 0. */
  public DataException(String reason, long rowIndex) {
    this(reason, rowIndex, null);
  }

  /** Creates an error in the row at {@code rowIndex}, or in none if that is -1, with its cause. */
  public DataException(String reason, long rowIndex, @Nullable Throwable cause) {
    super(rowIndex < 0 ? reason : "row " + (rowIndex + 1) + ": " + reason, cause);
    this.reason = reason;
    this.rowIndex = rowIndex;
  }

  /** What is wrong, without its row. */
  public String reason() {
    return reason;
  }

  /** The first row that fails, counted from 0, or -1. The message counts from 1, as people do. */
  public long rowIndex() {
    return rowIndex;
  }

  /** The same error, for a batch that {@code rowsBefore} rows of a longer input precede. */
  public DataException after(long rowsBefore) {
    return rowIndex < 0 || rowsBefore == 0
        ? this
        : new DataException(reason, rowIndex + rowsBefore, getCause());
  }
}
