package dev.sluice.pipeline.config;

import dev.sluice.pipeline.Fault;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects faults and notes, and gives each the file and flow that is being read. */
record Faults(String file, @Nullable String flow, Set<Fault> found, Set<String> notes) {
  /** A collection of its own, which may also be thrown away. */
  static Faults apart(String file, @Nullable String flow) {
    return new Faults(file, flow, new LinkedHashSet<>(), new LinkedHashSet<>());
  }

  Faults inFile(String other) {
    return new Faults(other, flow, found, notes);
  }

  Faults inFlow(String id) {
    return new Faults(file, id, found, notes);
  }

  void add(String message) {
    found.add(new Fault(file, flow, message));
  }

  void note(String message) {
    notes.add("flow " + flow + ": " + message);
  }
}
