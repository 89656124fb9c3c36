package dev.sluice.pipeline.run;

import dev.sluice.DataException;
import dev.sluice.SluiceException;
import dev.sluice.formats.Batch;
import dev.sluice.formats.ChainedScan;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.job.Progress;
import dev.sluice.pipeline.Outcome.Status;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a feed for all the stages that read it. Each chunk is decoded once, and a stage
 * that fails drops out without stopping the others.
 */
final class FanOut implements Workforce.Work<FanOut.Result> {
  private final Feed feed;
  private final List<Branch> branches;
  private final List<SourceFile> files;
  private final List<Integer> columns;
  private long doneBytes;

  /** What came of one chunk. */
  record Result(Chunk chunk, List<Share> shares) {}

  /** One stage's rows, or why it has none. */
  record Share(Branch branch, Router.@Nullable Routed routed, @Nullable SluiceException failure) {
    List<Encoded> encoded() {
      return routed == null ? List.of() : routed.encoded();
    }
  }

  FanOut(Feed feed, List<Branch> branches) {
    this.feed = feed;
    this.branches = branches;
    files = branches.stream().flatMap(branch -> branch.files().stream()).distinct().toList();
    columns =
        branches.stream()
            .filter(branch -> !branch.files().isEmpty())
            .flatMap(branch -> branch.job().rules().columns().stream())
            .distinct()
            .sorted()
            .toList();
  }

  /** Writes every stage's rows. An input that cannot be read fails the stages that need it. */
  void run(int threads, Progress progress) {
    long total = files.stream().mapToLong(SourceFile::size).sum();
    Workforce workforce =
        new Workforce(
            threads,
            size -> {
              doneBytes += size;
              progress.update(doneBytes, total);
            });
    try {
      workforce.run(new ChainedScan(files.size(), index -> feed.open(files.get(index))), this);
    } catch (IOException | SluiceException e) {
      for (Branch branch : branches) {
        if (!branch.files().isEmpty()) {
          branch.fail(Status.FAILED, Branch.describe(e));
        }
      }
    }
  }

  @Override
  public Result process(Chunk chunk) throws IOException {
    SourceFile file = files.get(((ChainedScan.Link) chunk).sourceIndex());
    Result result = new Result(chunk, new ArrayList<>());
    try (Batch batch = feed.read(file, chunk, columns)) {
      DataException fault = chunk.fault();
      var rows = new Router.Rows(batch, columns, chunk.start());
      for (Branch branch : branches) {
        if (branch.wants(file)) {
          result.shares.add(share(branch, file, rows, fault));
        }
      }
      return result;
    } catch (IOException | RuntimeException | Error e) {
      discard(result);
      throw e;
    }
  }

  /** A malformed record comes after the rows, so it counts only if none of them fails. */
  private static Share share(
      Branch branch, SourceFile file, Router.Rows rows, @Nullable DataException fault) {
    try {
      return new Share(branch, branch.route(file, rows), fault);
    } catch (DataException | ExpectationFailure e) {
      return new Share(branch, null, e);
    }
  }

  @Override
  public boolean accept(Result result) {
    try {
      for (Share share : result.shares) {
        accept(share, result.chunk);
      }
    } finally {
      discard(result);
    }
    return !branches.stream().allMatch(Branch::hasFailed);
  }

  private static void accept(Share share, Chunk chunk) {
    Branch branch = share.branch;
    if (share.failure instanceof ExpectationFailure e) {
      branch.fail(Status.EXPECTATION_FAILED, chunk.place(e.row()) + ": " + e.getMessage());
    } else if (share.failure instanceof DataException e) {
      branch.fail(Status.FAILED, Branch.describe(chunk.placed(e)));
    } else if (share.routed != null && !branch.hasFailed()) {
      try {
        branch.write(share.routed);
      } catch (IOException | DataException e) {
        branch.fail(Status.FAILED, Branch.describe(e));
      }
    }
  }

  @Override
  public long size(Result result) {
    return result.shares.stream()
        .flatMap(share -> share.encoded().stream())
        .mapToLong(Encoded::size)
        .sum();
  }

  @Override
  public boolean needsChunk(Result result) {
    return result.shares.stream().anyMatch(share -> share.failure != null);
  }

  @Override
  public void discard(Result result) {
    result.shares.forEach(share -> share.encoded().forEach(Encoded::close));
  }
}
