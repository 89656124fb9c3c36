package dev.sluice.pipeline;

import dev.sluice.SluiceException;
import java.io.Serial;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** All that is wrong in a pipeline's configuration. Nothing has been written. */
public final class ConfigurationException extends SluiceException {
  @Serial private static final long serialVersionUID = 1;

  private final Fault[] faults;

  /** Takes at least one fault. The message has a line for each. */
  public ConfigurationException(Collection<Fault> faults) {
    super(faults.stream().map(Fault::toString).collect(Collectors.joining("\n")));
    this.faults = faults.toArray(Fault[]::new);
  }

  /** The faults, in the order found. */
  public List<Fault> faults() {
    return List.of(faults);
  }
}
