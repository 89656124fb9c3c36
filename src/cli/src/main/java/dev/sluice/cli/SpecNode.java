package dev.sluice.cli;

import java.util.List;
import java.util.Map;

/** A YAML or JSON value, with its place. */
sealed interface SpecNode {
  /** The file and line. */
  String place();

  record Absent(String place) implements SpecNode {}

  /**
   * A scalar as it was typed, so {@code 007}, {@code 1.10} and {@code NO} reach the step unchanged.
   *
   * @param severalLines whether it was written so, even if YAML has joined them
   */
  record Text(String place, String text, boolean severalLines) implements SpecNode {}

  record Items(String place, List<SpecNode> items) implements SpecNode {}

  record Entries(String place, Map<String, SpecNode> entries) implements SpecNode {}

  default UsageException error(String message) {
    return new UsageException(message).at(place());
  }
}
