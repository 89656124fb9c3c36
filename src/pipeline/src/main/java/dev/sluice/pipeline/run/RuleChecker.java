package dev.sluice.pipeline.run;

import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.delta.TableDefinition;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.internal.Spelling;
import dev.sluice.pipeline.ConfigurationException;
import dev.sluice.pipeline.Expectation;
import dev.sluice.pipeline.Fault;
import dev.sluice.pipeline.Reach;
import dev.sluice.pipeline.Rules;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.Target;
import dev.sluice.sql.Projection;
import dev.sluice.sql.SparkSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Checks stages' rules: in Sluice's SQL or, where that refuses them, in the engine's. */
final class RuleChecker {
  private static final Dialect OWN = new OwnDialect();

  private final @Nullable Dialect fallback;
  private final ZoneId zone;

  /**
   * Rules that are valid.
   *
   * @param definitions one for each of the stage's targets
   * @param delegated whether only the engine's SQL has them
   */
  record Checked(List<TableDefinition> definitions, Reach reach, boolean delegated) {}

  RuleChecker(Engine engine, ZoneId zone) {
    fallback = engine.dialect().orElse(null);
    this.zone = zone;
  }

  /** Throws a {@link ConfigurationException} with every rule that is not valid. */
  Checked check(Stage stage, Schema source) {
    try {
      return check(stage, source, OWN);
    } catch (ConfigurationException e) {
      if (fallback == null) {
        throw e;
      }
      return check(stage, source, fallback);
    }
  }

  private Checked check(Stage stage, Schema source, Dialect dialect) {
    List<Fault> faults = new ArrayList<>();
    Dialect.Select select = select(stage, source, dialect, faults);
    if (select == null) {
      // An alias that could not be bound would make a second fault of each condition that uses it.
      checkConditions(stage, dialect::checkSyntax, faults);
      throw new ConfigurationException(faults);
    }
    List<Reach> reaches = new ArrayList<>(List.of(select.reach()));
    reaches.add(stage.rules().readsClock() ? Reach.OUTSIDE : Reach.ROW);
    checkConditions(stage, sql -> reaches.add(select.check(sql)), faults);
    List<TableDefinition> definitions = definitions(stage, select.schema(), faults);
    if (!faults.isEmpty()) {
      throw new ConfigurationException(faults);
    }
    return new Checked(definitions, Collections.max(reaches), !(dialect instanceof OwnDialect));
  }

  /** The faults that show without knowing the input's columns. */
  List<Fault> syntaxFaults(Stage stage) {
    Dialect dialect = Objects.requireNonNullElse(fallback, OWN);
    List<Fault> faults = new ArrayList<>();
    for (String sql : stage.rules().select()) {
      check(stage, stage.rules().file(), "select_exp", sql, dialect::checkSyntax, faults);
    }
    checkConditions(stage, dialect::checkSyntax, faults);
    return faults;
  }

  /** Null if the list is not valid. Then each expression that spoils it has its fault. */
  private Dialect.@Nullable Select select(
      Stage stage, Schema source, Dialect dialect, List<Fault> faults) {
    List<String> whole = stage.select(source);
    try {
      return dialect.select(whole, source, zone);
    } catch (InvalidStepException first) {
      Rules rules = stage.rules();
      List<String> valid = new ArrayList<>(whole.subList(0, whole.size() - rules.select().size()));
      List<InvalidStepException> errors = new ArrayList<>();
      for (String sql : rules.select()) {
        valid.add(sql);
        try {
          var _ = dialect.select(valid, source, zone);
        } catch (InvalidStepException e) {
          valid.removeLast();
          errors.add(e);
        }
      }
      for (InvalidStepException e : errors.isEmpty() ? List.of(first) : errors) {
        faults.add(new Fault(rules.file(), stage.flow(), "select_exp: " + e.reason()));
      }
      return null;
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
      fields.add(Router.ERRORS);
    }
    return definitions;
  }

  private static final class OwnDialect implements Dialect {
    @Override
    public void checkSyntax(String expression) {
      SparkSql.checkSyntax(expression);
    }

    @Override
    public Select select(List<String> expressions, Schema source, ZoneId zone) {
      Projection projection = SparkSql.projection(expressions, zone);
      return new OwnSelect(projection, source, projection.bind(source).schema(), Reach.ROW);
    }
  }

  private record OwnSelect(Projection projection, Schema source, Schema schema, Reach reach)
      implements Dialect.Select {
    @Override
    public Reach check(String condition) {
      var _ = Filter.of(projection.where(condition)).bind(source);
      return Reach.ROW;
    }
  }
}
