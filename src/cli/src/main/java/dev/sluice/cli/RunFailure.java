package dev.sluice.cli;

import java.util.List;

/** A pipeline did not run to its end, for reasons that are still to be told. */
final class RunFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int exitCode;
  private final String[] reasons;

  RunFailure(int exitCode, List<String> reasons) {
    super(String.join("\n", reasons));
    this.exitCode = exitCode;
    this.reasons = reasons.toArray(String[]::new);
  }

  int exitCode() {
    return exitCode;
  }

  List<String> reasons() {
    return List.of(reasons);
  }
}
