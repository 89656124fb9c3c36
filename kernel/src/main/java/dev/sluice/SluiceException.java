package dev.sluice;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** The base of the errors that Sluice raises about steps and data. */
public class SluiceException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  /** Creates an error with a message fit to show to a user. */
  public SluiceException(String message) {
    super(message);
  }

  /** Creates an error with a message fit to show to a user, and its cause. */
  public SluiceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
