package dev.sluice;

import dev.sluice.internal.ColumnNames;
import java.io.Serializable;
import org.apache.arrow.vector.types.pojo.Schema;

/** A reference to a top-level column, by name or by index. */
public sealed interface Column extends Serializable {
  /**
   * The column with this exact name, else the only one that matches ignoring case and outer spaces.
   */
  static Column named(String name) {
    return new Named(name);
  }

  /** The column at an index, counted from 0. */
  static Column at(int index) {
    return new At(index);
  }

  /**
   * Finds this column in a schema.
   *
   * @throws InvalidStepException if it is unknown or ambiguous
   */
  int indexIn(Schema schema);

  /** See {@link Column#named}. */
  record Named(String name) implements Column {
    @Override
    public int indexIn(Schema schema) {
      return new ColumnNames(schema).indexOf(name, -1);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** See {@link Column#at}. */
  record At(int index) implements Column {
    @Override
    public int indexIn(Schema schema) {
      int count = schema.getFields().size();
      if (index < 0 || index >= count) {
        throw InvalidStepException.badColumn(
            "no column at index " + index + "; there are " + count + ", counted from 0", -1);
      }
      return index;
    }

    @Override
    public String toString() {
      return "#" + index;
    }
  }
}
