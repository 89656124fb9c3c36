package dev.sluice.delta;

import java.io.IOException;
import java.io.Serial;

/** Another writer changed the table since it was read. Nothing was committed. */
public final class CommitConflictException extends IOException {
  @Serial private static final long serialVersionUID = 1;

  CommitConflictException(String table, Throwable cause) {
    super("another writer changed " + table + " meanwhile, so nothing was written to it", cause);
  }
}
