package dev.sluice.spark.internal.plan;

import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.TaskContext;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * Brings the outcomes of a segment's rows to the driver, each row once.
 *
 * <p>An accumulator that adds would count again whenever Spark repeats a task, a stage or a job.
 * This one keeps the latest attempt at each partition of each run, where a run is one RDD that a
 * query plan has made. Only a partition that was read to its end reports, and only a run whose
 * partitions have all reported has a sum. The sum is that of the run which Spark evaluated last,
 * and that need not be the one that it planned last.
 */
final class Counts extends AccumulatorV2<Counts.Part, Optional<long[]>> {
  @Serial private static final long serialVersionUID = 1;

  /**
   * One partition's outcomes.
   *
   * @param attempt ranks the attempts at a stage, as a task of an abandoned one may finish late
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Part(Run run, int partition, long attempt, long[] outcomes) implements Serializable {
    /** Stages are numbered in the order of the actions. */
    int stage() {
      return (int) (attempt >>> Integer.SIZE);
    }

    Part orLater(Part next) {
      return next.attempt < attempt ? this : next;
    }
  }

  /** One RDD's evaluation, however often it is repeated. */
  record Run(int id, int partitions) implements Serializable {}

  private final int outcomeCount;
  private int lastStarted;

  /** The latest whole evaluation: its run, its last stage and its parts. */
  private @Nullable Run wholeRun;

  private int wholeStage = -1;
  private final HashMap<Integer, Part> whole = new HashMap<>();

  /** What later stages have reported, which counts only once it is whole too. */
  private final HashMap<Run, Map<Integer, Part>> partial = new HashMap<>();

  Counts(int outcomeCount) {
    this.outcomeCount = outcomeCount;
  }

  /** Called on the driver, for each RDD. */
  synchronized Run start(int partitions) {
    Run run = new Run(++lastStarted, partitions);
    if (partitions == 0) {
      noteWhole(run, Map.of());
    }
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
    if (part.stage() > wholeStage) {
      Map<Integer, Part> parts = partial.computeIfAbsent(part.run(), _ -> new HashMap<>());
      parts.merge(part.partition(), part, Part::orLater);
      if (parts.size() == part.run().partitions()) {
        noteWhole(part.run(), parts);
      }
    } else if (part.run().equals(wholeRun)) {
      whole.merge(part.partition(), part, Part::orLater);
    }
  }

  private void noteWhole(Run run, Map<Integer, Part> parts) {
    wholeRun = run;
    whole.clear();
    whole.putAll(parts);
    wholeStage = lastStage(parts);
    partial.values().removeIf(other -> lastStage(other) <= wholeStage);
  }

  private int lastStage(Map<Integer, Part> parts) {
    return parts.values().stream().mapToInt(Part::stage).max().orElse(wholeStage);
  }

  /** The sums of the latest whole evaluation. */
  @Override
  public synchronized Optional<long[]> value() {
    long[] sums = newOutcomes();
    whole.values().forEach(part -> Arrays.setAll(sums, i -> sums[i] + part.outcomes()[i]));
    return wholeRun == null ? Optional.empty() : Optional.of(sums);
  }

  private synchronized List<Part> parts() {
    List<Part> parts = new ArrayList<>(whole.values());
    partial.values().forEach(run -> parts.addAll(run.values()));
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
    wholeRun = null;
    wholeStage = -1;
    whole.clear();
    partial.clear();
  }

  @Override
  public synchronized boolean isZero() {
    return wholeRun == null && partial.isEmpty();
  }

  @Override
  public boolean excludeFromHeartbeat() {
    return true;
  }
}
