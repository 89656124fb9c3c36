package dev.sluice.pipeline.run;

import dev.sluice.BoundFilter;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.Step;
import dev.sluice.delta.TableDefinition;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.internal.Spelling;
import dev.sluice.pipeline.ConfigurationException;
import dev.sluice.pipeline.Expectation;
import dev.sluice.pipeline.Fault;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Rules;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.Target;
import dev.sluice.sql.BoundProjection;
import dev.sluice.sql.Projection;
import dev.sluice.sql.SparkSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A stage's rules, checked and planned for the schema of its input.
 *
 * @param tests one for each expectation
 * @param definitions one for each of the stage's targets
 */
record BoundRules(
    BoundProjection select,
    BoundFilter where,
    List<BoundFilter> tests,
    List<TableDefinition> definitions) {

  static final Field ERRORS =
      new Field(
          Stage.ERRORS,
          FieldType.nullable(ArrowType.List.INSTANCE),
          List.of(Field.nullable("element", ArrowType.Utf8.INSTANCE)));

  /** Throws a {@link ConfigurationException} with every rule that is not valid. */
  static BoundRules of(Stage stage, Schema source, ZoneId zone) {
    List<Fault> faults = new ArrayList<>();
    List<String> select = select(stage, source, zone, faults);
    Projection projection = SparkSql.projection(select, zone);
    // An alias that could not be bound would make a second fault of each condition that uses it.
    boolean hasAllAliases = faults.isEmpty();
    Consumer<String> check =
        hasAllAliases
            ? sql -> Filter.of(projection.where(sql)).bind(source)
            : SparkSql::checkSyntax;
    checkConditions(stage, check, faults);
    BoundProjection bound = projection.bind(source);
    List<TableDefinition> definitions =
        hasAllAliases ? definitions(stage, bound.schema(), faults) : List.of();
    if (!faults.isEmpty()) {
      throw new ConfigurationException(faults);
    }
    List<Step> where = stage.rules().where().stream().map(projection::where).toList();
    List<BoundFilter> tests =
        stage.rules().expectations().stream()
            .map(rule -> Filter.of(projection.where(rule.condition())).bind(source))
            .toList();
    return new BoundRules(bound, Filter.of(where).bind(source), tests, definitions);
  }

  /** The faults that show without knowing the input's columns. */
  static List<Fault> syntaxFaults(Stage stage) {
    List<Fault> faults = new ArrayList<>();
    for (String sql : stage.rules().select()) {
      check(stage, stage.rules().file(), "select_exp", sql, SparkSql::checkSyntax, faults);
    }
    checkConditions(stage, SparkSql::checkSyntax, faults);
    return faults;
  }

  /** The select list, without the expressions that are not valid. */
  private static List<String> select(Stage stage, Schema source, ZoneId zone, List<Fault> faults) {
    List<String> select = new ArrayList<>();
    if (stage.input() instanceof Input.Folder folder) {
      int count = source.getFields().size() - (folder.columns().fromMetadata().isEmpty() ? 0 : 1);
      for (Field field : source.getFields().subList(0, count)) {
        select.add("`" + field.getName().replace("`", "``") + "`");
      }
    }
    Rules rules = stage.rules();
    try {
      List<String> whole = Stream.concat(select.stream(), rules.select().stream()).toList();
      var _ = SparkSql.projection(whole, zone).bind(source);
      return whole;
    } catch (InvalidStepException first) {
      for (String sql : rules.select()) {
        select.add(sql);
        try {
          var _ = SparkSql.projection(select, zone).bind(source);
        } catch (InvalidStepException e) {
          select.removeLast();
          faults.add(new Fault(rules.file(), stage.flow(), "select_exp: " + e.reason()));
        }
      }
      return select;
    }
  }

  private static void checkConditions(Stage stage, Consumer<String> check, List<Fault> faults) {
    for (String sql : stage.rules().where()) {
      check(stage, stage.rules().file(), "where_clause", sql, check, faults);
    }
    for (Expectation rule : stage.rules().expectations()) {
      check(stage, rule.file(), "the rule " + rule.name(), rule.condition(), check, faults);
    }
  }

  private static void check(
      Stage stage,
      String file,
      String what,
      String sql,
      Consumer<String> check,
      List<Fault> faults) {
    try {
      check.accept(sql);
    } catch (InvalidStepException e) {
      String position = e.position() < 0 ? "" : ", position " + (e.position() + 1);
      faults.add(
          new Fault(
              file,
              stage.flow(),
              what + " (" + Spelling.quote(sql) + position + "): " + e.reason()));
    }
  }

  private static List<TableDefinition> definitions(Stage stage, Schema rows, List<Fault> faults) {
    List<TableDefinition> definitions = new ArrayList<>();
    List<Field> fields = new ArrayList<>(rows.getFields());
    for (Target target : stage.targets()) {
      try {
        definitions.add(
            new TableDefinition(
                new Schema(fields), null, target.partitionColumns(), target.properties()));
      } catch (InvalidOptionException e) {
        faults.add(stage.fault(target.name() + ": " + e.getMessage()));
      }
      fields.add(ERRORS);
    }
    return definitions;
  }

  /** The input's columns that any rule reads. */
  Set<Integer> columns() {
    Set<Integer> columns = new TreeSet<>(select.columns());
    columns.addAll(where.columns());
    tests.forEach(test -> columns.addAll(test.columns()));
    return columns;
  }
}
