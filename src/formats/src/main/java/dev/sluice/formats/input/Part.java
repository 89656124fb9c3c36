package dev.sluice.formats.input;

import dev.sluice.DataException;
import dev.sluice.formats.Source;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.csv.CsvSource;
import dev.sluice.internal.Fields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One of many files, between passes. A text file's source is kept for what it has learned of the
 * types. Any other is closed, so that thousands of files hold no descriptors or footers.
 */
final class Part {
  private final Member member;
  private final @Nullable Source text;
  private final Schema storedSchema;
  private final long size;

  /** For each of the file's columns, its index in the table. */
  private int[] tableColumns = new int[0];

  Part(Member member) throws IOException {
    this.member = member;
    Source source = member.open();
    text = member.format().isText() ? source : null;
    try (Source _ = text == null ? source : null) {
      size = source.size();
      // Each file has dictionaries of its own, so the table has the values.
      storedSchema = Fields.decoded(source.schema(), source.dictionaries());
    }
    storedSchema.getFields().forEach(this::refuseNestedDictionaries);
  }

  private void refuseNestedDictionaries(Field field) {
    if (field.getDictionary() != null) {
      throw new DataException(
          name() + " has dictionaries inside nested columns, so it can only be read alone");
    }
    field.getChildren().forEach(this::refuseNestedDictionaries);
  }

  String name() {
    return member.file().name();
  }

  long size() {
    return size;
  }

  Member member() {
    return member;
  }

  /** The source, if the file is text. */
  @Nullable Source text() {
    return text;
  }

  Schema schema() {
    return text != null ? text.schema() : storedSchema;
  }

  /** A column as evidence of the table's type. One that holds nothing fits any type. */
  Field evidence(int column) {
    Field field = schema().getFields().get(column);
    boolean blank =
        text instanceof CsvSource csv
            && column < csv.profiles().size()
            && csv.profiles().get(column).isBlank()
            && field.getType() instanceof ArrowType.Utf8;
    return blank ? Field.nullable(field.getName(), ArrowType.Null.INSTANCE) : field;
  }

  int[] tableColumns() {
    return tableColumns;
  }

  void setTableColumns(int[] columns) {
    tableColumns = columns;
  }

  /** The index in the file of a column of the table, or -1. */
  int ownColumn(int tableColumn) {
    if (tableColumn < tableColumns.length && tableColumns[tableColumn] == tableColumn) {
      return tableColumn;
    }
    for (int column = 0; column < tableColumns.length; column++) {
      if (tableColumns[column] == tableColumn) {
        return column;
      }
    }
    return -1;
  }

  /** Whether a folder in the file's path gives a column that the file lacks. */
  boolean leavesToFolder(int tableColumn, String name) {
    return ownColumn(tableColumn) < 0
        && tableColumns.length > 0
        && Partitions.of(member.file()).containsKey(name);
  }

  /** The table's types for the columns that cannot be converted to them, under the file's names. */
  List<Field> misfits(Schema table) {
    List<Field> misfits = new ArrayList<>();
    for (int column = 0; column < tableColumns.length; column++) {
      Field own = schema().getFields().get(column);
      Field wanted = table.getFields().get(tableColumns[column]);
      if (!Widening.isSame(own, wanted)
          && !Widening.converts(own, wanted)
          && !(own.getType() instanceof ArrowType.Null)) {
        misfits.add(new Field(own.getName(), wanted.getFieldType(), wanted.getChildren()));
      }
    }
    return misfits;
  }

  /**
   * A source whose columns convert to the table's. The caller closes it unless it is {@link #text}.
   */
  Source open(Schema table) throws IOException {
    List<Field> misfits = misfits(table);
    if (text != null && misfits.isEmpty()) {
      return text;
    }
    Source source = member.open(misfits);
    try {
      if (text != null && !text.isGuess() && source.isGuess()) {
        source.infer(new Workforce(1));
      }
      return source;
    } catch (IOException | RuntimeException e) {
      source.close();
      throw e;
    }
  }
}
