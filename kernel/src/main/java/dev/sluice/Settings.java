package dev.sluice;

import dev.sluice.internal.Workers;
import java.io.Serializable;

/**
 * How a filter runs, as opposed to what it keeps.
 *
 * @param shareBuffers whether a result may be a slice of its input
 */
record Settings(Workers workers, boolean shareBuffers) implements Serializable {
  static final Settings DEFAULT = new Settings(Workers.CALLER, false);
}
