package dev.sluice.internal.predicate;

import dev.sluice.Computation;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One run of a filter's steps over a batch: each morsel passes through all of them in turn. */
public final class Selector {
  /**
   * A step, as the engine sees it.
   *
   * @param haltsOnMiss whether the first row that it removes ends the input
   */
  public record Stage(Predicate predicate, boolean haltsOnMiss) {}

  /**
   * The first row that ends the run. The words and the tally are then void, unless it is the last
   * row.
   *
   * @param error why the row failed, or null if it was a miss
   */
  public record Halt(int row, int step, @Nullable String error) {}

  private final List<Stage> stages;
  private final Batch batch;
  private final long @Nullable [] start;
  private final int endRow;
  private final long[] words;
  private final Queue<Tally> tallies = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Halt halt;

  /**
   * Prepares to test the rows before {@code endRow} that are in {@code start}, or all of those if
   * it is null.
   */
  public Selector(List<Stage> stages, Batch batch, long @Nullable [] start, int endRow) {
    this.stages = stages;
    this.batch = batch;
    this.start = start;
    this.endRow = endRow;
    this.words = new long[Bits.words(batch.rowCount())];
  }

  /** Tests every morsel. */
  public Selector finish(Workers workers) {
    workers.run(Window.count(endRow), this::newWorker);
    return this;
  }

  /** Lets one thread test morsels, by their number. Each must be tested once, in any order. */
  public IntConsumer newWorker() {
    return new Worker();
  }

  /** A bit for each row of the batch, set if it is kept. */
  public long[] words() {
    return words;
  }

  public Tally tally() {
    Tally sum = new Tally(stages.size());
    tallies.forEach(sum::add);
    return sum;
  }

  public @Nullable Halt halt() {
    return halt;
  }

  /** Keeps the earliest row, and for that row the earliest step, so that threads change nothing. */
  private synchronized void haltAt(int row, int step, @Nullable String error) {
    Halt earlier = halt;
    if (earlier == null || row < earlier.row()) {
      halt = new Halt(row, step, error);
    }
  }

  private final class Worker implements IntConsumer {
    private final Window window = new Window();
    private final Tally tally = new Tally(stages.size());
    private final Computation.@Nullable Evaluator[] evaluators =
        new Computation.Evaluator[stages.size()];

    Worker() {
      tallies.add(tally);
    }

    @Override
    public void accept(int morsel) {
      window.moveTo(morsel * Morsel.MAX_ROWS, endRow);
      Halt earlier = halt;
      if (earlier != null && earlier.row() < window.firstRow()) {
        return;
      }
      Scratch scratch = Scratch.ofThread();
      long[] live = scratch.borrowBitmap();
      long[] nulls = scratch.borrowBitmap();
      window.start(start, live);
      int rows = start == null ? window.rowCount() : Bits.count(live, window.wordCount());
      tally.enter(rows);
      for (int step = 0; step < evaluators.length && rows > 0; step++) {
        run(step, live, nulls);
        rows = Bits.count(live, window.wordCount());
        tally.pass(step, rows, Bits.count(nulls, window.wordCount()));
      }
      System.arraycopy(live, 0, words, Window.firstWord(window), window.wordCount());
      scratch.giveBack(nulls);
      scratch.giveBack(live);
    }

    private void run(int step, long[] live, long[] nulls) {
      Stage stage = stages.get(step);
      Computation.Evaluator evaluator = evaluators[step];
      if (evaluator == null) {
        evaluator = stage.predicate().open(batch);
        evaluators[step] = evaluator;
      }
      long[] before = stage.haltsOnMiss() ? live.clone() : null;
      window.test(evaluator, live, nulls);
      if (window.hasFailed()) {
        haltAt(window.firstRow() + window.firstFailure(), step, window.reason());
      }
      int w =
          before == null
              ? -1
              : Arrays.mismatch(before, 0, window.wordCount(), live, 0, window.wordCount());
      if (before != null && w >= 0) {
        haltAt(
            window.firstRow() + w * Long.SIZE + Long.numberOfTrailingZeros(before[w] ^ live[w]),
            step,
            null);
      }
    }
  }
}
