package dev.sluice.s3;

import org.jspecify.annotations.Nullable;

/**
 * A reply that lacks what every whole one has. The SDK takes one that ends within its headers for
 * an empty success, and an empty listing would lose files unnoticed.
 */
final class CutOff extends RuntimeException {
  private static final long serialVersionUID = 1;

  CutOff() {
    super("the reply was cut off");
  }

  /** Gives a part of a reply, and throws if it is missing. */
  static <T> T unlessPresent(@Nullable T part) {
    if (part == null) {
      throw new CutOff();
    }
    return part;
  }
}
