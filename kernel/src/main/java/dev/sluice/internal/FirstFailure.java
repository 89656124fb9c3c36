package dev.sluice.internal;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Keeps a reader from going on after a failure, which would leave out the batch that failed. */
public final class FirstFailure {
  /** Loads a batch, and tells whether there was one. */
  public interface Load {
    boolean next() throws IOException;
  }

  private @Nullable Throwable failure;

  /** Loads a batch, or throws again what an earlier load threw. */
  public boolean guard(Load load) throws IOException {
    switch (failure) {
      case IOException e -> throw e;
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case null, default -> {}
    }
    try {
      return load.next();
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
      throw e;
    }
  }
}
