package dev.sluice.cli;

import dev.sluice.InvalidStepException;
import dev.sluice.SluiceException;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.formats.InvalidOptionException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.apache.arrow.memory.OutOfMemoryException;

/** Turns whatever ended a command into a short message and an exit code. */
final class Failures {
  static final int DONE = 0;
  static final int BAD_DATA = 1;
  static final int BAD_USAGE = 2;
  static final int EXPECTATION_FAILED = 3;

  private Failures() {}

  /** Tells the user, and returns the exit code. */
  static int report(Throwable failure, Terminal err) {
    if (failure instanceof UncheckedIOException unchecked) {
      return report(Objects.requireNonNull(unchecked.getCause()), err);
    }
    if (StandardOutput.wasClosed(failure)) {
      return DONE;
    }
    if (failure instanceof RunFailure run) {
      run.reasons().forEach(err::error);
      return run.exitCode();
    }
    err.error(message(failure));
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof InvalidStepException step && step.step() >= 0 && step.position() >= 0) {
        err.pointAt(step.expression(), step.position());
        break;
      }
    }
    if (System.getenv("SLUICE_DEBUG") != null) {
      failure.printStackTrace();
    }
    return switch (failure) {
      case UsageException _,
          InvalidStepException _,
          InvalidOptionException _,
          InvalidPathException _ ->
          BAD_USAGE;
      default -> BAD_DATA;
    };
  }

  private static String message(Throwable failure) {
    return switch (failure) {
      case NoSuchFileException e -> fileMessage(e, "no such file");
      case AccessDeniedException e -> fileMessage(e, "permission denied");
      case UsageException _, SluiceException _, IOException _, InvalidPathException _ ->
          Objects.requireNonNullElse(failure.getMessage(), failure.toString());
      case OutOfMemoryError _, OutOfMemoryException _ ->
          "out of memory. Key files are held whole, and each thread holds a chunk of the input: try a smaller key file or fewer --threads";
      default -> "internal error: " + failure + ". Set SLUICE_DEBUG=1 to see where";
    };
  }

  private static String fileMessage(FileSystemException e, String usualReason) {
    return e.getFile() + ": " + Objects.requireNonNullElse(e.getReason(), usualReason);
  }
}
