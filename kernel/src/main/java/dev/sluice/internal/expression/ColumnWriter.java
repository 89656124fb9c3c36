package dev.sluice.internal.expression;

import java.util.List;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Writes present values, in ascending rows, to a fresh vector. */
interface ColumnWriter {
  void write(Slots values, int i, int row);

  /** Leaves the row NULL if the slot has no value. */
  default void writeIfPresent(Slots values, int i, int row) {
    if (values.has(i)) {
      write(values, i, row);
    }
  }

  static ColumnWriter of(FieldVector vector) {
    return switch (vector) {
      case BitVector v -> (values, i, row) -> v.setSafe(row, values.intAt(i));
      case BaseIntVector v -> (values, i, row) -> v.setWithPossibleTruncate(row, values.longs[i]);
      case FloatingPointVector v ->
          (values, i, row) -> v.setSafeWithPossibleTruncate(row, values.doubles[i]);
      case DateDayVector v -> (values, i, row) -> v.setSafe(row, values.intAt(i));
      case IntervalYearVector v -> (values, i, row) -> v.setSafe(row, values.intAt(i));
      case TimeStampVector v -> (values, i, row) -> v.setSafe(row, values.longs[i]);
      case TimeNanoVector v -> (values, i, row) -> v.setSafe(row, values.longs[i] * 1000);
      case DurationVector v -> (values, i, row) -> v.setSafe(row, values.longs[i]);
      case BaseVariableWidthVector v ->
          (values, i, row) -> v.setSafe(row, values.bytes, values.starts[i], values.length(i));
      case DecimalVector v ->
          (values, i, row) -> {
            if (values.longs[i] == Slots.WIDE) {
              v.setSafe(row, values.decimal(i));
            } else {
              v.setSafe(row, values.longs[i]);
            }
          };
      case ListVector v -> lists(v);
      case StructVector v -> structs(v);
      default -> (values, i, row) -> vector.setNull(row);
    };
  }

  private static ColumnWriter lists(ListVector vector) {
    ColumnWriter elements = of(vector.getDataVector());
    return (values, i, row) -> {
      int first = vector.startNewValue(row);
      for (int k = 0; k < values.length(i); k++) {
        elements.writeIfPresent(values.elements(), values.starts[i] + k, first + k);
      }
      vector.endValue(row, values.length(i));
    };
  }

  private static ColumnWriter structs(StructVector vector) {
    List<ColumnWriter> fields =
        vector.getChildrenFromFields().stream().map(ColumnWriter::of).toList();
    return (values, i, row) -> {
      vector.setIndexDefined(row);
      for (int field = 0; field < fields.size(); field++) {
        fields.get(field).writeIfPresent(values.children[field], i, row);
      }
    };
  }
}
