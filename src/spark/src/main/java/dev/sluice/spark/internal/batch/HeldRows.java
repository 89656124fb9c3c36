package dev.sluice.spark.internal.batch;

import dev.sluice.Selection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Collects rows into batches, and gives those that a test of each batch selects. */
final class HeldRows implements Iterator<InternalRow> {
  private static final int MOST_ROWS = 4096;
  private static final int MOST_BYTES = 8 << 20;

  private final Iterator<InternalRow> input;
  private final Function<List<InternalRow>, Selection> test;
  private final List<InternalRow> held = new ArrayList<>();
  private int[] kept = {};
  private int next;

  HeldRows(Iterator<InternalRow> input, Function<List<InternalRow>, Selection> test) {
    this.input = input;
    this.test = test;
  }

  @Override
  public boolean hasNext() {
    while (next == kept.length && input.hasNext()) {
      held.clear();
      for (long bytes = 0; held.size() < MOST_ROWS && bytes < MOST_BYTES && input.hasNext(); ) {
        InternalRow row = input.next().copy();
        bytes += row instanceof UnsafeRow unsafe ? unsafe.getSizeInBytes() : 0;
        held.add(row);
      }
      kept = test.apply(held).toIndices();
      next = 0;
    }
    return next < kept.length;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return held.get(kept[next++]);
  }
}
