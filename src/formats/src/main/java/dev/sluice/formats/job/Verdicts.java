package dev.sluice.formats.job;

import dev.sluice.Explanation;
import dev.sluice.Selection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What became of a chunk's rows, given that a later row may clear the whole output. */
final class Verdicts {
  private final Selection passed;
  private final @Nullable Explanation explanation;
  private final int clearingStep;

  /** With a {@code clearingStep} other than -1, that step removes every row that reaches it. */
  Verdicts(Selection passed, @Nullable Explanation explanation, int clearingStep) {
    this.passed = passed;
    this.explanation = explanation;
    this.clearingStep = clearingStep;
  }

  Selection kept() {
    return clearingStep < 0 ? passed : passed.andNot(passed);
  }

  /** The removed rows. This and the methods below need the explanation. */
  Selection removed() {
    Selection rejected = Objects.requireNonNull(explanation).rejected();
    return clearingStep < 0 ? rejected : rejected.or(passed);
  }

  /** The step that removed a removed row. */
  int removedBy(int row) {
    int step = Objects.requireNonNull(explanation).removedBy(row);
    return clearingStep >= 0 && (step < 0 || step > clearingStep) ? clearingStep : step;
  }

  long returnedWithout(int step) {
    long returned = Objects.requireNonNull(explanation).returnedWithout(step);
    if (clearingStep < 0) {
      return returned;
    }
    return step == clearingStep ? returned + passed.count() : 0;
  }
}
