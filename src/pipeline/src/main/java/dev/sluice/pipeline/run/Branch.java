package dev.sluice.pipeline.run;

import dev.sluice.DataException;
import dev.sluice.SluiceException;
import dev.sluice.delta.DataWriter;
import dev.sluice.delta.WrittenFiles;
import dev.sluice.formats.Sink.Encoded;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Outcome.Counts;
import dev.sluice.pipeline.Outcome.Status;
import dev.sluice.pipeline.run.Delivery.Failure;
import dev.sluice.pipeline.run.Order.Destination;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One stage's share of a pass over an input: its writers, its counts, and whether it has failed.
 */
final class Branch implements Closeable {
  private final Order order;
  private final BoundRules rules;
  private final Router router;
  private final List<DataWriter> writers = new ArrayList<>();
  private Counts counts;
  private volatile @Nullable Failure failure;

  /** The stage's rows of one chunk, or why it has none. */
  record Share(Branch branch, Router.@Nullable Routed routed, @Nullable SluiceException failure) {
    List<Encoded> encoded() {
      return routed == null ? List.of() : routed.encoded();
    }

    void close() {
      encoded().forEach(Encoded::close);
    }
  }

  /** No file is made until rows are written, so there is nothing to close if this throws. */
  Branch(Order order, BoundRules rules, Storage storage, BufferAllocator allocator) {
    this.order = order;
    this.rules = rules;
    router = new Router(rules, order.stage().rules().expectations(), allocator);
    counts = Counts.none(order.stage().rules());
    for (Destination table : order.destinations()) {
      writers.add(new DataWriter(storage, table.layout(), allocator));
    }
  }

  /** The input's columns that it reads. */
  Set<Integer> columns() {
    return order.wantsFiles() ? rules.columns() : Set.of();
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Whether it still has use for any rows of the pass. */
  boolean isReading() {
    return !hasFailed() && order.wantsFiles();
  }

  boolean wants(Predicate<Destination> lacksRows) {
    return !hasFailed() && order.destinations().stream().anyMatch(lacksRows);
  }

  /**
   * Routes a chunk, on any thread.
   *
   * @param fault a malformed record. It comes after the rows, so it counts only if none of them
   *     fails
   */
  Share share(Predicate<Destination> lacksRows, Router.Rows rows, @Nullable DataException fault) {
    try {
      return new Share(
          this, router.route(rows, writer(lacksRows, true), writer(lacksRows, false)), fault);
    } catch (DataException | ExpectationFailure e) {
      return new Share(this, null, e);
    }
  }

  private @Nullable DataWriter writer(Predicate<Destination> lacksRows, boolean isMain) {
    for (int i = 0; i < writers.size(); i++) {
      Destination table = order.destinations().get(i);
      if (table.isMain() == isMain && lacksRows.test(table)) {
        return writers.get(i);
      }
    }
    return null;
  }

  /** Writes a share or fails by it, in the order of the chunks. */
  void accept(Share share, LongFunction<String> place) {
    if (share.failure instanceof ExpectationFailure e) {
      fail(new Failure(Status.EXPECTATION_FAILED, place.apply(e.row()) + ": " + e.getMessage()));
    } else if (share.failure instanceof DataException e) {
      fail(Failure.of(new DataException(place.apply(e.rowIndex()) + ": " + e.reason())));
    } else if (share.routed != null && !hasFailed()) {
      try {
        for (Encoded rows : share.encoded()) {
          rows.write();
        }
        counts = counts.plus(share.routed.counts());
      } catch (IOException | DataException e) {
        fail(Failure.of(e));
      }
    }
  }

  /** Ends the stage. Only the first failure counts. */
  void fail(Failure reason) {
    if (failure == null) {
      failure = reason;
    }
  }

  /** Ends the files and hands them over, so that only the commits are left to do. */
  Delivery deliver() throws IOException {
    try {
      for (int i = 0; i < writers.size() && !hasFailed(); i++) {
        writers.get(i).finish();
      }
    } catch (IOException | SluiceException e) {
      fail(Failure.of(e));
    }
    List<WrittenFiles> files = new ArrayList<>();
    for (DataWriter writer : writers) {
      files.add(writer.handOver());
    }
    return new Delivery(counts, files, failure);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(writers.toArray(Closeable[]::new));
  }
}
