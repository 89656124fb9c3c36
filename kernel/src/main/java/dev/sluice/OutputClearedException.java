package dev.sluice;

import java.io.Serial;

/**
 * A stream met a miss in a key step set to {@link OnMiss#CLEAR}. A stream cannot recall a batch, so
 * its consumer must discard all that it has read.
 */
public final class OutputClearedException extends SluiceException {
  @Serial private static final long serialVersionUID = 1;

  private final Waterfall waterfall;

  OutputClearedException(Waterfall waterfall, Waterfall.KeyMiss miss) {
    super(
        "row "
            + (miss.rowIndex() + 1)
            + ": key "
            + miss.key()
            + " has no match, so the output is cleared");
    this.waterfall = waterfall;
  }

  /** The counts up to and including the row that missed. Its final count is 0. */
  public Waterfall waterfall() {
    return waterfall;
  }
}
