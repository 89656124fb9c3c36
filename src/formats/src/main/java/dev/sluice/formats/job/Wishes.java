package dev.sluice.formats.job;

import dev.sluice.formats.Output;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job is to give besides its counts. */
record Wishes(
    @Nullable Output kept,
    @Nullable Output rejected,
    List<String> columns,
    int previewRows,
    int samplesPerStep) {
  static final int NO_EXPLANATION = -1;

  /** Whether each removed row must be traced to its step. */
  boolean blames() {
    return rejected != null || samplesPerStep != NO_EXPLANATION;
  }

  /** Whether any rows are written or shown. */
  boolean takesRows() {
    return kept != null || blames() || previewRows > 0;
  }

  /** Whether an output needs values, rather than text. */
  boolean takesValues() {
    return (kept != null && !kept.takesText()) || (rejected != null && !rejected.takesText());
  }
}
