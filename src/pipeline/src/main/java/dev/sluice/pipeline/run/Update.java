package dev.sluice.pipeline.run;

import dev.sluice.delta.DeltaTable;
import dev.sluice.delta.DeltaWriter;
import dev.sluice.delta.WrittenFiles;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Outcome;
import dev.sluice.pipeline.Outcome.Commit;
import dev.sluice.pipeline.Outcome.Counts;
import dev.sluice.pipeline.Outcome.Status;
import dev.sluice.pipeline.intake.Backlog;
import dev.sluice.pipeline.intake.Ledger;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.run.Delivery.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The new versions of one stage's tables: it orders their rows from an engine, and commits them.
 */
final class Update implements Closeable {
  private final Job job;
  private final List<Writing> writings = new ArrayList<>();
  private final List<Commit> commits = new ArrayList<>();
  private Counts counts;
  private @Nullable Failure failure;

  /** A table that gets a new version. */
  private record Writing(Backlog backlog, DeltaWriter writer) {
    boolean getsRows() {
      return backlog.replaces() || !backlog.files().isEmpty();
    }
  }

  /** No file is made until rows are written, so there is nothing to close if this throws. */
  Update(Job job, Storage storage, BufferAllocator allocator) throws IOException {
    this.job = job;
    counts = Counts.none(job.stage().rules());
    for (Job.Table table : job.tables()) {
      if (table.needsCommit()) {
        Backlog backlog = table.backlog();
        DeltaTable base = backlog.ledger().table();
        String path = backlog.ledger().target().path();
        DeltaWriter writer =
            base == null
                ? DeltaWriter.create(storage, path, table.definition(), allocator)
                : backlog.replaces()
                    ? DeltaWriter.replace(base, table.definition(), allocator)
                    : DeltaWriter.append(base, table.definition(), allocator);
        writings.add(new Writing(backlog, writer));
      }
    }
  }

  Job job() {
    return job;
  }

  /** The files that either table lacks. */
  List<SourceFile> files() {
    return writings.stream()
        .flatMap(writing -> writing.backlog.files().stream())
        .distinct()
        .toList();
  }

  boolean needsRows() {
    return writings.stream().anyMatch(Writing::getsRows);
  }

  Order order() {
    List<Order.Destination> destinations = new ArrayList<>();
    for (Writing writing : writings) {
      if (writing.getsRows()) {
        boolean isMain = writing.backlog.ledger().target().equals(job.stage().target());
        destinations.add(
            new Order.Destination(
                writing.writer.layout(), isMain, Set.copyOf(writing.backlog.files())));
      }
    }
    return new Order(job.stage(), job.delegated(), destinations);
  }

  /** Takes over the files that an engine wrote for the {@link #order}. */
  void receive(Delivery delivery) {
    Iterator<WrittenFiles> files = delivery.files().iterator();
    writings.stream().filter(Writing::getsRows).forEach(own -> own.writer.adopt(files.next()));
    counts = delivery.counts();
    failure = delivery.failure();
  }

  boolean hasFailed() {
    return failure != null;
  }

  void fail(Exception e) {
    failure = Failure.of(e);
  }

  /**
   * Commits the quarantine table first, so that no reader misses a row in both.
   *
   * @param sealed each of the {@link #files}, as a table is to record it
   * @throws CommitConflictException if another run came first
   */
  void commit(UnaryOperator<SourceFile> sealed) throws IOException {
    for (Writing writing : writings.reversed()) {
      Backlog backlog = writing.backlog;
      Ledger ledger = backlog.ledger();
      List<SourceFile> taken = backlog.files().stream().map(sealed).toList();
      backlog.record(writing.writer, taken);
      writing.writer.publish();
      commits.addFirst(
          new Commit(
              ledger.target(),
              ledger.nextVersion(),
              backlog.replaces(),
              taken.size(),
              writing.writer.rowCount()));
    }
  }

  Outcome outcome() {
    return failure == null
        ? new Outcome(job.stage(), Status.DONE, counts, List.copyOf(commits), null, job.notes())
        : new Outcome(
            job.stage(),
            failure.status(),
            null,
            List.copyOf(commits),
            failure.message(),
            job.notes());
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(writings.stream().map(Writing::writer).toArray(Closeable[]::new));
  }
}
