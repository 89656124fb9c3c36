package dev.sluice.pipeline.run;

import dev.sluice.formats.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/**
 * Counts, routes and writes rows whose rules an engine has evaluated. A batch has the columns of
 * the select list, then a boolean for each where clause, then one for each expectation.
 */
public final class JudgedRows implements Closeable {
  private final Branch branch;
  private final Predicate<Order.Destination> lacksRows;

  JudgedRows(Branch branch, Predicate<Order.Destination> lacksRows) {
    this.lacksRows = lacksRows;
    this.branch = branch;
  }

  /**
   * Borrows a batch.
   *
   * @param place tells where a row came from, for an error
   * @return whether the stage goes on
   */
  public boolean add(VectorSchemaRoot batch, LongFunction<String> place) {
    var borrowed = new Batch(batch, new DictionaryProvider.MapDictionaryProvider(), () -> {});
    List<Integer> all = IntStream.range(0, batch.getFieldVectors().size()).boxed().toList();
    Branch.Share share = branch.share(lacksRows, new Router.Rows(borrowed, all, null), null);
    try {
      branch.accept(share, place);
    } finally {
      share.close();
    }
    return !branch.hasFailed();
  }

  /** Stops the stage. */
  public void fail(Delivery.Failure failure) {
    branch.fail(failure);
  }

  /** Ends the files, and hands them over. */
  public Delivery deliver() throws IOException {
    return branch.deliver();
  }

  /** Deletes the files, unless they were delivered. */
  @Override
  public void close() throws IOException {
    branch.close();
  }
}
