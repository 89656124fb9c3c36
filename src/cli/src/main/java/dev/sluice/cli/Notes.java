package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.OnMiss;
import dev.sluice.Waterfall;
import dev.sluice.Waterfall.KeyMiss;
import dev.sluice.Waterfall.StepCount;
import dev.sluice.cli.terminal.Printable;
import dev.sluice.formats.job.JobResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the counts of a finished run leave unsaid, for the terminal and the report alike. */
final class Notes {
  private static final int MAX_VALUE_WIDTH = 40;

  private Notes() {}

  static List<String> of(JobResult result) {
    var notes = new ArrayList<>(result.notes());
    Waterfall waterfall = result.waterfall();
    KeyMiss miss = waterfall.miss();
    for (int i = 0; i < waterfall.filters().size(); i++) {
      StepCount step = waterfall.filters().get(i);
      Map<String, List<String>> held = result.steps().get(i).heldValues();
      String name = "step " + (i + 1);
      if (step.error() != null) {
        notes.add(name + " was skipped: " + step.error());
      } else if (miss != null && miss.step() == i) {
        notes.add(
            "%s has no key %s (%s), so %s"
                .formatted(
                    name,
                    miss.key(),
                    result.missPlace(),
                    miss.action() == OnMiss.CLEAR
                        ? "the output was cleared"
                        : "reading stopped there"));
      } else if (!held.isEmpty()) {
        notes.add(name + " removed every row. " + describe(held));
      }
    }
    return notes;
  }

  private static String describe(Map<String, List<String>> held) {
    return held.entrySet().stream()
        .map(column -> column.getKey() + " holds " + some(column.getValue()))
        .collect(joining("; "));
  }

  /** Quotes show the stray spaces that are often the cause. */
  private static String some(List<String> values) {
    return values.isEmpty()
        ? "only NULL"
        : values.stream()
            .map(value -> "'" + Printable.clip(value, MAX_VALUE_WIDTH) + "'")
            .collect(joining(", ", "values such as ", ""));
  }
}
