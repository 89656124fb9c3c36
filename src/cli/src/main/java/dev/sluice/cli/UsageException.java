package dev.sluice.cli;

import dev.sluice.internal.Spelling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that the user typed or configured is wrong. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UsageException(String message) {
    super(message);
  }

  UsageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Says that a word is unknown, and suggests the nearest known one or else gives advice. */
  static UsageException unknown(String what, String typed, List<String> known, String advice) {
    String fix = Spelling.nearest(typed, known).map("Did you mean %s?"::formatted).orElse(advice);
    return new UsageException("unknown " + what + " '" + typed + "'. " + fix);
  }

  /** Says that a word is unknown, and suggests the nearest known one or else lists them all. */
  static UsageException unknown(String what, String typed, List<String> known) {
    return unknown(what, typed, known, "Use one of: " + String.join(", ", known));
  }

  /** The same error, with its place in front. */
  UsageException at(String place) {
    return place.isEmpty() ? this : new UsageException(place + ": " + getMessage(), this);
  }
}
