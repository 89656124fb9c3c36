package dev.sluice.spark.internal.batch;

import dev.sluice.Selection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;

/** Collects rows into batches, and gives those that a test of each batch selects. */
final class HeldRows implements Iterator<InternalRow> {
  private static final int MOST_ROWS = 4096;
  private static final int MOST_BYTES = 8 << 20;

  private final Iterator<InternalRow> input;
  private final Function<List<InternalRow>, Selection> test;
  private final List<InternalRow> held = new ArrayList<>();
  private final List<Origin> origins = new ArrayList<>();
  private Origin reading = Origin.current();
  private Origin shown = reading;
  private int[] kept = {};
  private int next;
  private boolean ended;

  HeldRows(Iterator<InternalRow> input, Function<List<InternalRow>, Selection> test) {
    this.input = input;
    this.test = test;
  }

  @Override
  public boolean hasNext() {
    while (next == kept.length && !ended) {
      fill();
      kept = test.apply(held).toIndices();
      next = 0;
    }
    return next < kept.length;
  }

  private void fill() {
    held.clear();
    origins.clear();
    show(reading);
    for (long bytes = 0; held.size() < MOST_ROWS && bytes < MOST_BYTES; ) {
      ended = !input.hasNext();
      if (ended) {
        break;
      }
      InternalRow row = input.next().copy();
      bytes += row instanceof UnsafeRow unsafe ? unsafe.getSizeInBytes() : 0;
      reading = reading.orCurrent();
      held.add(row);
      origins.add(reading);
    }
    shown = reading.orCurrent();
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int row = kept[next++];
    show(origins.get(row));
    return held.get(row);
  }

  /** Spark keeps {@code input_file_name()} with the thread, whose reader is ahead of these rows. */
  @SuppressWarnings("ReferenceEquality") // An origin is made anew only when it changes.
  private void show(Origin origin) {
    if (origin != shown) {
      origin.restore();
      shown = origin;
    }
  }

  private record Origin(UTF8String file, long start, long length) {
    static Origin current() {
      return new Origin(
          InputFileBlockHolder.getInputFilePath(),
          InputFileBlockHolder.getStartOffset(),
          InputFileBlockHolder.getLength());
    }

    void restore() {
      if (start < 0) {
        InputFileBlockHolder.unset();
      } else {
        InputFileBlockHolder.set(file.toString(), start, length);
      }
    }

    @SuppressWarnings("ReferenceEquality") // Each block has a string of its own.
    Origin orCurrent() {
      return file == InputFileBlockHolder.getInputFilePath() ? this : current();
    }
  }
}
