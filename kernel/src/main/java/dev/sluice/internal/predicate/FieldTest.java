package dev.sluice.internal.predicate;

import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.Condition;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Scratch;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.expression.ExpressionTest;
import dev.sluice.internal.type.Domain;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A test of one text field of a struct, which runs the tests of a text column on that field.
 *
 * @param whole the test, for when the field is no vector of the batch's own rows
 * @param path the index of the field in each struct on the way
 * @param ofField the same test, of the field as column 0
 * @param ofNull the result where the field is NULL
 */
public record FieldTest(
    ExpressionTest whole, List<Integer> path, Condition ofField, Condition.Constant ofNull)
    implements Computation {

  /** What {@link #ofField} is compiled for. */
  static final Schema SCHEMA =
      new Schema(List.of(Field.nullable("field", ArrowType.Utf8.INSTANCE)));

  @Override
  public List<Column> columns() {
    return whole.columns();
  }

  @Override
  public Evaluator open(List<FieldVector> vectors, DictionaryProvider dictionaries) {
    return whole.open(vectors, dictionaries);
  }

  /** Takes the index of the struct's column, and {@link #ofField} compiled. */
  Predicate on(int column, Predicate test) {
    return batch -> {
      List<Values> structs = new ArrayList<>();
      Values field = batch.values(column);
      while (structs.size() < path.size() && field instanceof Values.Structs struct) {
        field = struct.fields().get(path.get(structs.size()));
        structs.add(struct);
      }
      return Domain.of(Cells.plain(field).type()) instanceof Domain.Text
          ? Leaves.guarded(structs, within(structs, test.open(new Batch(batch, field))))
          : open(List.of(batch.vector(column)), batch.dictionaries());
    };
  }

  private Evaluator within(List<Values> structs, Evaluator test) {
    return (morsel, live, nulls) -> {
      int words = morsel.wordCount();
      long[] absent = Scratch.ofThread().borrowCopy(nulls, words);
      structs.forEach(struct -> Leaves.separateNulls(struct, morsel, live, absent));
      test.test(morsel, live, nulls);
      if (ofNull != Condition.Constant.FALSE) {
        Bits.or(ofNull == Condition.Constant.TRUE ? live : nulls, absent, words);
      }
      Scratch.ofThread().giveBack(absent);
    };
  }
}
