package dev.sluice.pipeline;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong in a pipeline's configuration.
 *
 * @param flow the id of the flow that it concerns, if it concerns one
 */
public record Fault(String file, @Nullable String flow, String message) implements Serializable {
  @Override
  public String toString() {
    return file + (flow == null ? "" : ", flow " + flow) + ": " + message;
  }
}
