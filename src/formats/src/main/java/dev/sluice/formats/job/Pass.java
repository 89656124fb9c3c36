package dev.sluice.formats.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.DataException;
import dev.sluice.Explanation;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.Output;
import dev.sluice.formats.Sink;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a job: each chunk is decoded, tested, taken and encoded, then written in its turn.
 */
final class Pass implements Workforce.Work<Pass.Outcome>, Closeable {
  private final Plan plan;
  private final BufferAllocator allocator;
  private final Samples samples;
  private final Schema rejectedSchema;

  /** The step that is known to clear the output, or -1. */
  private final int clearingStep;

  private @Nullable Sink keptSink;
  private @Nullable Sink rejectedSink;
  private Waterfall waterfall;
  private @Nullable String missPlace;
  private volatile boolean tookValues;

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
    this.allocator = allocator;
    rejectedSchema = plan.wishes().rejected() == null ? plan.schema() : plan.rejectedSchema();
    samples = new Samples(plan);
    clearingStep = cleared == null ? -1 : Objects.requireNonNull(cleared.waterfall.miss()).step();
    boolean isDone = cleared != null && !plan.wishes().blames();
    waterfall = cleared != null && isDone ? cleared.waterfall : plan.filter().emptyWaterfall();
    missPlace = cleared == null ? null : cleared.missPlace;
  }

  /** Opens the outputs and fills them. It closes them only if it throws. */
  void run(Workforce workforce) throws IOException {
    try {
      keptSink = open(plan.wishes().kept(), plan.schema());
      rejectedSink = open(plan.wishes().rejected(), rejectedSchema);
      if (waterfall.miss() == null) {
        workforce.run(plan.scan(!plan.isProvisional()), this);
        samples.readSkippedValues(waterfall);
      }
    } catch (IOException | RuntimeException | Error e) {
      try (Pass _ = this) {
        throw e;
      }
    }
  }

  private @Nullable Sink open(@Nullable Output output, Schema schema) throws IOException {
    Source source = plan.source();
    return output == null
        ? null
        : output.open(
            new Output.Layout(
                schema, source.dictionaries(), source.style(), plan.isProvisional(), allocator));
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
        encodeKept(chunk, verdicts.kept(), outcome.encoded);
        encodeRejected(chunk, verdicts, outcome.encoded);
        outcome.found = samples.find(chunk, tested, outcome.waterfall, verdicts);
        return outcome;
      } catch (IOException | RuntimeException | Error e) {
        discard(outcome);
        throw e;
      }
    }
  }

  private void encodeKept(Chunk chunk, Selection rows, List<Sink.Encoded> encoded)
      throws IOException {
    Output output = plan.wishes().kept();
    if (keptSink == null || output == null || (rows.count() == 0 && !plan.checksOutput())) {
      return;
    }
    Sink.Encoded copy = plan.takesWholeRows() ? keptSink.copy(chunk.unwrapped(), rows) : null;
    if (copy == null) {
      encode(keptSink, take(chunk, rows, output), encoded);
    } else if (rows.count() > 0) {
      encoded.add(copy);
    } else {
      copy.close();
    }
  }

  private void encodeRejected(Chunk chunk, Verdicts verdicts, List<Sink.Encoded> encoded)
      throws IOException {
    Output output = plan.wishes().rejected();
    if (rejectedSink != null && output != null) {
      encode(rejectedSink, withSteps(take(chunk, verdicts.removed(), output), verdicts), encoded);
    }
  }

  private Batch take(Chunk chunk, Selection rows, Output output) throws IOException {
    if (output.takesText()) {
      return chunk.takeAsTyped(rows, plan.columns());
    }
    tookValues = true;
    return chunk.take(rows, plan.columns());
  }

  private static void encode(Sink sink, Batch batch, List<Sink.Encoded> encoded)
      throws IOException {
    if (batch.rowCount() > 0) {
      encoded.add(sink.encode(batch));
    } else {
      batch.close();
    }
  }

  /** Takes over removed rows, and adds the step that removed each. */
  private Batch withSteps(Batch rows, Verdicts verdicts) {
    VarCharVector steps = new VarCharVector(rejectedSchema.getFields().getLast(), allocator);
    Runnable release =
        () -> {
          steps.close();
          rows.close();
        };
    try {
      List<byte[]> expressions =
          plan.filter().emptyWaterfall().filters().stream()
              .map(step -> step.expression().getBytes(UTF_8))
              .toList();
      int[] removed = verdicts.removed().toIndices();
      for (int i = 0; i < removed.length; i++) {
        steps.setSafe(i, expressions.get(verdicts.removedBy(removed[i])));
      }
      steps.setValueCount(removed.length);
      List<FieldVector> vectors = new ArrayList<>(rows.rows().getFieldVectors());
      vectors.add(steps);
      return new Batch(
          new VectorSchemaRoot(rejectedSchema, vectors, removed.length),
          rows.dictionaries(),
          release);
    } catch (RuntimeException | Error e) {
      release.run();
      throw e;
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
    if (tookValues) {
      interpreted.addAll(plan.columns());
    }
    List<String> notes = new ArrayList<>(plan.source().notes(List.copyOf(interpreted)));
    notes.addAll(plan.filter().notes());
    return new JobResult(
        waterfall, plan.schema(), notes, missPlace, samples.preview(), samples.details(waterfall));
  }

  void finish() throws IOException {
    for (Sink sink : sinks()) {
      sink.finish();
    }
  }

  void publish() throws IOException {
    for (Sink sink : sinks()) {
      sink.publish();
    }
  }

  /** The kept rows come last, so that a pipe closed on them does not cost the other output. */
  private List<Sink> sinks() {
    List<Sink> sinks = new ArrayList<>();
    if (rejectedSink != null) {
      sinks.add(rejectedSink);
    }
    if (keptSink != null) {
      sinks.add(keptSink);
    }
    return sinks;
  }

  @Override
  public void close() throws IOException {
    try (Sink _ = keptSink;
        Sink _ = rejectedSink) {
      keptSink = null;
      rejectedSink = null;
    }
  }
}
