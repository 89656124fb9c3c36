package dev.sluice.bench.engine;

import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.suite.Case;
import java.io.Serializable;
import java.util.List;

/** What one engine is to measure, in one process. */
public record Job(
    Engine engine, DataFolder data, List<Case> cases, List<Integer> threads, Budget budget)
    implements Serializable {

  /** The thread counts that a case runs on. */
  public List<Integer> threadsFor(Case c) {
    return threads.stream().filter(c.group()::runsOn).toList();
  }
}
