package dev.sluice.spark.internal.plan;

import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.TaskContext;
import org.apache.spark.util.AccumulatorV2;

/**
 * Brings the outcomes of a segment's rows to the driver, each row once.
 *
 * <p>An accumulator that adds would count again whenever Spark repeats a task, a stage or a job.
 * This one keeps the latest attempt at each partition of each run, where a run is one RDD that a
 * query plan has made. Only a partition that was read to its end reports, and only a run whose
 * partitions have all reported has a sum.
 */
final class Counts extends AccumulatorV2<Counts.Part, Optional<long[]>> {
  @Serial private static final long serialVersionUID = 1;

  /**
   * One partition's outcomes.
   *
   * @param attempt ranks the attempts at a stage, as a task of an abandoned one may finish late
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Part(Run run, int partition, long attempt, long[] outcomes) implements Serializable {}

  /** One RDD's evaluation, however often it is repeated. */
  record Run(int id, int partitions) implements Serializable {}

  private final int outcomeCount;
  private final TreeMap<Integer, Map<Integer, Part>> runs = new TreeMap<>();
  private int lastStarted;
  private int lastComplete;

  Counts(int outcomeCount) {
    this.outcomeCount = outcomeCount;
  }

  /** Called on the driver, for each RDD. */
  synchronized Run start(int partitions) {
    Run run = new Run(++lastStarted, partitions);
    noteIfComplete(run);
    return run;
  }

  long[] newOutcomes() {
    return new long[outcomeCount];
  }

  /** Called in a task that has read all of a partition. Spark delivers it if the task succeeds. */
  void report(Run run, int partition, long[] outcomes) {
    TaskContext task = TaskContext.get();
    long attempt = (long) task.stageId() << Integer.SIZE | task.stageAttemptNumber();
    add(new Part(run, partition, attempt, outcomes));
  }

  @Override
  public synchronized void add(Part part) {
    if (part.run().id() >= lastComplete) {
      partsOf(part.run())
          .merge(
              part.partition(), part, (old, next) -> next.attempt() < old.attempt() ? old : next);
      noteIfComplete(part.run());
    }
  }

  private Map<Integer, Part> partsOf(Run run) {
    return runs.computeIfAbsent(run.id(), _ -> new HashMap<>());
  }

  private void noteIfComplete(Run run) {
    if (partsOf(run).size() == run.partitions()) {
      lastComplete = run.id();
      runs.headMap(lastComplete).clear();
    }
  }

  /** The sums of the latest complete run. */
  @Override
  public synchronized Optional<long[]> value() {
    return Optional.ofNullable(runs.get(lastComplete))
        .map(
            parts -> {
              long[] sums = newOutcomes();
              parts
                  .values()
                  .forEach(part -> Arrays.setAll(sums, i -> sums[i] + part.outcomes()[i]));
              return sums;
            });
  }

  private synchronized List<Part> parts() {
    List<Part> parts = new ArrayList<>();
    runs.values().forEach(run -> parts.addAll(run.values()));
    return parts;
  }

  @Override
  public void merge(AccumulatorV2<Part, Optional<long[]>> other) {
    ((Counts) other).parts().forEach(this::add);
  }

  @Override
  public Counts copy() {
    Counts copy = copyAndReset();
    copy.merge(this);
    return copy;
  }

  @Override
  public Counts copyAndReset() {
    return new Counts(outcomeCount);
  }

  @Override
  public synchronized void reset() {
    runs.clear();
    lastComplete = 0;
  }

  @Override
  public synchronized boolean isZero() {
    return runs.isEmpty();
  }

  @Override
  public boolean excludeFromHeartbeat() {
    return true;
  }
}
