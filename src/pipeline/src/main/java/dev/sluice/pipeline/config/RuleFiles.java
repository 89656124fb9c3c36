package dev.sluice.pipeline.config;

import dev.sluice.pipeline.Expectation;
import dev.sluice.pipeline.Expectation.Action;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the files of transformations and of expectations. */
final class RuleFiles {
  private RuleFiles() {}

  /** One table's entry in a file of transformations. */
  record Transformation(
      List<String> select, List<String> where, List<String> partitionColumns, String file) {}

  /** The entry for a table. Only that one is judged. Null after a fault. */
  static @Nullable Transformation transformation(
      String path, String table, Documents documents, Faults ofFlow) {
    Object root = documents.parse(path, ofFlow);
    if (root == null) {
      return null;
    }
    Faults faults = ofFlow.inFile(path);
    List<Keys> matches = new ArrayList<>();
    List<String> tables = new ArrayList<>();
    for (Object entry : root instanceof List<?> entries ? entries : List.of(root)) {
      Keys keys = new Keys(entry, "a transformation", faults);
      String target = keys.text("target_table");
      if (target == null) {
        faults.add("a transformation has no target_table");
      } else if (target.equalsIgnoreCase(table)) {
        matches.add(keys);
      } else {
        tables.add(target);
      }
    }
    if (matches.size() != 1) {
      faults.add(
          matches.isEmpty()
              ? "no transformation has the target_table " + table + Keys.hint(table, tables)
              : "more than one transformation has the target_table " + table);
      return null;
    }
    Keys keys = matches.getFirst();
    List<String> select = keys.texts("select_exp");
    var transformation =
        new Transformation(
            select.isEmpty() ? List.of("*") : select,
            keys.texts("where_clause"),
            keys.columns("target_partition_cols"),
            path);
    keys.ignore("source_format", "comment", "description");
    keys.finish();
    return transformation;
  }

  static List<Expectation> expectations(String path, Documents documents, Faults ofFlow) {
    Faults faults = ofFlow.inFile(path);
    Keys actions = new Keys(documents.parse(path, ofFlow), "a file of expectations", faults);
    List<Expectation> expectations = new ArrayList<>();
    for (Action action : Action.values()) {
      String spelled = action.toString();
      for (String key : List.of(spelled, spelled.replace("expect", "expect_all"))) {
        Keys rules = actions.map(key);
        for (String name : rules.names()) {
          String condition = rules.text(name);
          if (condition != null) {
            expectations.add(new Expectation(name, action, condition, path));
          } else if (!rules.has(name)) {
            faults.add("the rule " + name + " has no condition");
          }
        }
      }
    }
    actions.ignore("comment", "description");
    actions.finish();
    return expectations;
  }
}
