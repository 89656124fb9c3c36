package dev.sluice.pipeline.run;

import dev.sluice.DataException;
import dev.sluice.SluiceException;
import dev.sluice.formats.Batch;
import dev.sluice.formats.ChainedScan;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.job.Progress;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.run.Branch.Share;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * One pass over a feed for all the stages that read it. Each chunk is decoded once, and a stage
 * that fails drops out without stopping the others.
 */
final class FanOut implements Workforce.Work<FanOut.Result> {
  private final Feed feed;
  private final List<Branch> branches;
  private final List<Piece> pieces;
  private final List<Integer> columns;
  private long doneBytes;

  /** What came of one chunk. */
  record Result(Chunk chunk, List<Share> shares) {}

  FanOut(Feed feed, List<Piece> pieces, List<Branch> branches) {
    this.feed = feed;
    this.pieces = pieces;
    this.branches = branches;
    columns =
        branches.stream().flatMap(branch -> branch.columns().stream()).distinct().sorted().toList();
  }

  /** Writes every stage's rows. An input that cannot be read fails the stages that need it. */
  void run(int threads, Progress progress) {
    long total = pieces.stream().mapToLong(Piece::size).sum();
    Workforce workforce =
        new Workforce(
            threads,
            size -> {
              doneBytes += size;
              progress.update(doneBytes, total);
            });
    try {
      workforce.run(feed.scan(pieces), this);
    } catch (IOException | SluiceException e) {
      for (Branch branch : branches) {
        if (branch.isReading()) {
          branch.fail(Delivery.Failure.of(e));
        }
      }
    }
  }

  @Override
  public Result process(Chunk chunk) throws IOException {
    SourceFile file = pieces.get(((ChainedScan.Link) chunk).sourceIndex()).file();
    Predicate<Order.Destination> lacksRows = table -> table.files().contains(file);
    Result result = new Result(chunk, new ArrayList<>());
    try (Batch batch = feed.read(file, chunk, columns)) {
      DataException fault = chunk.fault();
      var rows = new Router.Rows(batch, columns, chunk.start());
      for (Branch branch : branches) {
        if (branch.wants(lacksRows)) {
          result.shares.add(branch.share(lacksRows, rows, fault));
        }
      }
      return result;
    } catch (IOException | RuntimeException | Error e) {
      discard(result);
      throw e;
    }
  }

  @Override
  public boolean accept(Result result) {
    try {
      for (Share share : result.shares) {
        share.branch().accept(share, result.chunk::place);
      }
    } finally {
      discard(result);
    }
    return branches.stream().anyMatch(Branch::isReading);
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
    return result.shares.stream().anyMatch(share -> share.failure() != null);
  }

  @Override
  public void discard(Result result) {
    result.shares.forEach(Share::close);
  }
}
