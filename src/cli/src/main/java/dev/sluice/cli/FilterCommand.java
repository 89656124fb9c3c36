package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.Step;
import dev.sluice.cli.report.HtmlReport;
import dev.sluice.cli.terminal.ProgressBar;
import dev.sluice.cli.terminal.WaterfallBars;
import dev.sluice.formats.MemoryExhaustedError;
import dev.sluice.formats.MemoryExhaustedError.Holder;
import dev.sluice.formats.Source;
import dev.sluice.formats.job.FilterJob;
import dev.sluice.formats.job.JobResult;
import dev.sluice.formats.storage.OutputFile;
import java.io.IOException;
import java.lang.ref.Reference;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** {@code sluice filter}. */
final class FilterCommand implements Command {
  private static final int SAMPLES_PER_STEP = 5;

  @Override
  public Usage usage() {
    return new Usage(
        "filter",
        "INPUT... [STEP...] [OPTION...]",
        "Keep the rows that pass every step, and show how many each step removed.",
        List.of(StepFlags.SECTION, OutputFlags.SECTION, ReadFlags.SECTION),
        """
        An INPUT is a file, a folder, a glob, a Delta table or - for standard input. Any path may start
        with s3://. Without -o, the rows go to standard output: as CSV in a pipe, as a short table on a
        terminal.

        Examples:
          sluice filter examples/customers.csv -w 'age > 18' -w 'region in [North, East]'
          sluice filter examples/customers.csv --spec examples/smiths.yaml --report why.html
          sluice filter examples/customers.csv --sql "balance > 500 OR age < 30" -o some.parquet
          sluice filter examples/customers.csv --keys examples/subscribers.csv --key id=customer_id
        """);
  }

  @Override
  public void run(Arguments arguments, Streams streams) throws IOException {
    var outputs = new OutputFlags(arguments, streams);
    List<WrittenStep> written = StepFlags.steps(arguments);
    List<String> data = new ArrayList<>(arguments.operands());
    data.addAll(keyFiles(written));
    if (Collections.frequency(data, Streams.DASH) > 1) {
      throw new UsageException("standard input can be read only once, but - is given twice");
    }

    JobResult result;
    try (var allocator = new RootAllocator()) {
      result = filter(written, new ReadFlags(arguments, streams, allocator), outputs, allocator);
    } catch (IOException | RuntimeException e) {
      if (StandardOutput.wasClosed(e) && !outputs.files().isEmpty()) {
        throw new IOException(
            "standard output was closed before the end, so nothing was written to "
                + String.join(" or ", outputs.files()));
      }
      throw e;
    }
    show(result, outputs);
  }

  private static JobResult filter(
      List<WrittenStep> written, ReadFlags reading, OutputFlags outputs, BufferAllocator allocator)
      throws IOException {
    Arguments arguments = reading.arguments();
    var maker =
        new StepMaker(
            reading.references(), StepFlags.zone(arguments), arguments.has(StepFlags.LENIENT));
    List<String> keyColumns =
        written.stream().flatMap(step -> step.referenceColumns().stream()).toList();
    try (Source source = open(reading, keyColumns)) {
      VectorModule.loadIfWorthwhile(source.size(), source.isText());
      List<Step> steps = steps(maker, written);
      var job = new FilterJob(source, Filter.of(steps), allocator);
      job.threads(reading.threads());
      job.protect(
          Stream.concat(keyFiles(written).stream(), arguments.all(StepFlags.SPEC).stream())
              .toList());
      try {
        return write(job, source, outputs);
      } catch (InvalidStepException e) {
        // How the header was read may be why a column is unknown.
        source.notes(List.of()).forEach(reading.streams().err()::note);
        String place = e.step() < 0 ? "" : written.get(e.step()).origin().place();
        throw new UsageException(String.valueOf(e.getMessage()), e).at(place);
      } catch (OutOfMemoryError e) {
        if (!MemoryExhaustedError.heapStaysFull()) {
          throw e;
        }
        throw keyFiles(written).isEmpty() ? ofInputs(reading, e) : ofKeys(written, e);
      } finally {
        Reference.reachabilityFence(steps);
      }
    }
  }

  private static Source open(ReadFlags reading, List<String> keyColumns) throws IOException {
    try {
      return reading.open(keyColumns);
    } catch (OutOfMemoryError e) {
      throw ofInputs(reading, e);
    }
  }

  private static List<Step> steps(StepMaker maker, List<WrittenStep> written) throws IOException {
    try {
      return maker.make(written);
    } catch (OutOfMemoryError e) {
      throw keyFiles(written).isEmpty() ? e : ofKeys(written, e);
    }
  }

  private static OutOfMemoryError ofInputs(ReadFlags reading, OutOfMemoryError cause) {
    List<String> inputs = reading.arguments().operands();
    String others = inputs.size() > 1 ? " and " + (inputs.size() - 1) + " more" : "";
    return new MemoryExhaustedError(Holder.INPUTS, inputs.getFirst() + others, cause);
  }

  private static OutOfMemoryError ofKeys(List<WrittenStep> written, OutOfMemoryError cause) {
    return new MemoryExhaustedError(Holder.KEYS, String.join(" and ", keyFiles(written)), cause);
  }

  /** Runs the job. No file is replaced until all of them have been written in full. */
  private static JobResult write(FilterJob job, Source source, OutputFlags outputs)
      throws IOException {
    outputs.kept().ifPresent(job::to);
    outputs.rejected().ifPresent(job::rejectedTo);
    job.alsoWrites(outputs.filesBesideTheJob());
    job.select(outputs.selected());
    if (outputs.showsTable()) {
      job.preview(Preview.ROWS);
    }
    try (OutputFile waterfall = outputs.create(OutputFlags.WATERFALL);
        OutputFile report = outputs.create(OutputFlags.REPORT);
        var progress = new ProgressBar(outputs.streams().err(), InstantSource.system())) {
      if (report != null) {
        job.explain(SAMPLES_PER_STEP);
      }
      if (outputs.showsProgress()) {
        job.onProgress(progress::update);
      }
      job.beforePublish(
          result -> {
            if (waterfall != null) {
              waterfall.channel().write(UTF_8.encode(result.waterfall().toJson().strip() + "\n"));
            }
            if (report != null) {
              String page = HtmlReport.render(source.paths(), result, Notes.of(result));
              report.channel().write(UTF_8.encode(page));
            }
          });
      JobResult result = job.run();
      if (waterfall != null) {
        waterfall.publish();
      }
      if (report != null) {
        report.publish();
      }
      return result;
    }
  }

  private static void show(JobResult result, OutputFlags outputs) throws IOException {
    Streams streams = outputs.streams();
    if (outputs.arguments().has(OutputFlags.COUNT)) {
      streams.print(result.waterfall().finalCount() + "\n");
    } else if (outputs.showsTable()) {
      Preview.draw(result, streams.outText());
    }
    if (!outputs.arguments().has(OutputFlags.QUIET)) {
      WaterfallBars.draw(streams.err(), result.waterfall());
    }
    Notes.of(result).forEach(streams.err()::note);
  }

  private static List<String> keyFiles(List<WrittenStep> steps) {
    return steps.stream()
        .filter(step -> step.kind() == WrittenStep.Kind.KEYS)
        .map(WrittenStep::keyFile)
        .toList();
  }
}
