package dev.sluice.internal.predicate;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.internal.column.Layouts;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Carries a test that the public tree has no node for, as its open leaf. */
record OnValues(Column column, ValueTest test) implements Computation {
  @Override
  public List<Column> columns() {
    return List.of(column);
  }

  @Override
  public Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries) {
    FieldVector vector = vectors.getFirst();
    return Leaves.guarded(Layouts.of(vector, dictionaries), test, vector.getValueCount());
  }
}
