package dev.sluice.formats.job;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.OnMiss;
import dev.sluice.Waterfall.KeyMiss;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.Output;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Filters a source into its outputs, chunk by chunk on every core. The outputs appear whole or not
 * at all, and the rows, counts and first error are the same for any number of threads.
 *
 * {@snippet :
 * try (Source source = new Inputs(allocator).open("customers.csv")) {
 *   JobResult result =
 *       new FilterJob(source, Filter.where("age > 18"), allocator)
 *           .to(Output.file("adults.parquet"))
 *           .run();
 * }
 * }
 */
public final class FilterJob {
  private final Source source;
  private final Filter filter;
  private final BufferAllocator allocator;
  private final List<String> otherInputs = new ArrayList<>();
  private final List<String> otherOutputs = new ArrayList<>();
  private @Nullable Output kept;
  private @Nullable Output rejected;
  private List<String> columns = List.of();
  private int threads = Runtime.getRuntime().availableProcessors();
  private int previewRows;
  private int samplesPerStep = Wishes.NO_EXPLANATION;
  private Progress progress = (_, _) -> {};
  private ResultAction beforePublish = _ -> {};
  private volatile boolean cancelled;

  /** Something to do with a result that may fail as I/O does. */
  public interface ResultAction {
    /** Does it. */
    void accept(JobResult result) throws IOException;
  }

  /** A job that only counts, until it is given outputs. It does not close the source. */
  public FilterJob(Source source, Filter filter, BufferAllocator allocator) {
    this.source = source;
    this.filter = filter;
    this.allocator = allocator;
  }

  /** Writes the kept rows. */
  public FilterJob to(Output output) {
    kept = output;
    return this;
  }

  /** Writes the removed rows, each with its step in a last column, {@code _failed_step}. */
  public FilterJob rejectedTo(Output output) {
    rejected = output;
    return this;
  }

  /** Gives only these columns, in this order; all if the list is empty. Steps may test any. */
  public FilterJob select(List<String> names) {
    columns = List.copyOf(names);
    return this;
  }

  /** Uses this many threads, the caller's included. */
  public FilterJob threads(int count) {
    threads = count;
    return this;
  }

  /** Collects the first kept rows for {@link JobResult#preview}. */
  public FilterJob preview(int rows) {
    previewRows = rows;
    return this;
  }

  /** Finds for each step its first removed rows, and how many rows would return without it. */
  public FilterJob explain(int rowsPerStep) {
    samplesPerStep = rowsPerStep;
    return this;
  }

  /** Reports how much of the input has been read. */
  public FilterJob onProgress(Progress listener) {
    progress = listener;
    return this;
  }

  /** Names more local files that no output may replace, such as those of keys. */
  public FilterJob protect(List<String> paths) {
    otherInputs.addAll(paths);
    return this;
  }

  /** Names local files that the caller will write, to be checked as the job's own outputs are. */
  public FilterJob alsoWrites(List<String> paths) {
    otherOutputs.addAll(paths);
    return this;
  }

  /**
   * Runs an action when the outputs are complete but not yet visible. If it throws, none appears.
   */
  public FilterJob beforePublish(ResultAction action) {
    beforePublish = action;
    return this;
  }

  /** Makes {@link #run} throw {@link CancellationException} soon. Any thread may call it. */
  public void cancel() {
    cancelled = true;
  }

  /**
   * Runs the job. If a text file's later rows contradict the types guessed from its first, it reads
   * the file for its types and starts again, once.
   */
  public JobResult run() throws IOException {
    checkPaths();
    Wishes wishes = new Wishes(kept, rejected, columns, previewRows, samplesPerStep);
    if (Plan.dependsOnGuess(source, filter, wishes)) {
      source.infer(workforce());
    }
    Plan plan = new Plan(source, filter, wishes);
    Pass pass;
    try {
      pass = read(plan);
    } catch (DataException | InvalidOptionException e) {
      if (!plan.isGuess()) {
        throw e;
      }
      // Whatever went wrong may be the guess's fault. If it is not, it goes wrong again.
      source.infer(workforce());
      pass = read(new Plan(source, filter, wishes));
    }
    return publish(pass);
  }

  /** Gives a pass whose outputs are written but not finished. */
  private Pass read(Plan plan) throws IOException {
    Pass pass = new Pass(plan, null, allocator);
    pass.run(workforce());
    KeyMiss miss = pass.waterfall().miss();
    if (miss == null || miss.action() != OnMiss.CLEAR) {
      return pass;
    }
    pass.outputs().close();
    Pass cleared = new Pass(plan, pass, allocator);
    cleared.run(workforce());
    return cleared;
  }

  private JobResult publish(Pass pass) throws IOException {
    try (Outputs outputs = pass.outputs()) {
      outputs.finish();
      JobResult result = pass.result();
      beforePublish.accept(result);
      checkCancelled();
      outputs.publish();
      return result;
    }
  }

  private Workforce workforce() {
    long total = source.size();
    long[] done = {0};
    return new Workforce(
        threads,
        size -> {
          checkCancelled();
          done[0] += size;
          progress.update(done[0], total);
        });
  }

  private void checkCancelled() {
    if (cancelled) {
      throw new CancellationException("the job was cancelled");
    }
  }

  private void checkPaths() throws IOException {
    List<String> outputs = new ArrayList<>(otherOutputs);
    if (kept != null) {
      kept.path().ifPresent(outputs::add);
    }
    if (rejected != null) {
      rejected.path().ifPresent(outputs::add);
    }
    List<String> inputs = new ArrayList<>(source.paths());
    inputs.addAll(otherInputs);
    for (int i = 0; i < outputs.size(); i++) {
      refuseAny(outputs.get(i), inputs, " is also an input; write to another file");
      refuseAny(outputs.get(i), outputs.subList(0, i), " is named for two outputs");
    }
  }

  private static void refuseAny(String output, List<String> others, String complaint)
      throws IOException {
    for (String other : others) {
      if (Storage.anywhere().isSameFile(output, other)) {
        throw new InvalidOptionException(output + complaint);
      }
    }
  }
}
