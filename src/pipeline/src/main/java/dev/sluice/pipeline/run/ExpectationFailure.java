package dev.sluice.pipeline.run;

import dev.sluice.SluiceException;
import java.io.Serial;

/** A row failed an {@code expect_or_fail} rule. */
final class ExpectationFailure extends SluiceException {
  @Serial private static final long serialVersionUID = 1;

  private final int row;

  ExpectationFailure(String message, int row) {
    super(message);
    this.row = row;
  }

  /** In the chunk. */
  int row() {
    return row;
  }
}
