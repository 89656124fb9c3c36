package dev.sluice.pipeline.run;

import dev.sluice.DataException;
import dev.sluice.delta.DeltaTable;
import dev.sluice.delta.DeltaTypes;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.input.Partitions;
import dev.sluice.formats.input.Widening;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Input.NewColumns;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.intake.Backlog;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.intake.SourceFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Finds the columns that a folder's files are read into, by Auto Loader's rules. */
final class FolderSchema {
  private final Input.Columns rules;
  private final Map<String, Field> fixed = new LinkedHashMap<>();
  private final Map<String, Field> found = new LinkedHashMap<>();

  private FolderSchema(Input.Columns rules) {
    this.rules = rules;
  }

  /** What names are matched by. */
  static String fold(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /**
   * The columns besides the rescued one: those of the DDL or of the table, then any new ones. None
   * if nothing tells yet.
   */
  static List<Field> of(
      Input.Columns rules,
      List<Backlog> backlogs,
      Collection<SourceFile> files,
      SourceFolder folder,
      FileFacts<List<Field>> columns)
      throws IOException {
    FolderSchema schema = new FolderSchema(rules);
    rules.declared().forEach(schema::fix);
    if (rules.declared().isEmpty() || rules.newColumns() == NewColumns.ADD) {
      backlogs.forEach(
          backlog -> schema.keepColumnsOf(backlog, !backlog.equals(backlogs.getFirst())));
    }
    boolean isFirst = schema.fixed.isEmpty();
    if (isFirst || rules.newColumns() != NewColumns.RESCUE) {
      columns.learn(files);
      for (SourceFile file : files) {
        columns.of(file).forEach(schema::find);
        if (!isFirst && rules.newColumns() == NewColumns.FAIL && !schema.found.isEmpty()) {
          throw new DataException(
              "%s has the new column '%s', and cloudFiles.schemaEvolutionMode is failOnNewColumns"
                  .formatted(
                      folder.locate(file), schema.found.values().iterator().next().getName()));
        }
      }
    }
    if (isFirst || rules.newColumns() == NewColumns.ADD) {
      for (SourceFile file : files) {
        Partitions.of(file.path()).keySet().forEach(name -> schema.find(text(name)));
      }
    }
    return schema.columns();
  }

  static Field text(String name) {
    return Field.nullable(name, ArrowType.Utf8.INSTANCE);
  }

  private void keepColumnsOf(Backlog backlog, boolean isQuarantine) {
    DeltaTable table = backlog.ledger().table();
    if (table != null && !backlog.replaces()) {
      for (Field field : table.schema().getFields()) {
        String name = field.getName();
        if (!rules.fromMetadata().contains(name) && !(isQuarantine && name.equals(Stage.ERRORS))) {
          fix(field);
        }
      }
    }
  }

  private void fix(Field field) {
    if (!isRescued(field)) {
      fixed.putIfAbsent(fold(field.getName()), field);
    }
  }

  private void find(Field field) {
    if (!isRescued(field) && !fixed.containsKey(fold(field.getName()))) {
      found.merge(fold(field.getName()), field, Widening::merge);
    }
  }

  private boolean isRescued(Field field) {
    return field.getName().equals(ReadOptions.RESCUED)
        || field.getName().equalsIgnoreCase(rules.rescued());
  }

  private List<Field> columns() {
    Map<String, Field> all = new LinkedHashMap<>(fixed);
    found.forEach((name, field) -> all.put(name, storable(field)));
    if (!all.isEmpty()) {
      rules.hints().forEach(hint -> all.put(fold(hint.getName()), hint));
    }
    List<Field> columns = new ArrayList<>();
    all.values().forEach(field -> columns.add(DeltaTypes.stored(field, null)));
    return columns;
  }

  /** A time of day, say, is kept as its text. */
  static Field storable(Field field) {
    try {
      return DeltaTypes.stored(field, null);
    } catch (InvalidOptionException e) {
      return text(field.getName());
    }
  }
}
