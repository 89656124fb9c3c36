package dev.sluice.cli;

import dev.sluice.InvalidStepException;
import dev.sluice.SluiceException;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.MemoryExhaustedError;
import dev.sluice.formats.storage.TemporaryFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jspecify.annotations.Nullable;

/** Turns whatever ended a command into a short message and an exit code. */
final class Failures {
  static final int DONE = 0;
  static final int BAD_DATA = 1;
  static final int BAD_USAGE = 2;
  static final int EXPECTATION_FAILED = 3;

  /** More than any codec unpacks. */
  private static final int NATIVE_LIBRARY_BYTES = 2 << 20;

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
    if (isDebugging()) {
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

  static boolean isDebugging() {
    return System.getenv("SLUICE_DEBUG") != null;
  }

  private static String message(Throwable failure) {
    if (mayBeOfNativeLibrary(failure)) {
      try (TemporaryFile probe = TemporaryFile.scratch()) {
        probe.append(ByteBuffer.allocate(NATIVE_LIBRARY_BYTES));
      } catch (IOException e) {
        return e.getMessage() + ". Compression libraries are unpacked there";
      }
    }
    return switch (failure) {
      case NoSuchFileException e -> fileMessage(e, "no such file");
      case AccessDeniedException e -> fileMessage(e, "permission denied");
      case UsageException _, SluiceException _, IOException _, InvalidPathException _ ->
          Objects.requireNonNullElse(failure.getMessage(), failure.toString());
      case MemoryExhaustedError e -> "out of memory: " + whatGrew(e) + ", or " + largerHeap();
      case OutOfMemoryError _, OutOfMemoryException _ -> "out of memory. Use " + largerHeap();
      default -> "internal error: " + failure + ". Set SLUICE_DEBUG=1 to see where";
    };
  }

  /** Each codec has an error of its own for a library that it could not unpack. */
  private static boolean mayBeOfNativeLibrary(@Nullable Throwable failure) {
    return failure != null
        && ((failure instanceof Error && !(failure instanceof VirtualMachineError))
            || mayBeOfNativeLibrary(failure.getCause())
            || Stream.of(failure.getSuppressed()).anyMatch(Failures::mayBeOfNativeLibrary));
  }

  private static String whatGrew(MemoryExhaustedError e) {
    String sentence =
        switch (e.holder()) {
          case INPUTS ->
              "opening %s reads the first record or the footer of each file. Give fewer files at once";
          case KEYS -> "the keys in %s are held whole. Use fewer keys";
          case CHUNKS ->
              "each thread holds a piece of %s, with at least one whole row or page. Use fewer --threads";
          case OUTPUT ->
              "what waits to be written to %s does not fit. Write fewer columns or rows at once";
        };
    return sentence.formatted(e.path());
  }

  private static String largerHeap() {
    long megabytes = Runtime.getRuntime().maxMemory() >> 20;
    return "a heap of more than %d MB: SLUICE_JAVA_OPTS=-Xmx%dg"
        .formatted(megabytes, Math.ceilDiv(2 * megabytes, 1024));
  }

  private static String fileMessage(FileSystemException e, String usualReason) {
    return e.getFile() + ": " + Objects.requireNonNullElse(e.getReason(), usualReason);
  }
}
