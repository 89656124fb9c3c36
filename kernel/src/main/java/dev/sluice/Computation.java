package dev.sluice;

import java.io.Serializable;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** A test that the caller implements, and that runs in the waterfall like any other. */
public interface Computation extends Serializable {
  /** The columns that the test reads. */
  List<Column> columns();

  /**
   * Prepares to test one batch on one thread. Several threads may call this at once.
   *
   * @param vectors the vectors of {@link #columns()}, in that order, still encoded as they came
   */
  Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries);

  /** Tests the morsels of one batch, on one thread. */
  @FunctionalInterface
  interface Evaluator {
    /**
     * Tests the live rows of a morsel. Bit {@code i % 64} of word {@code i / 64} stands for row
     * {@code morsel.firstRow() + i}. Only the first {@link Morsel#wordCount()} words of each array
     * count; the rest hold anything.
     *
     * @param live the rows to test; clear those whose result is not TRUE
     * @param nulls zero on entry; set the live rows whose result is NULL
     */
    void test(Morsel morsel, long[] live, long[] nulls);
  }
}
