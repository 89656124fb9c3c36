package dev.sluice.formats;

import dev.sluice.SluiceException;

/** What was asked for cannot be done, whatever the rows hold. */
public final class InvalidOptionException extends SluiceException {
  private static final long serialVersionUID = 1;

  /** Says what is wrong, and how to fix it. */
  public InvalidOptionException(String message) {
    super(message);
  }
}
