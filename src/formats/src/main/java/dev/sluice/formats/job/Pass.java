package dev.sluice.formats.job;

import dev.sluice.DataException;
import dev.sluice.Explanation;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.MemoryExhaustedError;
import dev.sluice.formats.Sink;
import dev.sluice.formats.Workforce;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a job: each chunk is decoded, tested, taken and encoded, then written in its turn.
 */
final class Pass implements Workforce.Work<Pass.Outcome> {
  private final Plan plan;
  private final Outputs outputs;
  private final Samples samples;

  /** The step that is known to clear the output, or -1. */
  private final int clearingStep;

  private Waterfall waterfall;
  private @Nullable String missPlace;

  /** What came of one chunk. */
  static final class Outcome {
    final Chunk chunk;
    final Waterfall waterfall;
    final List<Sink.Encoded> encoded = new ArrayList<>();
    Samples.@Nullable Found found;

    Outcome(Chunk chunk, Waterfall waterfall) {
      this.chunk = chunk;
      this.waterfall = waterfall;
    }
  }

  /**
   * Prepares a pass.
   *
   * @param cleared an earlier pass that ended in a key miss which clears the output. This one then
   *     keeps nothing, and reads the input again only to charge the earlier survivors to that step.
   */
  Pass(Plan plan, @Nullable Pass cleared, BufferAllocator allocator) {
    this.plan = plan;
    outputs = new Outputs(plan, allocator);
    samples = new Samples(plan);
    clearingStep = cleared == null ? -1 : Objects.requireNonNull(cleared.waterfall.miss()).step();
    boolean isDone = cleared != null && !plan.wishes().blames();
    waterfall = cleared != null && isDone ? cleared.waterfall : plan.filter().emptyWaterfall();
    missPlace = cleared == null ? null : cleared.missPlace;
  }

  /** Opens the outputs and fills them. It closes them only if it throws. */
  void run(Workforce workforce) throws IOException {
    try {
      outputs.open();
      if (waterfall.miss() == null) {
        workforce.run(plan.scan(!plan.isProvisional()), this);
        samples.readSkippedValues(waterfall);
      }
    } catch (IOException | RuntimeException | Error e) {
      try (outputs) {
        if (e instanceof OutOfMemoryError full && MemoryExhaustedError.heapStaysFull()) {
          throw outputs.blamedFor(full);
        }
        throw e;
      }
    }
  }

  @Override
  public Outcome process(Chunk chunk) throws IOException {
    boolean blames = plan.wishes().blames();
    Waterfall settled = blames ? null : chunk.settle(plan.filter());
    if (settled != null) {
      return new Outcome(chunk, settled);
    }
    try (Batch tested = chunk.read(plan.filter().columns())) {
      Explanation explanation =
          blames
              ? plan.filter().explain(tested.rows(), tested.dictionaries(), chunk.start())
              : null;
      Selection kept =
          explanation != null
              ? explanation.kept()
              : plan.filter().select(tested.rows(), tested.dictionaries(), chunk.start());
      Outcome outcome = new Outcome(chunk, kept.waterfall());
      DataException fault = chunk.fault();
      if (fault != null && outcome.waterfall.miss() == null) {
        throw fault;
      }
      Verdicts verdicts = new Verdicts(kept, explanation, clearingStep);
      try {
        outputs.encode(chunk, verdicts, outcome.encoded);
        outcome.found = samples.find(chunk, tested, outcome.waterfall, verdicts);
        return outcome;
      } catch (IOException | RuntimeException | Error e) {
        discard(outcome);
        throw e;
      }
    }
  }

  @Override
  public long size(Outcome outcome) {
    long size = 0;
    for (Sink.Encoded encoded : outcome.encoded) {
      size += encoded.size();
    }
    return size;
  }

  @Override
  public boolean needsChunk(Outcome outcome) {
    return outcome.waterfall.miss() != null;
  }

  @Override
  public boolean accept(Outcome outcome) throws IOException {
    try {
      for (Sink.Encoded encoded : outcome.encoded) {
        encoded.write();
      }
    } catch (OutOfMemoryError e) {
      throw outputs.blamedFor(e);
    } finally {
      discard(outcome);
    }
    waterfall = waterfall.plus(outcome.waterfall);
    samples.add(outcome.found, waterfall);
    Waterfall.KeyMiss miss = outcome.waterfall.miss();
    if (miss != null) {
      missPlace = outcome.chunk.place(miss.rowIndex());
    }
    return miss == null;
  }

  @Override
  public void discard(Outcome outcome) {
    for (Sink.Encoded encoded : outcome.encoded) {
      encoded.close();
    }
  }

  Waterfall waterfall() {
    return waterfall;
  }

  JobResult result() {
    SortedSet<Integer> interpreted = new TreeSet<>(plan.filter().columns());
    if (outputs.tookValues()) {
      interpreted.addAll(plan.columns());
    }
    List<String> notes = new ArrayList<>(plan.source().notes(List.copyOf(interpreted)));
    notes.addAll(plan.filter().notes());
    return new JobResult(
        waterfall, plan.schema(), notes, missPlace, samples.preview(), samples.details(waterfall));
  }

  Outputs outputs() {
    return outputs;
  }
}
