package dev.sluice.pipeline;

import java.util.List;

/**
 * The work that some onboarding files ask for. It holds only names, paths and SQL text.
 *
 * @param stages each after the one that writes its input
 * @param faults what is wrong with the files. An engine adds what it finds, and then runs nothing
 * @param notes what a user should know about how the files were read
 * @param files every file that the plan was read from
 */
public record Plan(List<Stage> stages, List<Fault> faults, List<String> notes, List<String> files) {
  /** Copies the lists. */
  public Plan {
    stages = List.copyOf(stages);
    faults = List.copyOf(faults);
    notes = List.copyOf(notes);
    files = List.copyOf(files);
  }
}
