package dev.sluice.internal.predicate;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.internal.column.Layouts;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/**
 * A test of one column's values that the public tree has no node for, and so carries as its open
 * leaf.
 */
interface OnValues extends Computation, ValueTest {
  Column column();

  @Override
  default List<Column> columns() {
    return List.of(column());
  }

  @Override
  default Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries) {
    FieldVector vector = vectors.getFirst();
    return Leaves.guarded(Layouts.of(vector, dictionaries), this, vector.getValueCount());
  }
}
