package dev.sluice.internal.predicate;

import dev.sluice.internal.Fields;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.type.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The columns of one batch that a bound filter reads, by their index in its schema. */
public final class Batch {
  private static final DictionaryProvider NO_DICTIONARIES =
      new DictionaryProvider.MapDictionaryProvider();

  private final List<Integer> columns;
  private final List<FieldVector> vectors = new ArrayList<>();
  private final List<Values> values = new ArrayList<>();
  private final DictionaryProvider dictionaries;
  private final int rowCount;

  /**
   * Takes the ascending {@code columns} from a batch that has either all columns of the schema or
   * just those.
   */
  public Batch(
      Schema schema,
      List<Integer> columns,
      VectorSchemaRoot batch,
      @Nullable DictionaryProvider dictionaries) {
    this.columns = columns;
    this.dictionaries = dictionaries == null ? NO_DICTIONARIES : dictionaries;
    this.rowCount = batch.getRowCount();
    List<FieldVector> given = batch.getFieldVectors();
    boolean whole = given.size() == schema.getFields().size();
    if (!whole && given.size() != columns.size()) {
      throw new IllegalArgumentException(
          "the batch has "
              + given.size()
              + " columns, but the filter was bound to "
              + schema.getFields().size()
              + " and reads "
              + columns.size());
    }
    for (int column : columns) {
      FieldVector vector = given.get(whole ? column : vectors.size());
      Layouts.checkLength(vector, rowCount);
      Values layout = Layouts.of(vector, dictionaries);
      checkColumn(schema.getFields().get(column), vector, layout);
      vectors.add(vector);
      values.add(layout);
    }
  }

  /** A batch whose only column is a field of one of another's structs. */
  Batch(Batch whole, Values field) {
    columns = List.of(0);
    dictionaries = whole.dictionaries;
    rowCount = whole.rowCount;
    vectors.add(field.vector());
    values.add(field);
  }

  private static void checkColumn(Field bound, FieldVector vector, Values layout) {
    ArrowType type = Cells.plain(layout).type();
    if (!Objects.equals(bound.getName(), vector.getName())
        || !Domain.of(type).equals(Domain.of(bound.getType()))) {
      throw new IllegalArgumentException(
          "the filter was bound to column "
              + Fields.name(bound)
              + " of type "
              + bound.getType()
              + ", but the batch has "
              + Fields.name(vector.getField())
              + " of type "
              + type
              + " in its place");
    }
  }

  public int rowCount() {
    return rowCount;
  }

  public DictionaryProvider dictionaries() {
    return dictionaries;
  }

  public FieldVector vector(int column) {
    return vectors.get(Collections.binarySearch(columns, column));
  }

  Values values(int column) {
    return values.get(Collections.binarySearch(columns, column));
  }
}
