package dev.sluice.formats.ipc;

import dev.sluice.DataException;
import dev.sluice.SluiceException;
import java.util.Objects;

/** Words what is wrong with an input. */
final class Damage {
  private Damage() {}

  static DataException of(String what) {
    return new DataException("the Arrow data is damaged or cut short: " + what);
  }

  static void unless(boolean sound, String what) {
    if (!sound) {
      throw of(what);
    }
  }

  /** Arrow and FlatBuffers meet damage with whatever unchecked exception comes to hand. */
  static SluiceException from(RuntimeException failure) {
    if (failure instanceof SluiceException worded) {
      return worded;
    }
    if (failure instanceof org.apache.arrow.memory.OutOfMemoryException) {
      throw failure;
    }
    // The codecs wrap their checked exceptions, and the runtime's own say nothing of the file.
    Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
    boolean isRuntimes =
        cause instanceof IndexOutOfBoundsException
            || cause instanceof NullPointerException
            || cause instanceof ClassCastException;
    String message = isRuntimes ? null : cause.getMessage();
    DataException damage = of(message != null ? message : "an offset points outside it");
    damage.addSuppressed(failure);
    return damage;
  }
}
