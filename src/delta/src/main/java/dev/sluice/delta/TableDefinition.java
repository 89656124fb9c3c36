package dev.sluice.delta;

import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.input.Widening;
import dev.sluice.internal.Spelling;
import dev.sluice.sql.SparkSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The columns, partitioning and properties to write a table with, checked against Delta's rules.
 */
public final class TableDefinition {
  private final Schema schema;
  private final List<String> partitionColumns = new ArrayList<>();
  private final Map<String, String> properties;

  /**
   * Touches no file.
   *
   * @param dictionaries that the schema names; only their types count
   * @throws InvalidOptionException if no Delta table can be like this
   */
  public TableDefinition(
      Schema schema,
      @Nullable DictionaryProvider dictionaries,
      List<String> partitionColumns,
      Map<String, String> properties) {
    this.schema =
        new Schema(
            schema.getFields().stream()
                .map(field -> DeltaTypes.stored(field, dictionaries))
                .toList());
    this.properties = Map.copyOf(properties);
    requireDistinctNames(this.schema.getFields());
    partitionColumns.forEach(this::addPartitionColumn);
    if (this.partitionColumns.size() == schema.getFields().size()) {
      throw new InvalidOptionException("a Delta table needs a column that is no partition column");
    }
    Commit.checkProperties(properties);
  }

  private static void requireDistinctNames(List<Field> fields) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Field field : fields) {
      if (!seen.add(field.getName())) {
        throw new InvalidOptionException(
            "two columns are named %s, and Delta tells no names apart by letter case alone"
                .formatted(Spelling.quote(field.getName())));
      }
      requireDistinctNames(field.getChildren());
    }
  }

  private void addPartitionColumn(String name) {
    String column = "partition column " + Spelling.quote(name);
    int index = Reshaper.find(name, schema.getFields());
    if (index < 0) {
      List<String> names = schema.getFields().stream().map(Field::getName).toList();
      String hint =
          Spelling.nearest(name, names).map(n -> "; did you mean '" + n + "'?").orElse("");
      throw new InvalidOptionException(column + " is not among the table's columns" + hint);
    }
    Field field = schema.getFields().get(index);
    if (!field.getChildren().isEmpty() || field.getType() instanceof ArrowType.Binary) {
      throw new InvalidOptionException(column + " is nested or binary, and cannot name a folder");
    }
    if (partitionColumns.contains(field.getName())) {
      throw new InvalidOptionException(column + " is given twice");
    }
    partitionColumns.add(field.getName());
  }

  /** The columns, with the types that they are read back as. */
  public Schema schema() {
    return schema;
  }

  /** The partition columns, spelled as in the schema. */
  public List<String> partitionColumns() {
    return List.copyOf(partitionColumns);
  }

  /** The properties that the table is to have, among any others. */
  public Map<String, String> properties() {
    return properties;
  }

  /**
   * The columns that a table has once such rows are appended: its own, then the new ones.
   *
   * @throws InvalidOptionException if a type or the partitioning differs
   */
  public Schema appendedTo(DeltaTable table) {
    if (!table.partitionColumns().equals(partitionColumns)) {
      throw new InvalidOptionException(
          "the table is partitioned by %s, not by %s"
              .formatted(table.partitionColumns(), partitionColumns));
    }
    List<Field> fields = new ArrayList<>(table.schema().getFields());
    for (Field field : schema.getFields()) {
      int index = Reshaper.find(field, fields);
      if (index < 0) {
        fields.add(field);
      } else if (!Widening.isSame(fields.get(index), field)) {
        throw new InvalidOptionException(
            "column '%s' is %s in the table, not %s"
                .formatted(
                    field.getName(),
                    SparkSql.typeName(fields.get(index)),
                    SparkSql.typeName(field)));
      }
    }
    return new Schema(fields);
  }
}
