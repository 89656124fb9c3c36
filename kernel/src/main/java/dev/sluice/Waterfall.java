package dev.sluice;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many rows each step removed. The counts are exact, and the same for any batch size and number
 * of threads.
 *
 * @param initialCount the rows that reached the first step
 * @param filters the steps, in the order that they ran
 * @param scannedRows the rows of input covered, including any outside a starting selection
 * @param miss the row at which a key step ended the input, if one did
 */
public record Waterfall(
    long initialCount, List<StepCount> filters, long scannedRows, @Nullable KeyMiss miss)
    implements Serializable {

  /** Copies the list. */
  public Waterfall {
    filters = List.copyOf(filters);
  }

  /** The counts for an input that was read to its end, with no starting selection. */
  public Waterfall(long initialCount, List<StepCount> filters) {
    this(initialCount, filters, initialCount, null);
  }

  /** The rows that passed every step. */
  public long finalCount() {
    return filters.isEmpty() ? initialCount : filters.getLast().afterCount();
  }

  /**
   * Adds the counts of the same filter on the next part of the input. Once a key step has ended the
   * input, later parts count for nothing.
   */
  public Waterfall plus(Waterfall next) {
    if (filters.size() != next.filters.size()) {
      throw new IllegalArgumentException("the waterfalls are of different filters");
    }
    if (miss != null) {
      return this;
    }
    List<StepCount> sums = new ArrayList<>(filters.size());
    for (int i = 0; i < filters.size(); i++) {
      sums.add(filters.get(i).plus(next.filters.get(i)));
    }
    Waterfall sum =
        new Waterfall(initialCount + next.initialCount, sums, scannedRows + next.scannedRows, null);
    return next.miss == null ? sum : sum.endedBy(next.miss.after(scannedRows));
  }

  /** Records a miss. One that clears the output charges all earlier survivors to its step. */
  Waterfall endedBy(KeyMiss miss) {
    List<StepCount> counts = new ArrayList<>(filters);
    for (int i = miss.step(); miss.action() == OnMiss.CLEAR && i < counts.size(); i++) {
      StepCount step = counts.get(i);
      boolean reached = i == miss.step();
      counts.set(
          i,
          new StepCount(
              step.expression(),
              reached ? step.beforeCount() : 0,
              0,
              reached ? step.nullCount() : 0,
              step.error()));
    }
    return new Waterfall(initialCount, counts, scannedRows, miss);
  }

  /**
   * The counts as a JSON object with {@code initial_count}, {@code filters} and {@code
   * final_count}.
   */
  public String toJson() {
    return WaterfallJson.of(this);
  }

  /**
   * One step's line.
   *
   * @param expression the step's text
   * @param beforeCount the rows that reached the step
   * @param afterCount the rows that passed it
   * @param nullCount the removed rows for which the test was NULL
   * @param error why a {@linkplain Step#lenient() lenient} step was skipped, if it was
   */
  public record StepCount(
      String expression, long beforeCount, long afterCount, long nullCount, @Nullable String error)
      implements Serializable {
    /** The rows that the step removed. */
    public long removedCount() {
      return beforeCount - afterCount;
    }

    private StepCount plus(StepCount next) {
      return new StepCount(
          expression,
          beforeCount + next.beforeCount,
          afterCount + next.afterCount,
          nullCount + next.nullCount,
          error);
    }
  }

  /**
   * The first row without a match in a key step that stops or clears.
   *
   * @param step the index of the step
   * @param rowIndex the row in the input, counted from 0
   * @param key the row's key, as display text
   * @param action what the step did
   */
  public record KeyMiss(int step, long rowIndex, String key, OnMiss action)
      implements Serializable {
    private KeyMiss after(long rowsBefore) {
      return new KeyMiss(step, rowIndex + rowsBefore, key, action);
    }
  }
}
