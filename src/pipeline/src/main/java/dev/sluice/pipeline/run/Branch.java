package dev.sluice.pipeline.run;

import dev.sluice.delta.CommitConflictException;
import dev.sluice.delta.DeltaTable;
import dev.sluice.delta.DeltaWriter;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.pipeline.Outcome;
import dev.sluice.pipeline.Outcome.Commit;
import dev.sluice.pipeline.Outcome.Counts;
import dev.sluice.pipeline.Outcome.Status;
import dev.sluice.pipeline.intake.Backlog;
import dev.sluice.pipeline.intake.Ledger;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * One stage's share of a pass over an input: its writers, its counts, and whether it has failed.
 */
final class Branch implements Closeable {
  private final Job job;
  private final Router router;
  private final List<Writing> writings = new ArrayList<>();
  private final List<Commit> commits = new ArrayList<>();
  private Counts counts;
  private volatile @Nullable Outcome failure;

  /** A table that gets a new version. */
  private record Writing(
      Backlog backlog, Set<SourceFile> files, DeltaWriter writer, boolean isMain) {}

  /** No file is made until rows are written, so there is nothing to close if this throws. */
  Branch(Job job, RunOptions options, BufferAllocator allocator) throws IOException {
    this.job = job;
    var expectations = job.stage().rules().expectations();
    router = new Router(job.rules(), expectations, job.feed().schema(), allocator);
    counts =
        new Counts(
            job.rules().where().emptyWaterfall(), Collections.nCopies(expectations.size(), 0L));
    for (Job.Table table : job.tables()) {
      if (table.needsCommit()) {
        Backlog backlog = table.backlog();
        DeltaTable base = backlog.ledger().table();
        String path = backlog.ledger().target().path();
        DeltaWriter writer =
            base == null
                ? DeltaWriter.create(options.storage(), path, table.definition(), allocator)
                : backlog.replaces()
                    ? DeltaWriter.replace(base, table.definition(), allocator)
                    : DeltaWriter.append(base, table.definition(), allocator);
        boolean isMain = backlog.ledger().target().equals(job.stage().target());
        writings.add(new Writing(backlog, new LinkedHashSet<>(backlog.files()), writer, isMain));
      }
    }
  }

  Job job() {
    return job;
  }

  /** The files that either table lacks. */
  List<SourceFile> files() {
    return writings.stream().flatMap(writing -> writing.files.stream()).distinct().toList();
  }

  boolean hasFailed() {
    return failure != null;
  }

  boolean wants(SourceFile file) {
    return !hasFailed() && writings.stream().anyMatch(writing -> writing.files.contains(file));
  }

  /** On any thread. */
  Router.Routed route(SourceFile file, Router.Rows rows) {
    return router.route(rows, writer(file, true), writer(file, false));
  }

  private @Nullable DeltaWriter writer(SourceFile file, boolean isMain) {
    for (Writing writing : writings) {
      if (writing.isMain == isMain && writing.files.contains(file)) {
        return writing.writer;
      }
    }
    return null;
  }

  /** In the order of the chunks. */
  void write(Router.Routed routed) throws IOException {
    for (Encoded rows : routed.encoded()) {
      rows.write();
    }
    List<Long> before = counts.failures();
    List<Long> more = routed.counts().failures();
    counts =
        new Counts(
            counts.waterfall().plus(routed.counts().waterfall()),
            IntStream.range(0, more.size()).mapToObj(i -> before.get(i) + more.get(i)).toList());
  }

  /** Ends the stage. Only the first failure counts. */
  void fail(Status status, String message) {
    if (failure == null) {
      failure = new Outcome(job.stage(), status, null, List.copyOf(commits), message, job.notes());
    }
  }

  static String describe(Exception e) {
    if (e instanceof FileSystemException file && file.getReason() == null) {
      return e instanceof NoSuchFileException ? file.getFile() + ": no such file" : e.toString();
    }
    // The readers name the flags of sluice filter.
    return Objects.requireNonNullElse(e.getMessage(), e.toString())
        .replace("with --encoding", "with the reader option encoding")
        .replace("say --quote none", "set the reader option quote to \"\"");
  }

  /** Ends the files, so that only the commits are left to do. */
  void finish() throws IOException {
    for (Writing writing : writings) {
      writing.writer.finish();
    }
  }

  /**
   * Commits the quarantine table first, so that no reader misses a row in both.
   *
   * @throws CommitConflictException if another run came first
   */
  void commit() throws IOException {
    for (Writing writing : writings) {
      List<SourceFile> taken = new ArrayList<>();
      for (SourceFile file : writing.files) {
        taken.add(job.feed().sealed(file));
      }
      writing.backlog.ledger().records(writing.backlog, taken).forEach(writing.writer::record);
    }
    for (Writing writing : writings.reversed()) {
      writing.writer.publish();
      Ledger ledger = writing.backlog.ledger();
      commits.addFirst(
          new Commit(
              ledger.target(),
              ledger.nextVersion(),
              writing.backlog.replaces(),
              writing.files.size(),
              writing.writer.rowCount()));
    }
  }

  Outcome outcome() {
    return Objects.requireNonNullElseGet(
        failure,
        () ->
            new Outcome(job.stage(), Status.DONE, counts, List.copyOf(commits), null, job.notes()));
  }

  @Override
  public void close() throws IOException {
    for (Writing writing : writings) {
      writing.writer.close();
    }
  }
}
