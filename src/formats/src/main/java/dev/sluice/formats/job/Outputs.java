package dev.sluice.formats.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Selection;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.MemoryExhaustedError;
import dev.sluice.formats.MemoryExhaustedError.Holder;
import dev.sluice.formats.Output;
import dev.sluice.formats.Sink;
import dev.sluice.formats.Source;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The sinks of one pass, for its kept and its removed rows. */
final class Outputs implements Closeable {
  private final Plan plan;
  private final BufferAllocator allocator;
  private final Schema rejectedSchema;
  private @Nullable Sink keptSink;
  private @Nullable Sink rejectedSink;
  private volatile boolean tookValues;

  Outputs(Plan plan, BufferAllocator allocator) {
    this.plan = plan;
    this.allocator = allocator;
    rejectedSchema = plan.wishes().rejected() == null ? plan.schema() : plan.rejectedSchema();
  }

  void open() throws IOException {
    keptSink = open(plan.wishes().kept(), plan.schema());
    rejectedSink = open(plan.wishes().rejected(), rejectedSchema);
  }

  private @Nullable Sink open(@Nullable Output output, Schema schema) throws IOException {
    Source source = plan.source();
    return output == null
        ? null
        : output.open(
            new Output.Layout(
                schema, source.dictionaries(), source.style(), plan.isProvisional(), allocator));
  }

  /** Adds a chunk's rows to {@code encoded}, on any thread, for the caller to write or close. */
  void encode(Chunk chunk, Verdicts verdicts, List<Sink.Encoded> encoded) throws IOException {
    encodeKept(chunk, verdicts.kept(), encoded);
    encodeRejected(chunk, verdicts, encoded);
  }

  /** Whether any cells were written as values, and not as the text that was typed. */
  boolean tookValues() {
    return tookValues;
  }

  private void encodeKept(Chunk chunk, Selection rows, List<Sink.Encoded> encoded)
      throws IOException {
    Output output = plan.wishes().kept();
    if (keptSink == null || output == null || (rows.count() == 0 && !plan.checksOutput())) {
      return;
    }
    Sink.Encoded copy = plan.takesWholeRows() ? keptSink.copy(chunk.unwrapped(), rows) : null;
    if (copy == null) {
      add(keptSink, take(chunk, rows, output), encoded);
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
      add(rejectedSink, withSteps(take(chunk, verdicts.removed(), output), verdicts), encoded);
    }
  }

  private Batch take(Chunk chunk, Selection rows, Output output) throws IOException {
    if (output.takesText()) {
      return chunk.takeAsTyped(rows, plan.columns());
    }
    tookValues = true;
    return output.takesJson()
        ? chunk.takeAsJson(rows, plan.columns())
        : chunk.take(rows, plan.columns());
  }

  private static void add(Sink sink, Batch batch, List<Sink.Encoded> encoded) throws IOException {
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

  void finish() throws IOException {
    try {
      for (Sink sink : sinks()) {
        sink.finish();
      }
    } catch (OutOfMemoryError e) {
      throw blamedFor(e);
    }
  }

  /** The error as the fault of the outputs, if there are any. */
  OutOfMemoryError blamedFor(OutOfMemoryError error) {
    List<String> paths =
        Stream.of(plan.wishes().kept(), plan.wishes().rejected())
            .filter(Objects::nonNull)
            .map(output -> output.path().orElse("the output"))
            .toList();
    return paths.isEmpty()
        ? error
        : new MemoryExhaustedError(Holder.OUTPUT, String.join(" and ", paths), error);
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
