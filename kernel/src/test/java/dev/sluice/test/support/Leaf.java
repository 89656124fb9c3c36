package dev.sluice.test.support;

import dev.sluice.Column;
import dev.sluice.Computation;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** A computation that reads no column, and runs a given evaluator. */
public record Leaf(Computation.Evaluator evaluator) implements Computation {
  @Override
  public List<Column> columns() {
    return List.of();
  }

  @Override
  public Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries) {
    return evaluator;
  }
}
