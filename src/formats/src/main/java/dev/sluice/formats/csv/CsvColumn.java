package dev.sluice.formats.csv;

import dev.sluice.formats.text.Reading;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * A column, and how its cells are read.
 *
 * @param guessed whether cells not yet seen could change the reading, so that each must be checked
 * @param needsSurvey whether cells of other columns could, so that no check of its own will do
 */
record CsvColumn(int index, String name, Reading reading, boolean guessed, boolean needsSurvey) {
  Field field() {
    return Field.nullable(name, reading.type());
  }

  Field textField() {
    return Field.nullable(name, ArrowType.Utf8.INSTANCE);
  }
}
