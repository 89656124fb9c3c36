package dev.sluice.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One layer of one flow: an input, the rules for its rows, and the tables that they go to.
 *
 * @param file the onboarding file that holds the flow
 * @param flow the flow's {@code data_flow_id}
 */
public record Stage(
    String file,
    String flow,
    Layer layer,
    Input input,
    Rules rules,
    Target target,
    @Nullable Target quarantine) {

  /** The column of a quarantine table that lists the rules which sent a row there. */
  public static final String ERRORS = "_errors";

  /** The main table, then the quarantine table if there is one. */
  public List<Target> targets() {
    return quarantine == null ? List.of(target) : List.of(target, quarantine);
  }

  /** A fault in the flow's own entry. */
  public Fault fault(String message) {
    return new Fault(file, flow, message);
  }
}
